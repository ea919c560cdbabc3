"""Deals and evenings against bots."""
