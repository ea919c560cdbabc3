"""`dragulji.gem_worth`: what a gem is worth over a joker, by swapping one for the other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dragulji.analysis.compute.workers import Scheduler, open_workers
from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.plots import Cell, Labels, claims_of, point_series
from dragulji.analysis.experiments.keep_or_fold import keep_or_fold_job
from dragulji.analysis.experiments.luck import judged, luck_control
from dragulji.analysis.files.rules_file import RulesLike
from dragulji.analysis.model.setting import read_settings
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy, PolicyLike
from dragulji.analysis.stats.accumulator import Accumulator
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import Estimate
from dragulji.analysis.studies.study import USUAL_SIZES, Basis, Study, void_note
from dragulji.analysis.text.counts import Sizes, check_seed, parse_count
from dragulji.analysis.text.messages import _, ngettext, pgettext
from dragulji.sim.base.cards import ALL_CARDS, HAND_SIZE, JOKER, copies_in_play, gems_of
from dragulji.sim.base.rules import Rules
from dragulji.sim.game.stepper import Stepper
from dragulji.sim.play.job import JUDGED_LUCK, Fields, Start

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

ACTIONS = ("keep", "pass")
# Setting a hand up costs about as much as a few deals.
DEALS_A_HAND = 10
_FIGURES = ("worth", "with_gem", "with_joker")
_DEALS_A_PAIR = 2 * DEALS_A_HAND  # with the gem, and then with the joker
_PAIRS_A_CHUNK = 25


class GemWorth(Study):
    """What `dragulji.gem_worth` found."""

    def __init__(self, basis: Basis, sums: Mapping[int, Accumulator]) -> None:
        self.basis, self._hands, self._sums = basis, basis.deals // DEALS_A_HAND, sums

    @property
    def table(self) -> "pd.DataFrame":
        """By table size and action: chips `with_gem` and `with_joker`, and the gem's `worth`."""
        import pandas as pd

        rows = []
        for size in self._sums:
            for action in ACTIONS:
                row: dict[str, object] = {"players": size, "action": action, "hands": self._hands}
                row |= {"deals": self._hands * DEALS_A_HAND, "void_deals": self._void(size, action)}
                for name in _FIGURES:
                    row |= self._figure(size, action, name).columns(name)
                rows.append(row)
        return pd.DataFrame(rows).set_index(["players", "action"])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the gem's worth by table size, in a hand that is kept and in one that is passed."""
        names = pgettext("hand", "kept"), pgettext("hand", "passed")
        series = {
            name: {str(size): self._figure(size, action) for size in self._sums}
            for name, action in zip(names, ACTIONS, strict=True)
        }
        y = _("Gem minus joker, chips a deal")
        labels = Labels(self.finding(), _("Players"), y, self.basis.caption(self._sample()))
        return point_series(ax, series, [*map(str, self._sums)], labels, legend_title=_("Hand"))

    def _sample(self) -> str:
        hands = ngettext(
            "{n:,} hand a table; 95% intervals.", "{n:,} hands a table; 95% intervals.", self._hands
        )
        each = ngettext("Each is dealt {n} time.", "Each is dealt {n} times.", DEALS_A_HAND)
        return f"{hands} {each}"

    def _figure(self, size: int, action: str, name: str = "worth") -> Estimate:
        mix = {"worth": {"gem": 1, "joker": -1}, "with_gem": {"gem": 1}, "with_joker": {"joker": 1}}
        weights = {(action, wild): sign / DEALS_A_HAND for wild, sign in mix[name].items()}
        return self._sums[size].mean(weights)

    def _void(self, size: int, action: str) -> int:
        return self._sums[size].total((action, "void"))

    def claims(self, size: int) -> Claims[str]:
        deals = self._hands * DEALS_A_HAND
        return claims_of({action: Cell(self._figure(size, action), deals) for action in ACTIONS})

    def finding(self, size: int | None = None) -> str:
        size = size or max(self._sums)
        kept, passed = (self.claims(size).sign(action) for action in ACTIONS)
        fields = {
            "players": size,
            "kept": show_chips(self._figure(size, "keep")),
            "passed": show_chips(self._figure(size, "pass")),
        }
        if not kept and not passed:
            return _(
                "At {players} players, there is no clear difference between a gem and a joker.",
                **fields,
            )
        if not kept:
            return _(
                "At {players} players, a gem in place of a joker makes no clear difference if you "
                "keep, and {passed} chips if you pass.",
                **fields,
            )
        if not passed:
            return _(
                "At {players} players, a gem in place of a joker makes {kept} chips if you keep, "
                "and no clear difference if you pass.",
                **fields,
            )
        return _(
            "At {players} players, a gem in place of a joker makes {kept} chips if you keep, and "
            "{passed} chips if you pass.",
            **fields,
        )

    def blocks(self) -> list[Block]:
        rows = [
            (str(size), *(show_chips(self._figure(size, action)) for action in ACTIONS))
            for size in self._sums
        ]
        void = sum(self._void(size, action) for size in self._sums for action in ACTIONS)
        played = self.basis.note()
        return [
            self.finding(),
            TextTable((_("Players"), _("If you keep"), _("If you pass")), rows, ()),
            " ".join([_("Chips a deal in seat 1."), self._sample(), played, void_note(void)]),
        ]


