"""This package describes rivals, tells their kinds from their play, and fits folding to them."""
