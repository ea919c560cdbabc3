"""`dragulji.odds`: the question as the user puts it, and the answer as tables and a plot."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import floor, log10
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, Shown, TextTable
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.hands.exact_odds import (
    EVENTS,
    Curves,
    holding_odds,
    holding_odds_for_any_open,
)
from dragulji.analysis.hands.hand import Hand, check_hand
from dragulji.analysis.notation.parser import check_copies, parse_cards, parse_open_card, show_cards
from dragulji.analysis.text.counts import parse_count
from dragulji.analysis.text.wording import counted
from dragulji.sim.base.cards import HAND_SIZE, PACK_SIZE, card_name
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from dragulji.analysis.compute.workers import Scheduler
    from dragulji.analysis.hands.in_play import InPlay
    from dragulji.analysis.policies.policy import PolicyLike

EVENT_LABELS = {
    "opening": "Opening",
    "super_sequence": "Super sequence",
    "super_group": "Super group, not of gems",
    "marriage_pair": "Marriage K and Q",
    "gem": "One gem or more",
    "gem_pair": "Two gems of a suit",
    "gem_super_group": "Gem super group",
}
EXACT_HEADERS = ("Holding", "Chance", "Odds")
EXACT_CAVEAT = "These are exact odds of holding the cards after blind draws, with none discarded."
_DRAWS_PLOTTED_BY_DEFAULT = 15


@dataclass(frozen=True)
class OddsQuestion:
    """A checked question. No `hand` means a fresh deal; no `open_card`, an average over them."""

    open_card: int | None
    hand: tuple[int, ...]
    seen: tuple[int, ...]
    draws: int
    rules: Rules

    @property
    def most_draws(self) -> int:
        return PACK_SIZE - 1 - (len(self.hand) or HAND_SIZE) - len(self.seen)

    def curves(self, draws: int) -> Curves:
        """Each event's chance after 0 to `draws` draws."""
        dealt = 0 if self.hand else HAND_SIZE
        if self.open_card is None:
            curves = holding_odds_for_any_open(dealt + draws, self.rules)
        else:
            curves = holding_odds(self.open_card, self.hand, self.seen, dealt + draws, self.rules)
        return {event: curve[dealt:] for event, curve in curves.items()}

    def describe(self) -> list[str]:
        """What was understood, a line each."""
        any_open = "any (the average over all of them)"
        return [
            f"Open card: {any_open if self.open_card is None else card_name(self.open_card)}",
            f"Hand: {show_cards(self.hand) or 'a fresh deal of 16'}",
            *([f"Seen: {show_cards(self.seen)}"] if self.seen else []),
            f"Draws: {self.draws} of {counted(self.most_draws, 'unseen card')}",
        ]


