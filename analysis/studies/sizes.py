"""The table sizes that a study covers.

Sentences take a size as a plain field, "{players} players": 2 to 9 share one form of that noun, in
Serbian as in English.
"""

from collections.abc import Sequence

from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import listed

USUAL_SIZES = (2, 4, 6, 9)


def sizes_text(sizes: Sequence[int]) -> str:
    """As in "2, 4 and 9" or "2 to 9"."""
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return _("{low} to {high}", low=sizes[0], high=sizes[-1])
    return listed(map(str, sizes))
