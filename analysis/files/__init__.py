"""Reading and writing files as people really keep them."""
