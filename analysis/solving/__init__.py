"""When to pass and drop: best replies, and how far they can be beaten."""
