"""Users' own decision functions: reading, freezing, compiling, running and recognising them."""
