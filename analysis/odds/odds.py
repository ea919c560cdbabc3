"""`dragulji.odds`: the answer, as tables and a plot."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from fractions import Fraction
from math import floor, log10
from typing import TYPE_CHECKING, Any

from dragulji.analysis.display import plot_style
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.result import Result
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.hands.exact_odds import Curves
from dragulji.analysis.hands.hand import Hand, unpack_hand
from dragulji.analysis.notation.context import written_as
from dragulji.analysis.notation.parser import parse_open_card, read_cards, show_cards
from dragulji.analysis.odds.question import OddsQuestion, check_question, read_conditions
from dragulji.analysis.text.counts import check_players, parse_count
from dragulji.analysis.text.messages import (
    N_,
    _,
    check_language,
    current_language,
    local_digits,
    ngettext,
    speaking,
)
from dragulji.analysis.text.wording import figure_text
from dragulji.sim.base.cards import HAND_SIZE, PACK_SIZE, card_name
from dragulji.sim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from dragulji.analysis.compute.workers import Scheduler
    from dragulji.analysis.odds.in_play import InPlay
    from dragulji.analysis.policies.opponents import Policies
    from dragulji.analysis.policies.policy import PolicyLike
    from dragulji.analysis.records.sources import RecordSource

_EVENT_LABELS = {
    "opening": N_("Opening"),
    "super_sequence": N_("Super sequence"),
    "super_group": N_("Super group, not of gems"),
    "marriage_pair": N_("Marriage K and Q"),
    "gem": N_("One gem or more"),
    "gem_pair": N_("Two gems of a suit"),
    "gem_super_group": N_("Gem super group"),
    "pure_companion": N_("Pure companion"),
    "wanted": N_("The wanted cards"),
}
_DRAWS_PLOTTED_BY_DEFAULT, _DRAWS_FROM_A_POSITION = 15, 5


class Odds(Result):
    """What `dragulji.odds` found."""

    def __init__(self, question: OddsQuestion, played: "InPlay | None", lang: str | None) -> None:
        self._question, self._played, self._lang = question, played, lang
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
        with _speaking(self._lang):
            return self._played.plot(ax) if self._played and not exact else self._exact_plot(ax)

    def to_dict(self) -> dict[str, Any]:
        """What `dragulji odds --json` prints."""
        question, curves = self._question, _as_floats(self._curves)
        with _speaking(self._lang):
            played = self._played.to_dict() if self._played else {}
        return {
            "open": None if question.open_card is None else card_name(question.open_card),
            "hand": [card_name(card) for card in question.hand],
            "holding": [card_name(card) for card in question.holding],
            "seen": [card_name(card) for card in question.seen],
            "wanted": [card_name(card) for card in question.wanted],
            "without": [card_name(card) for card in question.without],
            "draws": question.draws,
            "exact": {event: curve[-1] for event, curve in curves.items()},
            "by_draw": curves,
            **played,
        }

    def _exact_plot(self, ax: "Axes | None") -> "Axes":
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        question = self._question
        draws = question.draws or min(_DRAWS_PLOTTED_BY_DEFAULT, question.most_draws)
        ax = plot_style.get_axes(ax, size=(8.5, 4.5))
        curves = _as_floats(question.curves(draws))
        for event, colour, marker in zip(curves, plot_style.PALETTE, "osD^v<>PX", strict=False):
            # A flat line at 100% would squash the curves that matter.
            held = curves[event][0] == 1
            ax.plot(
                [float("nan")] if held else curves[event],
                label=_("{event} (held)", event=event_label(event)) if held else event_label(event),
                alpha=0 if held else 1,
                color=colour,
                marker=marker,
                markersize=4,
                clip_on=False,
                zorder=2 + (event == "wanted"),  # another curve may run just as it does
                markevery=1 + draws // 25,
            )
        event = next((each for each in curves if curves[each][0] < 1), "opening")
        finding = ngettext(
            "{event}: {chance} after {n} blind draw",
            "{event}: {chance} after {n} blind draws",
            draws,
            event=event_label(event),
            chance=show_percent(curves[event][-1]),
        )
        title = f"{finding}\n{_plot_basis(question)}"
        plot_style.label_axes(ax, title, _("Blind draws"), _("Chance of holding the cards"))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(
            FuncFormatter(lambda chance, _at: local_digits(f"{100 * chance:g}%"))
        )
        ax.set_ylim(bottom=0)
        ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
        return ax

    def _play(self) -> "InPlay":
        if self._played is None:
            raise InputError(_("odds in play need a policy: dragulji.odds(..., policy='strong')"))
        return self._played

    def blocks(self) -> list[Block]:
        with _speaking(self._lang):
            return [*self._exact_blocks(), *(self._played.blocks() if self._played else [])]

    def _exact_blocks(self) -> list[Block]:
        # From a position, the odds are wanted for each of the next few draws.
        last = self._question.draws
        sooner = sorted({1, 2, 3} & set(range(last))) if self._question.position else []
        rows = [
            (
                event_label(event),
                *(show_percent(curve[at]) for at in (*sooner, last)),
                show_one_in(curve[-1]),
            )
            for event, curve in self._curves.items()
        ]
        draws = [ngettext("{n} draw", "{n} draws", count) for count in (*sooner, last)]
        return [
            "\n".join(self._question.describe()),
            TextTable((_("Holding"), *(draws if sooner else [_("Chance")]), _("Odds")), rows),
            _("These are exact odds of holding the cards after blind draws, with none discarded."),
        ]


def odds(
    hand: str | Iterable[str] | Hand | None = None,
    *,
    open: str | None = None,
    holding: str | Iterable[str] | None = None,
    wanted: str | Iterable[str] | None = None,
    event: str | Iterable[str] | None = None,
    draws: int | str | None = None,
    seen: str | Iterable[str] | None = None,
    without: str | Iterable[str] | None = None,
    record: "RecordSource | None" = None,
    seat: int | None = None,
    round: int | None = None,
    passed: int | None = None,
    dropped: int | None = None,
    pile: str | None = None,
    taken: Mapping[int, str | Iterable[str]] | None = None,
    shown: Mapping[int, str | Iterable[str]] | None = None,
    from_pile: bool = False,
    policy: "PolicyLike | None" = None,
    opponents: "Policies | None" = None,
    players: int | None = None,
    deals: int | str | None = None,
    lang: str | None = None,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: "Scheduler" = None,
) -> Odds:
    """The exact chance of holding each meld, or all the `wanted` cards, after `draws` blind draws.

    With no `hand`, start from a fresh deal that has the `holding` in it; with no `open` card,
    average over all of them. `seen` cards cannot be drawn. With a `policy`, `opponents` or an
    `event` (a condition, or several), also play `deals` deals at a table of `players` (4 by
    default) to find the odds in play. A `Hand` brings its own open card, seen cards, players
    and rules, unless given others. No card in `without` is among those dealt.

    A `record`, or the flags of `advise`, give a position in mid-deal. The odds are then from there,
    both exact and in play. By default 20,000 deals are played, or from a position 5,000.
    """
    lang = None if lang is None else check_language(lang)
    with (
        _speaking(lang),
        written_as(hand, open, holding, wanted, seen, without, pile, taken, shown),
    ):
        if isinstance(hand, Hand):
            seen = hand.seen if seen is None else seen
            hand, open, own_players, rules = unpack_hand(hand, open, players, rules)
            is_line_up = isinstance(opponents, list | tuple) and len(opponents) > 1
            players = players if is_line_up else own_players
        players = None if players is None else check_players(players)
        if not isinstance(from_pile, bool):
            raise InputError(_("from_pile must be True or False"))
        place = {"seat": seat, "round": round, "passed": passed, "dropped": dropped, "pile": pile}
        more: dict[str, Any] = place | {
            "taken": taken,
            "shown": shown,
            "from_pile": from_pile or None,
        }
        at = None
        if record is not None or any(each is not None for each in more.values()):
            from dragulji.analysis.odds.positions import asked_from

            at = asked_from(
                record,
                opponents,
                rules,
                hand=hand,
                open=open,
                players=players,
                seen=seen,
                holding=holding,
                **more,
            )
        elif opponents is not None:
            from dragulji.analysis.model.setting import read_setting

            rules = read_setting(players, opponents, rules).rules
        open_card = at.open_card if at else None if open is None else parse_open_card(open)
        question = OddsQuestion(
            open_card=open_card,
            hand=at.hand if at else read_cards("hand", hand, open_card),
            seen=at.known if at else read_cards("seen", seen, open_card),
            draws=parse_count(
                "draws",
                (_DRAWS_FROM_A_POSITION if at else 0) if draws is None else draws,
                low=0,
                high=PACK_SIZE - 1 - HAND_SIZE,
            ),
            rules=at.rules if at else resolve_rules(rules),
            holding=read_cards("holding", holding, open_card),
            wanted=read_cards("wanted", wanted, open_card),
            conditions=read_conditions(event),
            without=read_cards("without", without, open_card),
            position=at,
        )
        check_question(question)
        if policy is None and opponents is None and not (question.conditions or at):
            return Odds(question, None, lang)
        from dragulji.analysis.odds.in_play import play_for_odds  # exact odds need no numba

        deals = (5000 if at else 20_000) if deals is None else deals
        table = policy, opponents, players
        return Odds(
            question, play_for_odds(question, *table, deals, seed, threads, scheduler), lang
        )


def _speaking(lang: str | None) -> AbstractContextManager[None]:
    return speaking(lang or current_language())


def event_label(event: str) -> str:
    return _(_EVENT_LABELS[event])


def show_percent(chance: Fraction | float) -> str:
    """A percentage that reads 0% or 100% only when it is exactly that."""
    if chance in (0, 1):
        return f"{float(chance):.0%}"
    if chance > 0.9999:
        return local_digits(">99.99%")
    return figure_text(float(chance), f".{max(2, -1 - floor(log10(chance)))}%")


def show_one_in(chance: Fraction | float) -> str:
    if chance in (0, 1):
        return _("certain") if chance else _("impossible")
    one_in = float(1 / chance)
    digits = 2 if one_in < 2 else 1 if one_in < 100 else 0
    return _("1 in {number}", number=figure_text(one_in, f",.{digits}f"))


def _plot_basis(question: OddsQuestion) -> str:
    if question.holding:
        cards = show_cards(question.holding)
        if question.open_card is None:
            return _("Exact odds from {cards}, with any card open", cards=cards)
        card = card_name(question.open_card)
        return _("Exact odds from {cards}, with {card} open", cards=cards, card=card)
    if question.open_card is None:
        return _("Exact odds from a fresh deal, with any card open")
    card = card_name(question.open_card)
    if question.hand:
        return _("Exact odds from this hand, with {card} open", card=card)
    return _("Exact odds from a fresh deal, with {card} open", card=card)


def _as_floats(curves: Curves) -> dict[str, list[float]]:
    return {event: [float(chance) for chance in curve] for event, curve in curves.items()}
