"""What the page itself says, from the one message catalogue."""
