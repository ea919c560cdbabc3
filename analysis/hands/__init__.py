"""Questions about one hand: `Hand` and `odds`."""
