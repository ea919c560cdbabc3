"""The record of a deal that a job plays."""

from dataclasses import replace

from dragulji.analysis.model.move import Turn
from dragulji.analysis.records.record import DealRecord, in_record_order
from dragulji.sim.base.actions import ACTIONS
from dragulji.sim.base.cards import NO_CARD
from dragulji.sim.play.job import DEALT_CARDS, TURN_LOG, Fields, Job, play_deals
from dragulji.sim.play.turn_log import TURN_COLUMNS

_RECORDED = ("open_card", "chips", "void", DEALT_CARDS, TURN_LOG)
_MOVE_COLUMNS = [TURN_COLUMNS.index(name) for name in ("seat", "action", "drawn", "discard", "out")]


def record_deal(job: Job, deal: int) -> tuple[Fields, DealRecord]:
    """One deal of a job with one branch: its fields, and its record."""
    fields = play_deals(replace(job, fields=tuple(dict.fromkeys(job.fields + _RECORDED))), deal, 1)
    moves = tuple(
        Turn(seat + 1, ACTIONS[action], _card(drawn), _card(discard), bool(out))
        for seat, action, drawn, discard, out in fields[TURN_LOG][:, _MOVE_COLUMNS].tolist()
    )
    return fields, DealRecord(
        int(fields["open_card"][0, 0, 0]),
        tuple(map(in_record_order, fields[DEALT_CARDS][0].tolist())),
        moves,
        deal,
        tuple(fields["chips"][0, 0].tolist()),
        bool(fields["void"][0, 0, 0]),
        rules=job.rules,
    )


def _card(card: int) -> int | None:
    return None if card == NO_CARD else card
