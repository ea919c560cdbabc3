"""Policy against policy: `compare`, `tournament`, `sweep` and `tune`."""
