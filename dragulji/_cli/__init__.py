"""The command line: a thin layer over the public names. Commands import their work lazily."""
