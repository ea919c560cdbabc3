"""The rules of a deal: its state, the legal actions, the one step, and the settlement."""
