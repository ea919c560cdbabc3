"""Cards as people type them."""
