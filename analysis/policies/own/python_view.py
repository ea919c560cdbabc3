"""The view as a plain Python function gets it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.errors import unknown_name
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.observation.user_view import INNER_FIELDS, UserView

VIEW_FIELDS = tuple(name for name in dtype_of(UserView).names or () if name not in INNER_FIELDS)


class PythonView:
    """Its bytes are a copy of its own, so it stays valid after the call."""

    __slots__ = ("raw", "record")

    def __init__(self, view: NDArray[np.uint8]) -> None:
        self.raw = view
        self.record: Any = view.view(dtype_of(UserView))[0]

    def __getattr__(self, name: str) -> int:
        if name not in VIEW_FIELDS:
            raise AttributeError(str(unknown_name("field of the view", name, VIEW_FIELDS)))
        return int(self.record[name])

    def __dir__(self) -> tuple[str, ...]:
        return VIEW_FIELDS

    def __repr__(self) -> str:
        return f"<view: {', '.join(f'{name}={getattr(self, name)}' for name in VIEW_FIELDS)}>"
