"""A club is learnt from its score sheets and records: its ranking, its habits and its play."""
