"""What a player can do, and where a player and a deal can stand."""

# The numbers enter the checksum. The first two are no moves: they leave the choice to a policy.
ACTIONS = ("policy", "keep", "pass", "drop", "stock", "pile", "discard", "out")
BY_POLICY, KEEP, PASS, DROP, STOCK, PILE, DISCARD, GO_OUT = range(8)
STATUSES = ("playing", "out", "passed", "dropped")
PLAYING, OUT, PASSED, DROPPED = range(4)
DRAWING, DISCARDING, OVER = range(3)  # the phases of a deal
PASS_ROUND, DROP_ROUND = 1, 3
NOBODY = NEVER = -1


class IllegalMoveError(Exception):
    """Raised in a kernel, which can give no details. Its caller knows them."""
