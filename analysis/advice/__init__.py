"""Advice on one position, by playing it out."""
