"""Ways to play: presets, settings, policy files and users' own code."""
