"""Playing a run's deals again in bulk, for what its rows do not hold, and checking them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from dragulji.analysis.compute.workers import open_workers, split
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.runs.folder import RunFolder
from dragulji.analysis.runs.manifest import Manifest
from dragulji.analysis.runs.parts import Part, Table, stored_values
from dragulji.analysis.runs.totals import Totals
from dragulji.analysis.text.counts import parse_count
from dragulji.sim.base.errors import InputError
from dragulji.sim.play.job import DEALT_CARDS, ENGINE_VERSION, STORED_FIELDS, TURN_LOG, Fields, Job

Made = TypeVar("Made")
DEALS_IN_A_BATCH = 2000
_SPARE_ROUNDS = 3
_AS_DEALT = STORED_FIELDS[: STORED_FIELDS.index("round3_distance")]


@dataclass(frozen=True)
class PlayedDeals:
    """What is known of a run. One that kept only its totals has no folder and no parts."""

    manifest: Manifest
    folder: RunFolder | None
    parts: Sequence[Part]
    totals: Totals

    @property
    def turns_a_deal(self) -> float:
        """With passes and drops."""
        totals = self.totals
        return (totals.turns + sum(totals.passes) + sum(totals.drops)) / totals.deals

    def dealt_again(
        self, chunks: Sequence[range], make: Callable[[Fields, range], Made], threads: int | None
    ) -> Iterator[Made]:
        """With DEALT_CARDS. They do not depend on the policies, so here everyone passes at once."""
        table = [Policy("greedy:pass=always")] * self.manifest.players
        job = self.manifest.job(table, (*_AS_DEALT, DEALT_CARDS))
        return self._checked(job, chunks, make, threads)

    def played_again(
        self,
        lineup: Sequence[Policy],
        chunks: Sequence[range],
        make: Callable[[Fields, range], Made],
        threads: int | None,
    ) -> Iterator[Made]:
        """With the stored fields, DEALT_CARDS and TURN_LOG."""
        job = self.manifest.job(lineup, (*STORED_FIELDS, "digest", DEALT_CARDS, TURN_LOG))
        rounds = _SPARE_ROUNDS + round(self.turns_a_deal / job.seats)
        return self._checked(replace(job, usual_rounds=rounds), chunks, make, threads)

    def chunks(self, deals: range) -> list[range]:
        """None of them spans two parts."""
        parts = [part.deals for part in self.parts] or [deals]
        shared = (range(max(deals.start, p.start), min(deals.stop, p.stop)) for p in parts)
        return [chunk for each in shared for chunk in split(each, DEALS_IN_A_BATCH)]

    def _checked(
        self,
        job: Job,
        chunks: Sequence[range],
        make: Callable[[Fields, range], Made],
        threads: int | None,
    ) -> Iterator[Made]:
        names = [name for name in job.fields if name in STORED_FIELDS]
        parts, part, digest = iter(self.parts), None, 0
        with (
            open_workers(threads) as workers,
            closing(workers.map(job, chunks, partial(_with_fields, make))) as played,
        ):
            for chunk, (made, fields) in zip(chunks, played, strict=True):
                if self.folder:
                    if part is None or chunk.start not in part.deals:
                        part = next(each for each in parts if chunk.start in each.deals)
                        stored = self.folder.rows(self.manifest, part, names)
                    first = (chunk.start - part.deals.start) * job.seats
                    self._compare(fields, chunk, stored.slice(first, len(chunk) * job.seats))
                digest += int(fields["digest"].sum(dtype=int)) if "digest" in fields else 0
                yield made
        whole = sum(map(len, chunks)) == self.manifest.deals
        if whole and "digest" in job.fields and digest != self.totals.digest:
            raise self._changed("the run's moves: their checksum differs")

    def _compare(self, fields: Fields, chunk: range, stored: Table) -> None:
        for name in stored.column_names:
            differs = fields[name].ravel() != stored_values(stored, name)
            if differs.any():
                deal, seat = divmod(int(differs.argmax()), self.manifest.players)
                raise self._changed(f"deal {chunk[deal]}: seat {seat + 1} differs in {name}")

    def _changed(self, what: str) -> InputError:
        manifest = self.manifest
        return InputError(
            f"cannot replay: today's engine no longer reproduces {what}. The run was played by "
            f"Dragulji {manifest.packages.get('dragulji')} with engine version "
            f"{manifest.engine_version}; this is engine version {ENGINE_VERSION}"
        )


def deals_asked(deals: range | int | str | None, played: int) -> range:
    """A range of a run's deals, or a count of its first ones."""
    if deals is None:
        return range(played)
    if not isinstance(deals, range):
        return range(parse_count("deals", deals, high=played))
    if deals.step != 1 or not 0 <= deals.start < deals.stop <= played:
        raise InputError(f"deals must be an unbroken part of range(0, {played}), not {deals}")
    return deals


def _with_fields(
    make: Callable[[Fields, range], Made], fields: Fields, chunk: range
) -> tuple[Made, Fields]:
    return make(fields, chunk), {name: each for name, each in fields.items() if name != TURN_LOG}
