"""All that the page needs before it draws: its words, its choices and its limits."""

from babel import Locale

import dragulji as dg
from dragulji._study import desk as limits
from dragulji._study.desk import Desk, Json
from dragulji._study.request import ApiRequest
from dragulji._study.rivals import WHOLE_CLUB
from dragulji._study.words.sentences import page_words
from dragulji.analysis.policies.policy import UNKNOWN_RIVALS
from dragulji.analysis.studies.house_rules import shown_rule
from dragulji.analysis.text.messages import (
    LANGUAGES,
    N_,
    _,
    current_language,
    current_locale,
    pgettext,
    speaking,
)
from dragulji.sim.base.cards import HAND_SIZE, MAX_PLAYERS, MIN_PLAYERS, RANK_NAMES
from dragulji.sim.base.rules import CHOICES, MAX_CHIPS, SWITCHES

_ROUNDS_ASKED = 30
_STYLES = {
    WHOLE_CLUB: (N_("My club"), N_("Your fellow members; in a record, by their names.")),
    UNKNOWN_RIVALS: (
        N_("Unknown"),
        N_("They are judged by how they play, so a record tells more."),
    ),
    "random": (N_("Random"), N_("Draws and throws at random. Good for learning the rules.")),
    "casual": (N_("Casual"), N_("Plays sensibly, makes slips, and seldom passes.")),
    "greedy": (N_("Greedy"), N_("Always takes the shortest way out, and never passes.")),
    "thumb": (N_("Rules of thumb"), N_("Follows the report's rules of thumb, and never passes.")),
    "racer": (N_("Racer"), N_("Goes out as fast as it can, and ignores bonus melds.")),
    "chaser": (N_("Chaser"), N_("Chases bonus melds hard.")),
    "opener": (N_("Opener"), N_("Puts the opening before all else.")),
    "strong": (N_("Strong"), N_("Plays well, and knows when to pass and drop.")),
    "expert": (N_("Expert"), N_("The best that we have: a network that learnt by playing.")),
}
_CHIPS = {
    "pass_fee": N_("Passing"),
    "drop_fee": N_("Dropping"),
    "no_opening": N_("No opening"),
    "super_sequence": N_("Super sequence"),
    "super_group": N_("Super group"),
    "marriage": N_("Marriage"),
    "gem": N_("One gem"),
    "gem_pair": N_("Two gems of a suit"),
    "gem_super_group": N_("Gem super group"),
}
_CARD_OF_SUIT = {
    "C": N_("{rank} of clubs"),
    "D": N_("{rank} of diamonds"),
    "S": N_("{rank} of spades"),
    "H": N_("{rank} of hearts"),
}


def setup(desk: Desk, request: ApiRequest) -> Json:
    return {
        "lang": current_language(),
        "served_lang": desk.lang,
        "locale": current_locale().replace("_", "-"),
        "languages": {code: _own_name(code) for code in LANGUAGES},
        "words": page_words(),
        "cards": _spoken_cards(),
        "ranks": RANK_NAMES,
        "suits": {
            "C": pgettext("suit", "clubs"),
            "D": pgettext("suit", "diamonds"),
            "S": pgettext("suit", "spades"),
            "H": pgettext("suit", "hearts"),
        },
        "opponents": [
            {"name": name, "is_player": name in desk.rivals.policies, **_style(desk, name)}
            for name in desk.rivals.tables
        ],
        "members": list(desk.rivals.members),
        "players": list(range(MIN_PLAYERS, MAX_PLAYERS + 1)),
        "hand_size": HAND_SIZE,
        "rounds_asked": _ROUNDS_ASKED,
        "rules": desk.rules.to_dict(),
        "default_rules": dg.Rules().to_dict(),
        "house": _house_form(),
        "most_bytes": limits.MOST_BYTES,
        "most_deals": limits.MOST_DEALS,
        "most_letters": limits.MOST_LETTERS,
    }


def say_chip_value(key: str) -> str:
    return _(_CHIPS[key])


def _style(desk: Desk, name: str) -> Json:
    if member := desk.rivals.members.get(name):
        return {"title": member.name, "about": _("Plays as your club's file says.")}
    return dict(zip(("title", "about"), map(_, _STYLES[name]), strict=True))


def _house_form() -> Json:
    rounds = {"key": "max_rounds", "label": _("Rounds before a deal is void")}
    return {
        "switches": [
            {"key": key, "off": off, "on": on, "label": shown_rule(f"{key} = {on}".lower())}
            for key, (off, on) in (CHOICES | dict.fromkeys(SWITCHES, (False, True))).items()
        ],
        "chips": [
            {"key": key, "label": _(label), "low": 0, "high": MAX_CHIPS}
            for key, label in _CHIPS.items()
        ],
        "rounds": rounds | {"low": 1, "high": limits.MOST_ROUNDS},
    }


def _spoken_cards() -> dict[str, str]:
    """For a screen reader."""
    honours = {
        "J": pgettext("rank", "jack"),
        "Q": pgettext("rank", "queen"),
        "K": pgettext("rank", "king"),
        "A": pgettext("rank", "ace"),
    }
    return {"JK": pgettext("rank", "joker")} | {
        rank + suit: _(said, rank=honours.get(rank, rank))
        for suit, said in _CARD_OF_SUIT.items()
        for rank in RANK_NAMES
    }


def _own_name(language: str) -> str:
    with speaking(language):
        return (Locale.parse(current_locale()).get_language_name() or language).capitalize()
