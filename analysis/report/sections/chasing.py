"""The report's chapter on which bonus melds to chase."""

from dataclasses import replace

from dragulji.analysis.display.blocks import Block, Heading
from dragulji.analysis.display.figures import show_chips
from dragulji.analysis.display.layout_views import meld_name
from dragulji.analysis.display.plots import claims_of
from dragulji.analysis.report.content import ByKind, BySize, Finding, Section, csv_links, plot_block
from dragulji.analysis.report.data import Data, TableData
from dragulji.analysis.report.kinds import file_name
from dragulji.analysis.studies.chasing import ChasePrices
from dragulji.analysis.text.messages import _
from dragulji.analysis.text.wording import listed


def chasing_section(data: Data) -> Section:
    blocks: list[Block] = [
        _(
            "A draw lacks one card of its meld. The choice arises when one of its cards does "
            "nothing else for your hand: you can throw that card, or keep it and throw another. A "
            "step is one more card between you and going out."
        ),
        _(
            "The advice pays a cost, such as breaking two cards that are nearly a meld, only where "
            "one such choice clearly gains over half a chip. Made a habit, a smaller gain is lost."
        ),
        Heading(_("What keeping gains")),
        ByKind({kind: _prices(table) for kind, table in data.tables.items()}),
    ]
    findings = [
        _finding(table.chases, size)._replace(size=size, kind=kind)
        for kind, table in data.tables.items()
        for size in data.plan.sizes
    ]
    return Section(_("Which melds to chase"), blocks, findings)


def _prices(table: TableData) -> list[Block]:
    prices, plan = table.chases, table.plan
    numbers = csv_links(file_name(table.kind, "prices"), prices.regrouped("opened", "cost").table)
    by_cost, sizes = prices.regrouped("cost"), dict[int, list[Block]]()
    for size in plan.sizes:
        sizes[size] = [replace(prices.text_table(size), links=numbers)]
        if not by_cost.table.query(f"players == {size}")["thin"].all():
            name = file_name(table.kind, f"by-cost-{size}")
            sizes[size].append(plot_block(name, by_cost.plot(players=size), numbers))
    return [BySize(sizes)]


def _finding(prices: ChasePrices, size: int) -> Finding:
    cells = prices.cells(size)
    clear = sorted(claims_of(cells).clear(1), key=lambda meld: -cells[meld].figure.value)
    gains = [f"{meld_name(key[0])} ({show_chips(cells[key].figure)})" for key in clear]
    if not gains:
        return Finding(_("No chase shows a clear gain."), "")
    advice = _(
        "When you lack one card of a bonus meld, keep the others while you have a useless card to "
        "throw. Take the last card from the pile."
    )
    worth = _("Each such choice gains this many chips: {gains}.", gains=listed(gains))
    return Finding(advice, " ".join([*prices.rules_of_thumb(size), worth]))
