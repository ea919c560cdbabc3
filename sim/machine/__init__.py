"""How game code is compiled, where it keeps its state, and its random numbers."""
