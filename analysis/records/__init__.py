"""One deal, move by move: its record, and `Table`."""
