"""Random numbers: SplitMix64, with a stream of its own for every use.

A stream is named by a key, and keys are derived from (seed, deal, purpose, seat, round). So a deal
never depends on its neighbours, and two lines of play from one position meet the same luck.
"""

import numpy as np

from dragulji.sim.machine.jit import inline

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
SHUFFLE, DRAW, POLICY, PATTERN = range(4)


@inline
def derive(key: int, index: int) -> int:
    """The stream's `index`th number, which can be the key of another stream."""
    bits = np.uint64(key) + (np.uint64(index) + np.uint64(1)) * _STEP
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND
    return int(np.int64(bits ^ bits >> np.uint64(31)))


@inline
def turn_key(key: int, purpose: int, seat: int, round_: int) -> int:
    return derive(key, purpose + 4 * (seat + 16 * round_))


@inline
def below(bits: int, limit: int) -> int:
    """Uniform on 0 to limit - 1, to within 2**-40 for the limits of a card game."""
    return (bits >> 16 & (1 << 48) - 1) * limit >> 48
