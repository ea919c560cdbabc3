"""The report's section on method: what was played, its limits, and how to make it again."""

import re
import shlex
from collections.abc import Iterator, Sequence

import pandas as pd

from dragulji._version import VERSION
from dragulji.analysis.display.blocks import (
    Attachment,
    Block,
    Code,
    Foldable,
    Heading,
    Items,
    Link,
    Links,
    TextTable,
)
from dragulji.analysis.files.rules_file import rules_text
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.report.content import (
    Section,
    csv_links,
)
from dragulji.analysis.report.data import Data, deals_for
from dragulji.analysis.report.forms import PREFIXES
from dragulji.analysis.report.kinds import LOOSE, LOOSE_PLAYER
from dragulji.analysis.report.plan import ReportPlan
from dragulji.analysis.stats.intervals import THIN_DEALS
from dragulji.analysis.studies.card_play.study import CardPlay
from dragulji.analysis.studies.study import Study, sizes_text
from dragulji.analysis.text.messages import N_, _, ngettext
from dragulji.analysis.text.wording import figure_text, listed
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.rules import CHIP_KEYS, Rules, flat_rules
from dragulji.sim.play.job import ENGINE_VERSION

_PREFIX = PREFIXES[-1]
# By the attribute of `TableData`: the title, the public call, and the name of its effort.
_STUDIES = {
    "passing": (N_("Keep or pass"), "keep_values", "pass"),
    "dropping": (N_("Keep or drop"), "keep_values", "drop"),
    "cards": (N_("The card"), "card", "card"),
    "folds": (N_("How often each seat folds"), "fold_rates", "folds"),
    "gems": (N_("Gem or joker"), "gem_worth", "gems"),
    "odds": (N_("Odds by round"), "odds", "odds"),
    "card_play": (N_("Rules of thumb; fewer deals at over four players"), "compare", "lessons"),
    "chases": (N_("Chasing; a quarter as many at a table of one policy"), "chase_prices", "chase"),
    "evenings": (N_("Evenings"), "evenings", "evenings"),
    "house_rules": (N_("House rules"), "house_rule_effects", "rules"),
}


def method_section(data: Data, flags: Sequence[str], has_additions: bool = False) -> Section:
    plan = data.plan
    command, inputs = _command(plan)
    samples = pd.DataFrame(_samples(data), columns=["study", "call", "deals", "void_deals"])
    rows = [
        (
            _(study),
            call,
            figure_text(deals),
            _("not counted") if pd.isna(void) else figure_text(int(void)),
        )
        for study, call, deals, void in samples.itertuples(index=False)
    ]
    note = _(
        "Seed {seed}. Dragulji {version}, engine {engine}.",
        seed=plan.seed,
        version=VERSION,
        engine=ENGINE_VERSION,
    )
    if plays := data.tables[plan.kinds[-1]].played("plays"):
        checksums = listed(f"{play.checksum} ({size})" for size, play in plays.items())
        note += " " + _("Checksums of the plain deals, by table size: {sums}.", sums=checksums)
    again = [_("The same command gives the same figures, on any number of cores.")]
    if inputs:
        again.append(_("It reads the files linked below."))
    if has_additions:
        again.append(_("It leaves out what the author added."))
    if plan.run:
        again.append(_("It needs the stored run."))
    if any(each.spec.functions for each in plan.policies):
        again.append(_("It needs your policy's code."))
    headers = _("Study"), _("In Python"), _("Deals a table"), _("Void in all")
    numbers = csv_links("samples", samples.astype({"void_deals": "Int64"}))
    blocks: list[Block] = [
        _players(data),
        TextTable(headers, rows, (0, 1), note, numbers),
        Foldable(_("The rules, as a rules file gives them"), [_rules(plan.rules)]),
        Heading(_("Limits")),
        Items(_limits(), numbered=True),
        Heading(_("Making this again")),
        " ".join(again),
        Code(shlex.join([*command, *flags])),
        *([Links(inputs)] if inputs else []),
    ]
    return Section(_("Method"), blocks)


def _limits() -> list[str]:
    return [
        _(
            "The players are programs. They do not bluff, tire or read faces, and the best of them "
            "is not perfect. Against people who play otherwise, the right choices differ."
        ),
        _("Only passing and dropping are solved, with card play held fixed."),
        _(
            "Each kind of hand is an average, and a bonus meld or the top of the pile can turn "
            "the choice. For one hand, ask dragulji advise."
        ),
        _(
            "Each ± is a 95% interval for sampling error alone, with the deal as the unit, since "
            "the seats of one deal go together. Among so many, about one in twenty misses."
        ),
        _(
            "So a figure is bold or called clear, and a sentence says “every” or “most”, only if "
            "that holds with all the intervals of its table widened to be right together 95% of "
            "the time."
        ),
        ngettext(
            "A cell with under {n} deal is hatched, and no finding rests on it.",
            "A cell with under {n} deals is hatched, and no finding rests on it.",
            THIN_DEALS,
        ),
        _("A void deal moves no chips, and counts as zero in every average."),
    ]


