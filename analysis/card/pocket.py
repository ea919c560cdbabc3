"""The pocket page: one offline file for a phone, which counts a hand's points by the full card."""

from collections.abc import Mapping
from dataclasses import asdict
from string import Formatter
from typing import Any

from dragulji.analysis.card.answer import ITEM_NAMES, RIVALS_IN_HALVES, RIVALS_STILL_IN, VERDICTS
from dragulji.analysis.card.edition import TABLES, Edition
from dragulji.analysis.card.legend import count_legend
from dragulji.analysis.card.shipped import shipped_edition
from dragulji.analysis.card.words import points_for, say_count, say_decision
from dragulji.analysis.card.worth_words import say_table, say_worth
from dragulji.analysis.display.as_html import templates
from dragulji.analysis.policies.point_count import ANY_HAND
from dragulji.analysis.text.counts import DEFAULT_PLAYERS
from dragulji.analysis.text.messages import N_, _, current_locale, pgettext, speaking
from dragulji.sim.base.cards import MAX_PLAYERS, MIN_PLAYERS
from dragulji.sim.base.rules import Rules

_PROMPTS = {
    "open": N_("Tap the open card."),
    "hand": N_("Tap your cards. Still to add: {count}."),
    "pile": N_("Tap the top of the pile: it may finish an opening."),
    "changes": N_(
        "What has changed? Tap each card that you threw, and add the one that you drew. Then tap "
        "Top of the pile."
    ),
    "seen": N_("Tap any other copies of your outs that you have seen."),
}


def pocket_page(language: str, players: int = DEFAULT_PLAYERS, table: str = "loose") -> str:
    """With every shipped card. It opens at this one, or as told: `#players=6&table=loose`."""
    sizes = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    editions = {each: {size: shipped_edition(each, size) for size in sizes} for each in TABLES}
    return _page(language, editions, players, table, Rules())


def own_pocket_page(language: str, players: int, edition: Edition, rules: Rules) -> str:
    """With one card that was made on request."""
    return _page(language, {"own": {players: edition}}, players, "own", rules)


def _page(
    language: str,
    editions: Mapping[str, Mapping[int, Edition]],
    players: int,
    table: str,
    rules: Rules,
) -> str:
    pages = templates(__package__)
    with speaking(language):
        cards = {
            name: {size: _card(edition, rules) for size, edition in by_size.items()}
            for name, by_size in editions.items()
        }
        data = {"cards": cards, "players": players, "table": table, "rules": asdict(rules)}
        return pages.get_template("pocket.html").render(
            language=current_locale().replace("_", "-"),
            label=_labels(),
            data=data | {"words": _words()},
        )


def _card(edition: Edition, rules: Rules) -> dict[str, Any]:
    counts = edition.wordings.counts
    decisions = {
        decision: {
            "points": list(points_for(count, rules).items()),
            "undecided": count.undecided,
            "needs": [(most, None if need == ANY_HAND else need) for most, need in count.needs],
            "lines": say_count(count, decision, rules),
        }
        for decision, count in counts.items()
    }
    return decisions | {
        "about": say_table(edition.table) if edition.table else "",
        "legend": count_legend(counts.values(), rules),
        "worth": " ".join(say_worth(edition, "full", rules)),
    }


def _labels() -> dict[str, str]:
    """What the page says whatever is tapped."""
    return {
        "title": _("Dragulji: pass or keep"),
        "players": _("Players"),
        "table": pgettext("pocket", "Table"),
        "round": pgettext("pocket", "Round"),
        "seat": _("Your seat"),
        "passed": _("Passed before you"),
        "rivals": _("Rivals still in"),
        "open": _("Open card"),
        "hand": _("Hand"),
        "pile": _("Top of the pile"),
        "seen": pgettext("pocket", "Seen"),
        "new_deal": _("New deal"),
        "remove": _("Tap a card here to take it back."),
        "what": _("What counts"),
        "points": _("Points"),
        "score": _("Score"),
        "card": _("The card"),
        "legend": _("What the words mean"),
        "worth": _("What the card is worth"),
        "noscript": _("To have the points counted, open this page in a browser. Here is the card."),
        "offline": _("Save this page on your phone, and it works with no connection."),
    }


def _words() -> dict[str, Any]:
    """What the script says."""
    return {
        "items": {name: _(label) for name, label in ITEM_NAMES.items()},
        "verdicts": {name: _unfilled(sentence) for name, sentence in VERDICTS.items()},
        "prompts": {name: _unfilled(sentence) for name, sentence in _PROMPTS.items()},
        "decisions": {decision: say_decision(decision) for decision in ("pass", "drop")},
        "tables": {"tight": pgettext("table", "Tight"), "loose": pgettext("table", "Loose")},
        "inHalves": _unfilled(RIVALS_IN_HALVES),
        "stillIn": _unfilled(RIVALS_STILL_IN),
        "joker": pgettext("pocket", "Joker"),
    }


def _unfilled(sentence: str) -> str:
    """Translated, with its {fields} left for the script."""
    fields = (name for _text, name, *_form in Formatter().parse(sentence) if name)
    return _(sentence, **{name: f"{{{name}}}" for name in fields})
