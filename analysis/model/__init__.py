"""Every feature shares this model: a move, the table's setting, and a position."""