def _players(data: Data) -> str:
    plan, name = data.plan, data.plan.policy.name
    seating = _(
        "Every seat plays {policy}, at tables of {players} players.",
        policy=name,
        players=sizes_text(plan.sizes),
    )
    if plan.opponents:
        seating = _(
            "One player, {policy}, has these opponents, in seat order after it: {opponents}. The "
            "studies price that player's choices. In the plain deals it sits in seat 1, and the "
            "hands of all seats count.",
            opponents=plan.opponents.name,
            policy=name,
        )
    said = [seating]
    if LOOSE in plan.kinds:
        said.append(
            _(
                "That is the tight table. At the loose one, {policy} sits among players of "
                "{loose}. In its plain deals every seat plays {loose}.",
                policy=name,
                loose=LOOSE_PLAYER,
            )
        )
    if plan.run:
        said.append(
            ngettext(
                "The plain deals are a stored run of {n:,} deal from seed {seed}.",
                "The plain deals are a stored run of {n:,} deals from seed {seed}.",
                plan.run.deals,
                seed=plan.run.seed,
            )
        )
        said.append(_("The studies were played afresh."))
    focus = _(
        "The card and the house-rule study always use expert. The full league and the house-rule "
        "study are for {players} players.",
        players=plan.focus,
    )
    return " ".join([*said, focus])


def _samples(data: Data) -> Iterator[tuple[str, str, int, int | None]]:
    """Yield each study that was played: its title, its call, its deals a table, and those void."""
    plan, tables = data.plan, data.tables.values()
    for table in tables:
        if plays := table.played("plays"):
            title = N_("Plain deals, loose table") if table.kind == LOOSE else N_("Plain deals")
            void = sum(each.void_deals for each in plays.values())
            yield title, "simulate", plays[plan.focus].deals, void
    for study, (title, call, effort) in _STUDIES.items():
        if found := [each for table in tables if (each := table.played(study))]:
            deals = found[0][plan.focus].deals if study == "cards" else deals_for(plan, effort)
            voids = [_void_deals(each) for each in found]
            yield title, call, deals, None if None in voids else sum(filter(None, voids))
    if league := data.played("league"):
        void = sum(edge.void_games for edge in league.values())
        yield N_("League, each pair"), "compare", deals_for(plan, "league"), void


def _void_deals(study: object) -> int | None:
    if isinstance(study, CardPlay):
        return study.void_deals
    if isinstance(study, Study) and "void_deals" in study.table:
        return int(study.table["void_deals"].sum())
    return None


def _rules(rules: Rules) -> TextTable:
    usual, rows = flat_rules(Rules()), []
    for key, value in flat_rules(rules).items():
        shown, default = str(value).lower(), str(usual[key]).lower()
        if shown != default:
            shown = _("{value} (default: {default})", value=shown, default=default)
        rows.append((f"chips.{key}" if key in CHIP_KEYS else key, shown))
    return TextTable((_("Rule"), _("In force")), rows, (0, 1))


def _command(plan: ReportPlan) -> tuple[list[str], list[Link]]:
    """What a name alone does not give is written beside the report, so no path is shown."""
    words, inputs = ["dragulji", "report"], []

    def beside(name: str, text: str) -> str:
        inputs.append(Link(f"{_PREFIX}-{name}", Attachment(name, text.encode())))
        return f"{_PREFIX}-{name}"

    if plan.run:
        words += ["--run", plan.run_name]
        for name in dict.fromkeys(p.name for p in plan.policies if p.spec.functions):
            words += ["--policy", name]
    else:
        words += ["--players", *map(str, plan.sizes)]
        for seat, policy in enumerate(plan.policies[: 1 if plan.club else None], 1):
            named = policy.spec.functions or _is_its_name(policy, plan.focus)
            words += [
                "--policy" if seat == 1 else "--opponents",
                policy.name if named else beside(f"policy-{seat}.toml", policy.to_toml()),
            ]
        if plan.club:
            words += ["--opponents", beside("club.toml", plan.club.to_toml())]
        if plan.rules != (plan.club.rules if plan.club else Rules()):
            words += ["--rules", beside("rules.toml", rules_text(plan.rules))]
    words += ["--deals", str(plan.deals), "--seed", str(plan.seed)]
    return words, inputs


def _is_its_name(policy: Policy, players: int) -> bool:
    if re.search(r"(?i)\.(py|toml)", policy.name):  # a name is never a reason to open a file
        return False
    try:
        return Policy(policy.name).resolved(players) == policy.resolved(players)
    except InputError:
        return False
