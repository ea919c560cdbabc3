"""The view as a plain Python function gets it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.errors import unknown_name
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.seen.user_view import UserView

VIEW_FIELDS = tuple(name for name in dtype_of(UserView).names or () if not name.startswith("_"))


class PythonView:
    """Its bytes are a copy of its own, so it stays valid after the call."""

    __slots__ = ("_bytes", "_record")

    def __init__(self, view: NDArray[np.uint8]) -> None:
        self._bytes = view
        self._record: Any = view.view(dtype_of(UserView))[0]

    def __getattr__(self, name: str) -> int:
        if name not in VIEW_FIELDS:
            raise AttributeError(str(unknown_name("field of the view", name, VIEW_FIELDS)))
        return int(self._record[name])

    def __dir__(self) -> tuple[str, ...]:
        return VIEW_FIELDS

    def __repr__(self) -> str:
        return f"<view: {', '.join(f'{name}={getattr(self, name)}' for name in VIEW_FIELDS)}>"
