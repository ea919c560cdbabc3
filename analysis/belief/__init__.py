"""A belief is what one player knows of a deal, as a source of games to play on from."""
