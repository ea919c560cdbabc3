"""The part of the card-play section on what a pick-up tells, and which discards are safe."""

import pandas as pd

from dragulji.analysis.display.blocks import Block, TextTable
from dragulji.analysis.display.figures import show_share
from dragulji.analysis.report.content import BySize, CsvLinks, csv_links
from dragulji.analysis.report.kinds import file_name
from dragulji.analysis.stats.claims import Claims
from dragulji.analysis.stats.intervals import THIN_DEALS
from dragulji.analysis.studies.card_play.pickups import Pickups
from dragulji.analysis.studies.card_play.study import CardPlay
from dragulji.analysis.text.messages import _, ngettext
from dragulji.analysis.text.wording import figure_text


def pickup_block(table: str, study: CardPlay) -> Block:
    rows = [
        (size, measure, kind, each.deals, cards, *share)
        for size, each in study.pickups.items()
        for measure, shares in (("taken", each.taken), ("for_opening", each.for_opening))
        for kind, (share, cards) in shares.items()
    ]
    columns = ["players", "measure", "card", "deals", "cards", "share", "share_low", "share_high"]
    numbers = csv_links(file_name(table, "pickups"), pd.DataFrame(rows, columns=columns))
    sizes: dict[int, list[Block]] = {
        size: [*pickup_sentences(each), _table(each, study.worths[size].rivals, numbers)]
        for size, each in study.pickups.items()
    }
    return BySize(sizes)


def pickup_sentences(pickups: Pickups) -> list[str]:
    said = []
    taken, left = pickups.for_opening["taken"], pickups.for_opening["left"]
    if min(taken.cards, left.cards) >= THIN_DEALS:
        said.append(
            _(
                "Of the cards that rivals took from the pile, {taken} made three or four cards of "
                "an opening in their hand. Of those that they left, {left} would have.",
                taken=show_share(taken.share),
                left=show_share(left.share),
            )
        )
    thin = [kind for kind, each in pickups.taken.items() if each.cards < THIN_DEALS]
    claims = Claims({kind: each.share for kind, each in pickups.taken.items()}, thin)
    if claims.exceeds("near", "other"):
        said.append(_("A card close to a pick-up in its suit is more often taken than others."))
    if claims.most(-1) == "refused":
        said.append(_("The safest card is one that the next player has already thrown or left."))
    return [" ".join(said)] if said else []


def _table(pickups: Pickups, rivals: str, numbers: CsvLinks) -> TextTable:
    names = {
        "refused": _("One that they have thrown or left before"),
        "near": _("Same suit as a pick-up, one or two ranks away"),
        "same_rank": _("Same rank as a pick-up"),
        "other": _("Any other card"),
    }
    rows = [
        (names[kind], show_share(share), figure_text(cards))
        for kind, (share, cards) in pickups.taken.items()
    ]
    note = ngettext(
        "How often the next player takes your discard, wilds apart. This shows what rivals do, "
        "not what a safe discard gains. Against {rivals}, {n:,} deal.",
        "How often the next player takes your discard, wilds apart. This shows what rivals do, "
        "not what a safe discard gains. Against {rivals}, {n:,} deals.",
        pickups.deals,
        rivals=rivals,
    )
    headers = _("The card that you throw"), _("They take it"), _("Times offered")
    return TextTable(headers, rows, note=note, links=numbers)
