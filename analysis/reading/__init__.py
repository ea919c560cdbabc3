"""What a player knows of a deal, as a source of games to play on from."""
