"""Evaluation prices the moves of a position, by the network or by rollouts, and says why."""
