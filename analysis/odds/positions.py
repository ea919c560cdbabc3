"""Odds may be asked from a position in mid-deal, which a record or flags tell."""

from typing import Any

from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.described import described_position, flags_given
from dragulji.analysis.model.position import Position
from dragulji.analysis.model.setting import read_real_setting
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.records.sources import RecordSource, read_position
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError


def asked_from(
    record: RecordSource | None, opponents: Policies | None, rules: RulesLike, **flags: Any
) -> Position:
    """Read the position. As for advice, its rivals are unknown unless they are named."""
    told = flags_given(record, **flags)
    if record is not None:
        return read_position(record, opponents, rules)
    if "holding" in told or not told.keys() >= {"hand", "open"}:
        raise InputError(_("odds from a position need the whole --hand and --open, or a --record"))
    setting = read_real_setting(told.pop("players", None), opponents, rules)
    return described_position(setting, told.pop("hand"), **told)
