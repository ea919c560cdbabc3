"""Judging a deal that was played: the rating of any move, and the worth of any card."""
