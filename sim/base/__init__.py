"""Cards, house rules and the error for bad input. Plain Python: nothing here loads numba."""
