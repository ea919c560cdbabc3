"""Every use of numba's undocumented parts. A new series of numba means rereading only these."""
