"""A value function learnt from self-play, to measure what it gains over strong's discards."""
