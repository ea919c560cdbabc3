"""The report's section on method: what was played, its limits, and how to make it again."""

import re
import shlex
from collections.abc import Iterator

import pandas as pd

from dragulji._version import VERSION
from dragulji.analysis.display.blocks import TextTable
from dragulji.analysis.files.rules_file import rules_text
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.report.content import (
    Block,
    Code,
    File,
    Heading,
    Links,
    Section,
    Steps,
    Table,
    csv_file,
)
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.report.forms import PREFIXES
from dragulji.analysis.report.plan import ReportPlan
from dragulji.analysis.stats.figures import THIN_DEALS
from dragulji.analysis.studies.sizes import sizes_text
from dragulji.analysis.text.wording import counted, listed
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import Rules
from dragulji.sim.play.job import ENGINE_VERSION

_PREFIX = PREFIXES[-1]
_LIMITS = (
    "The players are programs. They do not bluff, tire or read faces, and the best of them is not "
    "perfect. Against people who play otherwise, the right choices differ.",
    "Only passing and dropping are solved, with card play held fixed.",
    "A class averages over unlike hands, and a ready bonus or the top of the pile can turn the "
    "choice. For one hand, ask dragulji advise.",
    "Each ± is a 95% interval for sampling error alone, with the deal as the unit, since the seats "
    "of one deal go together. Among so many, about one in twenty misses, and a few cells will look "
    "clear by chance.",
    f"A cell with under {THIN_DEALS} deals is hatched, and no finding rests on it.",
    "A void deal moves no chips, and counts as zero in every average.",
)


def method_section(data: Data, markdown: bool) -> Section:
    plan = data.plan
    command, inputs = _command(plan, markdown)
    samples = pd.DataFrame(_samples(data), columns=["study", "call", "deals", "void_deals"])
    rows = [
        (study, call, f"{deals:,}", "not counted" if pd.isna(void) else f"{void:,.0f}")
        for study, call, deals, void in samples.itertuples(index=False)
    ]
    checksums = listed(f"{play.checksum} at {size}" for size, play in data.plays.items())
    blocks: list[Block] = [
        _players(data),
        Table(
            TextTable(("Study", "In Python", "Deals a table", "Void in all"), rows, (0, 1)),
            f"Seed {plan.seed}. Dragulji {VERSION}, engine {ENGINE_VERSION}. Checksums of the "
            f"plain deals: {checksums} players.",
            csv_file("samples", samples.astype({"void_deals": "Int64"})),
        ),
        Heading("Rules"),
        _rules(plan.rules),
        Heading("Limits"),
        Steps(_LIMITS),
        Heading("Making this again"),
        "The same command gives the same figures, on any number of cores."
        + " It reads the files linked below." * bool(inputs)
        + " It needs the stored run." * bool(plan.run)
        + " It needs your policy's code." * any(each._spec.functions for each in plan.policies),
        Code(shlex.join(command)),
        *([Links(inputs)] if inputs else []),
    ]
    return Section("Method", blocks)


def _players(data: Data) -> str:
    plan, name = data.plan, data.plan.policy.name
    text = f"Every seat plays {name}, at tables of {sizes_text(plan.sizes)}."
    if len(plan.policies) > 1:
        lineup = listed(policy.name for policy in plan.policies)
        text = (
            f"In the plain deals the seats play, in order, {lineup}. "
            f"The evenings and the other studies give every seat {name}."
        )
    if plan.run:
        text += f" The plain deals are a stored run of {counted(plan.run.deals, 'deal')}"
        text += f" from seed {plan.run.seed}; the studies were played afresh."
    if data.chaser.name != name:
        text += f" Since {name} has no settings for chasing, that study uses {data.chaser.name}."
    return (
        f"{text} The card and the house-rule study always use strong. The findings, the full "
        f"league and the house-rule study are for {plan.focus} players."
    )


def _samples(data: Data) -> Iterator[tuple[str, str, int, int | None]]:
    plan, plays = data.plan, data.plays.values()
    yield "Plain deals", "simulate", next(iter(plays)).deals, sum(p.void_deals for p in plays)
    chases = data.chases.table.query("held == 'any'").groupby("players")["void_deals"].max()
    studies = (
        ("Keep or pass", "keep_values", "pass", data.passing.table["void_deals"].sum()),
        ("Keep or drop", "keep_values", "drop", data.dropping.table["void_deals"].sum()),
        ("The card", "card", "card", None),
        ("Gem or joker", "gem_worth", "gems", data.gems.table["void_deals"].sum()),
        (
            "Odds by round",
            "odds",
            "odds",
            sum(o.to_dict()["void_deals"] for o in data.odds.values()),
        ),
        ("Chasing", "chase_prices", "chase", chases.sum()),
        ("League, each pair", "compare", "league", sum(e.void_games for e in data.league.values())),
        ("House rules", "house_rule_effects", "rules", None),
    )
    for title, call, study, void in studies:
        yield title, call, deals_for(plan, study), None if void is None else int(void)


def _rules(rules: Rules) -> Table:
    def flat(each: Rules) -> dict[str, str]:
        table = each.to_dict()
        chips = {f"chips.{key}": value for key, value in table.pop("chips").items()}
        return {key: str(value).lower() for key, value in (table | chips).items()}

    usual = flat(Rules())
    rows = [
        (key, value if value == usual[key] else f"{value} (default: {usual[key]})")
        for key, value in flat(rules).items()
    ]
    return Table(TextTable(("Rule", "In force"), rows, (0, 1)))


def _command(plan: ReportPlan, markdown: bool) -> tuple[list[str], dict[str, File]]:
    """What a name alone does not give is written beside the report, so no path is shown."""
    words, inputs = ["dragulji", "report"], {}

    def beside(name: str, text: str) -> str:
        inputs[f"{_PREFIX}-{name}"] = File(name, text.encode())
        return f"{_PREFIX}-{name}"

    if plan.run:
        words += ["--run", plan.run_name]
        for name in dict.fromkeys(p.name for p in plan.policies if p._spec.functions):
            words += ["--policy", name]
    else:
        words += ["--players", *map(str, plan.sizes)]
        for seat, policy in enumerate(plan.policies, 1):
            named = policy._spec.functions or _is_its_name(policy, plan.focus)
            words += [
                "--policy",
                policy.name if named else beside(f"policy-{seat}.toml", policy._text()),
            ]
        if plan.rules != Rules():
            words += ["--rules", beside("rules.toml", rules_text(plan.rules))]
    words += ["--deals", str(plan.deals), "--seed", str(plan.seed)]
    return words + ["--markdown"] * markdown, inputs


def _is_its_name(policy: Policy, players: int) -> bool:
    if re.search(r"(?i)\.(py|toml)", policy.name):  # a name is never a reason to open a file
        return False
    try:
        return Policy(policy.name)._resolved(players) == policy._resolved(players)
    except InputError:
        return False
