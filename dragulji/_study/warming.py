"""Loading, or on the first run compiling, each kernel before a player waits for it."""

import logging
import math
import threading
import time
from collections.abc import Callable

import dragulji as dg
from dragulji._study.desk import Desk, Json, choice_of
from dragulji._study.view import hand_view
from dragulji.analysis.text.messages import N_, _
from dragulji.sim.base.progress import ProgressListener, reporting_to

_SECONDS = (10, 10, 2, 3, 13)  # that each step takes to compile, on a machine of two cores


class Warming(ProgressListener):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._threads, self._done, self._compiling = desk.threads, 0, False
        self._started, self._pace = time.monotonic(), 1.0
        self._steps: list[tuple[str, Callable[[], object]]] = [
            (N_("Shuffling the cards"), self._deal),
            (N_("Seating the opponents"), self._play),
            (N_("Waking the tutor"), self._price),
            (N_("Preparing reviews"), self._review),
            (N_("Preparing advice"), self._advise),
        ]

    def start(self) -> None:
        threading.Thread(target=self._run, name="warming", daemon=True).start()

    def notice(self, message: str) -> None:
        self._compiling = True  # nothing else here gives a notice

    @property
    def is_ready(self) -> bool:
        return self._done == len(self._steps)

    def status(self) -> Json:
        done, steps, spent = self._done, len(self._steps), time.monotonic() - self._started
        later = self._pace * sum(_SECONDS[done + 1 :])
        left = max(self._pace * sum(_SECONDS) - spent, later + 1)
        return {
            "ready": done == steps,
            "share": spent / (spent + left),
            "left": 5 * math.ceil(left / 5),
            "doing": _(self._steps[done][0]) if done < steps else "",
            "compiling": self._compiling,
        }

    def _run(self) -> None:
        with reporting_to(self):
            for _label, step in self._steps:
                try:
                    step()
                except Exception:  # the request that needs it will fail too, and say so
                    logging.getLogger(__name__).exception("Warming up failed")
                self._done += 1
                if self._compiling:
                    self._pace = (time.monotonic() - self._started) / sum(_SECONDS[: self._done])

    def _deal(self) -> None:
        table = self._table = dg.Table(players=2)
        table.apply("stock")
        self._drawn = table.record()
        table.apply(table.legal_actions[0])
        hand = dg.Hand(table.cards, table.open)
        hand.to_dict()
        hand_view(hand)
        self._record = table.record()

    def _play(self) -> None:
        while not self._table.over:
            self._table.apply(choice_of(self._table, "expert"))

    def _price(self) -> None:
        for record in (self._drawn, self._record):
            dg.move_values(record).reasons()

    def _review(self) -> None:
        dg.review(self._table.record(), seat=1, quick=True, threads=1)

    def _advise(self) -> None:
        dg.advise(record=self._record, rollouts=100, threads=self._threads).to_dict()
