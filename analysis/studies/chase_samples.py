"""Each choice about a draw to a bonus meld is played both ways, on the same cards."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from dragulji.analysis.compute.workers import Workers, split
from dragulji.analysis.experiments.lineup import Lineup
from dragulji.analysis.experiments.luck import judged
from dragulji.analysis.experiments.paired import CHIP_PARTS, adjusted_chips, hero_rows
from dragulji.analysis.notation.card_columns import card_column, hands_text, text_column
from dragulji.analysis.studies.chase_choices import (
    CHOICE_COLUMNS,
    COSTS,
    MELDS,
    cost_discards,
    find_choices,
    find_idle,
)
from dragulji.analysis.text.messages import _
from dragulji.sim.base.actions import STOCK
from dragulji.sim.base.progress import progress_bar
from dragulji.sim.base.rules import Rules
from dragulji.sim.hand.deal_rules import rules_by_open_card
from dragulji.sim.play.job import FACT_FIELDS, TURN_LOG, Fields, Start
from dragulji.sim.play.turn_log import TURN_COLUMNS

# Pairs and half marriages are so common that only a share of their choices is played, by lot.
# Hands with an opening are rarer and so all the more wanted, but a lot that favoured them would
# bias every figure that pools the two.
_SHARES_PLAYED = np.array([1.0, 0.12, 0.3])
_WORTH_OF_LUCK = 0.85  # any constant is unbiased, and this is near the best for good players
_DEALS_AT_ONCE = 10_000
_FIELDS = ("chips", "reached", "void", "open_card", "outs_left", *FACT_FIELDS, TURN_LOG)


def chase_samples(
    workers: Workers, lineup: Lineup, every_seat: bool, seed: int, deals: int
) -> pd.DataFrame:
    """Return a row for each choice of the hero's. At a table of its own kind, every seat is one."""
    scan, parts = lineup.job(seed, ("open_card", TURN_LOG)), []
    both = [lineup.branch(action="keep")] * 2
    job = judged(lineup.job(seed, (*_FIELDS, *(f"laid_{meld}" for meld in MELDS)), both))
    with progress_bar(_("Chasing, {players} players", players=lineup.players), deals) as advance:
        for part in split(range(deals), _DEALS_AT_ONCE):
            find = partial(_choices, lineup.rules, every_seat, seed)
            choices = pd.concat(workers.run(scan, part, find, _("Playing"), 500), ignore_index=True)
            if len(choices):
                starts = [
                    Start(round_, seat, first_deal=deal, barred=(draw, ~spare), watched=lacking)
                    for deal, seat, round_, draw, spare, lacking in choices[_PLACES]
                    .to_numpy()
                    .tolist()
                ]
                played = workers.run(
                    replace(job, start=starts),
                    range(len(starts)),
                    partial(_played, lineup.rules),
                    _("Playing"),
                    500,
                )
                parts.append(_joined(choices, pd.concat(played, ignore_index=True)))
            advance(len(part))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


_PLACES = ["deal", "seat", "round", "draw", "spare", "lacking"]


def _choices(
    rules: Rules, every_seat: bool, seed: int, fields: Fields, deals: range
) -> pd.DataFrame:
    log, open_cards = (
        fields[TURN_LOG].astype(np.int64),
        fields["open_card"][:, 0, 0].astype(np.int64),
    )
    if not every_seat:
        log = log[
            log[:, TURN_COLUMNS.index("seat")]
            == (deals.start + log[:, 0]) % fields["open_card"].shape[2]
        ]
    found = np.zeros((len(MELDS) * len(log), len(CHOICE_COLUMNS)), np.int64)
    found = found[: find_choices(rules_by_open_card(rules), open_cards, log, found)]
    lots = np.random.default_rng([seed, deals.start]).random(len(found))
    choices = pd.DataFrame(found[lots < _SHARES_PLAYED[found[:, 1]]], columns=list(CHOICE_COLUMNS))
    turn = dict(zip(TURN_COLUMNS, log[choices["row"]].T, strict=False))
    # Unseen cards are counted before the draw, which may have been one of them.
    drew_one = (turn["action"] == STOCK) * (choices["lacking"].to_numpy() >> turn["drawn"] & 1)
    return choices.assign(
        deal=deals.start + turn["index"], seat=turn["seat"], round=turn["round"], drew_one=drew_one
    )


def _played(rules: Rules, fields: Fields, choices: range) -> pd.DataFrame:
    own, log = hero_rows(fields)[1], fields[TURN_LOG].astype(np.int64)
    # The turns before the choice are logged once, so each branch's own begin with the choice.
    index, branch, seat, round_ = log[:, :4].T
    giving_up = log[branch == 1][np.unique(index[branch == 1], return_index=True)[1]]
    keeping = log[(branch == 0) & (seat == giving_up[index, 2]) & (round_ == giving_up[index, 3])]
    costs, open_cards = np.zeros((len(keeping), 3), np.int64), own["open_card"][:, 0].copy()
    cost_discards(rules_by_open_card(rules), open_cards, keeping, costs)
    idle = np.zeros(len(giving_up), bool)
    find_idle(rules_by_open_card(rules), open_cards, giving_up, idle)
    drawn, discard = (TURN_COLUMNS.index(name) for name in ("drawn", "discard"))
    columns: dict[str, Any] = {
        "open": card_column(open_cards.astype(np.int8)),
        "cards": text_column([hands_text(keeping)]),
        "drawn": card_column(keeping[:, drawn].astype(np.int8)),
        **{name.removeprefix("at_"): own[name][:, 0] for name in (*FACT_FIELDS, "outs_left")},
        "keep_by": card_column(keeping[:, discard].astype(np.int8)),
        "give_up_by": card_column(giving_up[:, discard].astype(np.int8)),
        "idle": idle,
        "cost": pd.Categorical.from_codes(costs[:, 2].tolist(), pd.Index(COSTS), ordered=True),
        **{"steps_lost": costs[:, 0], "outs_lost": costs[:, 1], "void": own["void"].any(axis=1)},
        "gain": adjusted_chips(own, _WORTH_OF_LUCK) @ [1, -1] / CHIP_PARTS,
    }
    for meld in MELDS:
        columns[f"{meld} 0"], columns[f"{meld} 1"] = own[f"laid_{meld}"].T
    return pd.DataFrame(columns)


def _joined(choices: pd.DataFrame, played: pd.DataFrame) -> pd.DataFrame:
    """Distance and the opening are those of all 17 cards, and the rest is from before the draw."""
    melds, rows = choices["meld"].to_numpy(), np.arange(len(choices))
    keeping, giving_up = (
        played[[f"{meld} {at}" for meld in MELDS]].to_numpy()[rows, melds] > 0 for at in (0, 1)
    )
    front = choices[["deal", "round"]].assign(
        meld=pd.Categorical.from_codes(melds, pd.Index(MELDS), ordered=True),
        opened=choices["opening_gap"] == 0,
    )
    return front.join(played.drop(columns=played.filter(regex=" [01]$").columns)).assign(
        opening_gap=choices["opening_gap"],
        distance=choices["distance"],
        outs_left=played["outs_left"] - choices["drew_one"],
        laid_chasing=keeping,
        laid_ignoring=giving_up,
    )
