"""The deal as an environment for reinforcement learning."""
