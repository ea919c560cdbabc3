"""Stored runs, tables, odds, comparison, advice, solving and the report. Private."""

if __name__ != "dragulji.analysis":
    # A second copy under another name would poison numba's cache.
    raise ImportError("import this package as 'dragulji.analysis', not as 'analysis'")
