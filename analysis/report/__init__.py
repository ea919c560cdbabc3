"""The strategy report."""
