"""`dragulji.explorer`: widgets that put a hand to `advise` in a notebook."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from markupsafe import Markup

from dragulji.analysis.advice.advise import advise
from dragulji.analysis.display.as_html import HtmlRenderer
from dragulji.analysis.display.blocks import Block, CardGroup, Cards, Lead
from dragulji.analysis.display.layout_views import sort_cards
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.hands.hand import Hand
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.text.counts import check_players, check_seed
from dragulji.analysis.text.messages import _
from dragulji.sim.base.cards import (
    ALL_CARDS,
    HAND_SIZE,
    MAX_PLAYERS,
    MIN_PLAYERS,
    SUITED_CARDS,
    card_name,
    copies_in_play,
)
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules


def explorer(players: int = 4, *, seed: int = 0, rules: RulesLike = None) -> Any:
    """A panel for a notebook: type or deal a hand, describe the table, and see the advice.

    `seed` fixes the hands that are dealt, and the advice.
    """
    players, seed, house = check_players(players), check_seed(seed), resolve_rules(rules)
    if find_spec("ipywidgets") is None:
        raise InputError('the explorer needs ipywidgets: install Dragulji with its "jupyter" extra')
    return _Explorer(players, seed, house).panel


class _Explorer:
    def __init__(self, players: int, seed: int, rules: Rules) -> None:
        import ipywidgets as widgets

        self._seed, self._rules = seed, rules
        self._dealer = np.random.default_rng(seed)
        self._busy = False
        self._hand = widgets.Text(
            description=_("Hand"), continuous_update=False, layout={"width": "98%"}
        )
        narrow = {"width": "170px"}
        self._open = widgets.Text(
            description=_("Open card"), continuous_update=False, layout=narrow
        )
        self._players = widgets.Dropdown(
            description=_("Players"),
            options=range(MIN_PLAYERS, MAX_PLAYERS + 1),
            value=players,
            layout=narrow,
        )
        # Not drop-downs: a choice made from one that has since shrunk would be out of its range.
        self._seat = widgets.BoundedIntText(1, 1, players, description=_("Seat"), layout=narrow)
        self._passed = widgets.BoundedIntText(0, 0, 0, description=_("Passed"), layout=narrow)
        self._pile = widgets.Text(
            description=_("Top of pile"),
            placeholder=_("not known"),
            continuous_update=False,
            layout=narrow,
        )
        table = [self._open, self._players, self._seat, self._passed, self._pile]
        self._inputs = [self._hand, *table]
        deal = widgets.Button(description=_("Deal a hand"))
        self._answer = widgets.HTML()
        controls = widgets.HBox([*table, deal], layout={"flex_flow": "row wrap"})
        self.panel = widgets.VBox([self._hand, controls, self._answer])
        deal.on_click(lambda _event: self._refresh(deal=True))
        for each in self._inputs:
            each.observe(lambda _event: self._refresh(), "value")
        self._refresh(deal=True)

    def _refresh(self, deal: bool = False) -> None:
        if self._busy:  # setting a widget below calls back here
            return
        self._busy = True
        try:
            if deal:
                self._deal()
            answered = None
            while answered != self._settings():  # they may change while the hand is played out
                self._fit_the_table()
                answered = self._settings()
                self._show(_("Playing the hand out…"))
                try:
                    self._show(*self._advice(*answered))
                except InputError as error:
                    self._show(Lead(_("Error: {problem}", problem=error)))
        finally:
            self._busy = False

    def _settings(self) -> list[Any]:
        return [each.value for each in self._inputs]

    def _fit_the_table(self) -> None:
        self._seat.max = self._players.value
        self._passed.max = min(self._seat.value - 1, self._players.value - 2)
        self._pile.disabled = self._passed.value == self._seat.value - 1  # nobody has discarded
        if self._pile.disabled:
            self._pile.value = ""

    def _deal(self) -> None:
        open_card = int(self._dealer.choice(SUITED_CARDS))
        pack = [card for card in ALL_CARDS for _copy in range(copies_in_play(card, open_card))]
        cards = self._dealer.choice(pack, HAND_SIZE, replace=False).tolist()
        self._hand.value = show_cards(sort_cards(cards, open_card))
        self._open.value, self._pile.value = card_name(open_card), ""

    def _advice(
        self, cards: str, open_card: str, players: int, seat: int, passed: int, pile: str
    ) -> list[Block]:
        hand = Hand(cards, open_card, players=players, rules=self._rules)
        advice = advise(hand, seat=seat, passed=passed, pile=pile.strip() or None, seed=self._seed)
        caption = _("{card} open; distance {distance}", card=hand.open, distance=hand.distance)
        blocks: list[Block] = [Cards([CardGroup(caption, hand.held)], hand.open_card)]
        if len(hand.cards) > HAND_SIZE:
            blocks.append(
                Lead(_("These are 17 cards, so this weighs the discard. Give 16 to weigh a pass."))
            )
        return blocks + advice.blocks()

    def _show(self, *blocks: Block) -> None:
        renderer = HtmlRenderer()
        self._answer.value = str(renderer.macros.in_widget(Markup(renderer.render(blocks))))
