"""The report's section on passing and dropping."""

from dragulji.analysis.display.blocks import (
    Block,
    Heading,
)
from dragulji.analysis.report.content import (
    BySize,
    Finding,
    Section,
    csv_links,
    plot_block,
)
from dragulji.analysis.report.data import Data
from dragulji.analysis.report.sections.cards import card_blocks, card_finding
from dragulji.analysis.report.sections.fold_findings import fold_finding
from dragulji.analysis.stats.figures import estimate_in, sign_of
from dragulji.analysis.studies.classes import HAND_CLASS
from dragulji.analysis.studies.keep_values import KeepValues
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.rules import Chips


def keep_section(data: Data) -> Section:
    plan, chips = data.plan, data.plan.rules.chips
    passing, by_seat = (
        data.passing._regrouped(*HAND_CLASS),
        data.passing._regrouped("opening", "seat"),
    )
    by_opening = data.passing._regrouped("opening")
    by_opening_file = csv_links("round-1-by-opening", by_opening.table)
    rates = csv_links("fold-rates", data.folds.table)
    blocks: list[Block] = [
        _costs(chips),
        *card_blocks(data),
        Heading(_("Round one: keep or pass")),
        _(
            "One seat's choice is played both ways from the same deal, and the cell shows what "
            "keeping gained. Blue says keep, and orange says pass. The rows say how near the hand "
            "is to an opening; its outs are the unseen cards that would finish one."
        ),
        *_heat_maps("round-1", passing),
        *_heat_maps("round-1-by-seat", by_seat),
        Heading(_("Round three: keep or drop")),
        _(
            "The same, for the hands that are still in on their third turn. The second map splits "
            "them by how many players are still playing, you among them."
        ),
        *_heat_maps("round-3", data.dropping._regrouped(*HAND_CLASS)),
        *_heat_maps("round-3-by-playing", data.dropping._regrouped("opening", "playing")),
        Heading(_("How often the table folds")),
        plot_block("pass-rates", data.folds.plot(), rates),
        plot_block("drop-rates", data.folds.plot(decision="drop"), rates),
        Heading(_("The fee at which the advice turns")),
        _(
            "Below this pass fee a class should pass, and above it keep, if the others play as "
            "they do at a fee of {fee}. Where it is negative, even a free pass would lose.",
            fee=chips.pass_fee,
        ),
        plot_block("turning-fee", by_opening.plot(column="turning_fee"), by_opening_file),
        Heading(_("A gem or a joker")),
        _(
            "Both are wild, but only a gem is paid. Seat 1 gets the same 15 cards with the one and "
            "with the other."
        ),
        plot_block("gem-worth", data.gems.plot(), csv_links("gem-worth", data.gems.table)),
    ]
    findings = [
        fold_finding(data.passing._at(plan.focus), "pass", plan.focus),
        fold_finding(data.dropping._at(plan.focus), "drop", plan.focus),
        card_finding(data),
        _gem_finding(data),
    ]
    return Section(_("Keep, pass or drop"), blocks, findings)


def _costs(chips: Chips) -> str:
    sentences = (
        ngettext(
            "Passing on your first turn costs {n} chip.",
            "Passing on your first turn costs {n} chips.",
            chips.pass_fee,
        ),
        ngettext(
            "Dropping on your third costs {n} chip.",
            "Dropping on your third costs {n} chips.",
            chips.drop_fee,
        ),
        _("Either way, up to two gems are still paid."),
        ngettext(
            "Staying in and ending with no opening costs {n} chip to every player who stayed too.",
            "Staying in and ending with no opening costs {n} chips to every player who stayed too.",
            chips.no_opening,
        ),
    )
    return " ".join(sentences)


def _heat_maps(name: str, values: KeepValues) -> list[Block]:
    numbers = csv_links(name, values.table)
    maps: dict[int, list[Block]] = {
        size: [plot_block(f"{name}-{size}", values.plot(players=size), numbers)]
        if values._at(size)._cells
        else [_("At {players} players, no hand came to this choice.", players=size)]
        for size in values._sizes
    }
    return [BySize(maps)]


def _gem_finding(data: Data) -> Finding:
    size, table = data.plan.focus, data.gems.table
    kept, passed = (estimate_in(table.loc[(size, at), :], "worth") for at in ("keep", "pass"))
    better = max(sign_of(kept), sign_of(passed)) > 0 <= min(sign_of(kept), sign_of(passed))
    clear = better and data.gems._is_sound()
    advice = _("A gem beats a joker.") if clear else _("Gems and jokers.")
    return Finding(advice, data.gems._finding(size))