def gem_worth(
    players: Sizes | None = None,
    *,
    policy: PolicyLike = BEST_POLICY,
    opponents: Policies | None = None,
    deals: int | str = 10_000,
    seed: int = 0,
    rules: RulesLike = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> GemWorth:
    """Price a gem against a joker: seat 1 gets 15 random cards, and then the one or the other.

    Both hands are kept and passed, in `deals` deals a table: ten for each set of 15 cards. The
    other seats play as `opponents` do, or else as `policy` does.
    """
    settings = read_settings(players, opponents, rules, USUAL_SIZES)
    player, seed = Policy(policy), check_seed(seed)
    hands = max(2, -(-parse_count("deals", deals) // DEALS_A_HAND))
    lineups, sums = {each.players: each.seat(player) for each in settings}, {}
    with open_workers(threads, scheduler) as workers:
        for size, lineup in lineups.items():
            starts = _SwappedStarts(size, lineup.rules, seed, hands)
            job = keep_or_fold_job(lineup, "pass", seed, ("void",), starts)
            job = replace(job, deals_per_start=DEALS_A_HAND)
            played, chunk = range(hands * _DEALS_A_PAIR), _PAIRS_A_CHUNK * _DEALS_A_PAIR
            label = _("Gem or joker, {players} players", players=size)
            sums[size] = workers.total(judged(job), played, _swap_sums, label, chunk)
    return GemWorth(Basis(player.name, settings[0], hands * DEALS_A_HAND, seed), sums)


def swapped_hands(seed: int, number: int, open_card: int) -> list[tuple[int, ...]]:
    """The same 15 cards with a gem, and with a joker."""
    random = np.random.default_rng([seed, number])
    wilds = gems_of(open_card)[random.integers(2)], JOKER
    pack = [c for c in ALL_CARDS for _copy in range(copies_in_play(c, open_card) - (c in wilds))]
    shared = random.permutation(pack)[: HAND_SIZE - 1].tolist()
    return [(*shared, wild) for wild in wilds]


@dataclass(frozen=True)
class _SwappedStarts(Sequence[Start]):
    """Each hand with its gem and then its joker, both meeting the same luck. Made on demand."""

    players: int
    rules: Rules
    seed: int
    hands: int

    def __len__(self) -> int:
        return 2 * self.hands

    def __getitem__(self, index: int) -> Start:  # type: ignore[override]  # no slices
        number, wild = divmod(range(len(self))[index], 2)
        deal = Stepper(self.players, self.seed, number, self.rules)
        open_card = int(deal.game.seen.rules.open_card)
        hand, first = swapped_hands(self.seed, number, open_card)[wild], number * DEALS_A_HAND
        return Start(1, 0, open_card, conditioned=True, passed=0, hand=hand, first_deal=first)


def _swap_sums(fields: Fields, chunk: range) -> Accumulator:
    """Each hand is a sample. The controls are the luck of keeping with each wild."""
    shape = -1, 2, DEALS_A_HAND, len(ACTIONS)  # [hand, wild, deal, action] of seat 1
    own = {name: values[:, :, 0].reshape(shape) for name, values in fields.items()}
    chips, void = own["chips"].sum(axis=2), own["void"].max(axis=1).sum(axis=1)
    results: dict[tuple[str, str], Any] = {}
    for at, action in enumerate(ACTIONS):
        results |= {(action, "gem"): chips[:, 0, at], (action, "joker"): chips[:, 1, at]}
        results[action, "void"] = void[:, at]
    luck = own[JUDGED_LUCK][..., 0].sum(axis=2).T if JUDGED_LUCK in own else []
    numbers = np.array(chunk[::_DEALS_A_PAIR]) // _DEALS_A_PAIR
    return Accumulator.of(results, numbers, dict(enumerate(map(luck_control, luck))))
