"""The game: cards, rules, hand search, settlement, policies and the deal loop. Private."""

if __name__ != "dragulji.sim":
    # A second copy under another name would poison numba's cache.
    raise ImportError("import this package as 'dragulji.sim', not as 'sim'")