class Odds(Shown):
    """What `dragulji.odds` found."""

    def __init__(self, question: OddsQuestion, played: "InPlay | None" = None) -> None:
        self._question, self._played = question, played
        self._curves = question.curves(question.draws)

    @property
    def exact(self) -> "pd.DataFrame":
        """By event: the `probability` of holding it after all the draws, and that as `one_in` N."""
        table = self.by_draw.iloc[-1].rename_axis("event").to_frame("probability")
        return table.assign(one_in=1 / table["probability"])

    @property
    def by_draw(self) -> "pd.DataFrame":
        """The exact probabilities after each draw from 0 on, with a column for each event."""
        import pandas as pd

        return pd.DataFrame(_as_floats(self._curves)).rename_axis("draws")

    @property
    def in_play(self) -> "pd.DataFrame":
        """By event, in play: `held` at some time, `laid`, `ended_first` and `left_first`."""
        return self._play().table()

    @property
    def by_round(self) -> "pd.DataFrame":
        """By event and round, in play: the chance of having `held` it by then."""
        return self._play().by_round()

    def plot(self, ax: "Axes | None" = None, *, exact: bool = False) -> "Axes":
        """Plot the odds in play by round; with `exact` or with no policy, the exact odds by draw.

        Where no draws were asked for, the exact plot shows the next 15.
        """
        if self._played and not exact:
            return self._played.plot(ax)
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        question = self._question
        draws = question.draws or min(_DRAWS_PLOTTED_BY_DEFAULT, question.most_draws)
        ax = plot_style.get_axes(ax, size=(8.5, 4.5))
        curves = _as_floats(question.curves(draws))
        for event, colour, marker in zip(EVENTS, plot_style.PALETTE, "osD^v<>", strict=False):
            # A flat line at 100% would squash the curves that matter.
            held = curves[event][0] == 1
            ax.plot(
                [float("nan")] if held else curves[event],
                label=EVENT_LABELS[event] + " (held)" * held,
                alpha=0 if held else 1,
                color=colour,
                marker=marker,
                markersize=4,
                clip_on=False,
                markevery=1 + draws // 25,
            )
        start = "this hand" if question.hand else "a fresh deal"
        open_card = "any card" if question.open_card is None else card_name(question.open_card)
        event = next((each for each in EVENTS if curves[each][0] < 1), EVENTS[0])
        title = (
            f"{EVENT_LABELS[event]}: {show_percent(curves[event][-1])} after "
            f"{counted(draws, 'blind draw')}\nExact odds from {start}, with {open_card} open"
        )
        plot_style.label_axes(ax, title, "Blind draws", "Chance of holding the cards")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(FuncFormatter(lambda chance, _: f"{100 * chance:g}%"))
        ax.set_ylim(bottom=0)
        ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
        return ax

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji odds --json` prints."""
        question, curves = self._question, _as_floats(self._curves)
        return {
            "open": None if question.open_card is None else card_name(question.open_card),
            "hand": [card_name(card) for card in question.hand],
            "seen": [card_name(card) for card in question.seen],
            "draws": question.draws,
            "exact": {event: curve[-1] for event, curve in curves.items()},
            "by_draw": curves,
            **(self._played.to_dict() if self._played else {}),
        }

    def _play(self) -> "InPlay":
        if self._played is None:
            raise InputError("odds in play need a policy: dragulji.odds(..., policy='strong')")
        return self._played

    def _blocks(self) -> list[Block]:
        rows = [
            (EVENT_LABELS[event], show_percent(curve[-1]), show_one_in(curve[-1]))
            for event, curve in self._curves.items()
        ]
        return [
            "\n".join(self._question.describe()),
            TextTable(EXACT_HEADERS, rows),
            EXACT_CAVEAT,
            *(self._played.blocks() if self._played else []),
        ]


def odds(
    hand: str | Iterable[str] | Hand | None = None,
    *,
    open: str | None = None,
    draws: int | str = 0,
    seen: str | Iterable[str] | None = None,
    policy: "PolicyLike | None" = None,
    players: int = 4,
    deals: int | str = 20_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: "Scheduler" = None,
) -> Odds:
    """The exact chance of holding each meld once `draws` random unseen cards join the hand.

    With no `hand`, start from a fresh deal; with no `open` card either, average over all of them.
    `seen` cards cannot be drawn. A `Hand` brings its own open card and rules, unless given others.
    With a `policy`, also play `deals` deals at a table of `players` to find the odds in play.
    """
    if isinstance(hand, Hand):
        open = hand.open if open is None else open
        rules = hand._rules if rules is None else rules
        hand = hand.cards
    question = OddsQuestion(
        open_card=None if open is None else parse_open_card(open),
        hand=_parse_list("hand", hand),
        seen=_parse_list("seen", seen),
        draws=parse_count("draws", draws, low=0, high=PACK_SIZE - 1 - HAND_SIZE),
        rules=resolve_rules(rules),
    )
    _check(question)
    if policy is None:
        return Odds(question)
    from dragulji.analysis.hands.in_play import play_for_odds  # exact odds must not wait for numba

    return Odds(question, play_for_odds(question, policy, players, deals, seed, threads, scheduler))


def show_percent(chance: Fraction | float) -> str:
    """A percentage that reads 0% or 100% only when it is exactly that."""
    if chance in (0, 1):
        return f"{float(chance):.0%}"
    if chance > 0.9999:
        return ">99.99%"
    return f"{float(chance):.{max(2, -1 - floor(log10(chance)))}%}"


def show_one_in(chance: Fraction | float) -> str:
    if chance in (0, 1):
        return "certain" if chance else "impossible"
    one_in = float(1 / chance)
    return f"1 in {one_in:,.{2 if one_in < 2 else 1 if one_in < 100 else 0}f}"


def _parse_list(what: str, cards: str | Iterable[str] | None) -> tuple[int, ...]:
    try:
        return () if cards is None else tuple(parse_cards(cards))
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def _check(question: OddsQuestion) -> None:
    if question.open_card is None:
        if question.hand or question.seen:
            raise InputError("a hand or seen cards need the open card too: give --open (open=)")
        return
    if question.hand:
        check_hand(question.hand, question.open_card)
    try:
        check_copies(question.hand + question.seen, question.open_card)
    except InputError as error:
        raise InputError(f"the hand and seen cards have {error}") from None
    if question.most_draws < 0:
        raise InputError(f"{len(question.seen)} seen cards leave too few to deal a hand")
    if question.draws > question.most_draws:
        raise InputError(
            f"draws must be at most {question.most_draws}, the cards unseen, not {question.draws}"
        )


def _as_floats(curves: Curves) -> dict[str, list[float]]:
    return {event: [float(chance) for chance in curve] for event, curve in curves.items()}
