"""Fitting cards to a solution, and measuring them."""
