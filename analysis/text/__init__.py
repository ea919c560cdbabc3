"""Words: the message catalogue, and counts as people type them."""
