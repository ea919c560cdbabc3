"""Advice on a hand that is tapped in, or on a real deal that is followed turn by turn."""
