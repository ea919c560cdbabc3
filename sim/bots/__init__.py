"""The built-in players. They get a view, and cannot import the game."""
