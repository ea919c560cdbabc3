"""Drills, and progress over time."""
