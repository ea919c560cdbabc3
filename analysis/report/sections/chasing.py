"""The report's chapter on which bonus melds to chase."""

from dataclasses import replace

from dragulji.analysis.display.blocks import Block, Heading, Items
from dragulji.analysis.report.content import BySize, Finding, Section, csv_links, plot_block
from dragulji.analysis.report.data import Data
from dragulji.analysis.studies.chasing import ChasePrices
from dragulji.analysis.text.messages import _


def chasing_section(data: Data) -> Section:
    prices, sizes = data.chases, data.plan.sizes
    by_cost = prices.regrouped("opened", "cost")
    numbers = csv_links("prices", by_cost.table)
    advice = BySize({size: [Items(_advice(prices, size))] for size in sizes})
    blocks: list[Block] = [
        advice,
        _(
            "A draw lacks one card of its meld. The choice arises when one of its cards does "
            "nothing else for your hand: you can throw that card, or keep it and throw another. A "
            "step is one more card between you and going out."
        ),
        Heading(_("What keeping gains")),
        BySize({size: [replace(prices.text_table(size), links=numbers)] for size in sizes}),
    ]
    if not by_cost.table.query(f"players == {data.plan.focus}")["thin"].all():
        plot = prices.regrouped("cost").plot(players=data.plan.focus)
        blocks.append(plot_block("by-cost", plot, numbers))
    findings = [
        Finding(prices.finding(size), " ".join(_advice(prices, size)[:2]), size) for size in sizes
    ]
    return Section(_("Which melds to chase"), blocks, findings)


def _advice(prices: ChasePrices, size: int) -> list[str]:
    return prices.rules_of_thumb(size) or [_("No chase shows a clear gain.")]
