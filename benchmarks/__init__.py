"""Measurements of speed and scale. Run `python -m benchmarks --help`."""
