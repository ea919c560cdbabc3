"""What one player can see: the view, the public history, and features of them."""
