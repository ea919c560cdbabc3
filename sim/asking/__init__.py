"""Asking a policy for one move, from Python."""
