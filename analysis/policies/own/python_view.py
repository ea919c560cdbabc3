"""The view as a plain Python function gets it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.errors import unknown_name
from dragulji.sim.machine.records import dtype_of
from dragulji.sim.seen.user_view import UserView

VIEW_FIELDS = tuple(name for name in dtype_of(UserView).names or () if not name.startswith("_"))


class PythonView:
    """Its record is a copy of its own, so it may be kept, and the kit used on it later."""

    __slots__ = ("_for_kit", "_record")

    def __init__(self, record: Any) -> None:
        self._record = record
        self._for_kit: NDArray[np.uint8] | None = None

    def _bytes(self) -> NDArray[np.uint8]:
        if self._for_kit is None:
            self._for_kit = np.frombuffer(bytearray(self._record), np.uint8)
        return self._for_kit

    def __getattr__(self, name: str) -> int:
        if name not in VIEW_FIELDS:
            raise AttributeError(str(unknown_name("field of the view", name, VIEW_FIELDS)))
        return int(self._record[name])

    def __dir__(self) -> tuple[str, ...]:
        return VIEW_FIELDS

    def __repr__(self) -> str:
        return f"<view: {', '.join(f'{name}={getattr(self, name)}' for name in VIEW_FIELDS)}>"
