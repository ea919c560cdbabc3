"""One hand: its distance, its outs and its best layout."""
