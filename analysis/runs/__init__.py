"""Runs of whole deals: playing, storing, reading and replaying them."""
