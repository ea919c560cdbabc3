"""The report's glossary, and links to it from the first use of each word."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from dragulji.analysis.display.blocks import Block, Composite, Items
from dragulji.analysis.text.messages import _, pgettext


class Term(NamedTuple):
    """`forms` lists the word's forms with commas. A * in one stands for any ending."""

    anchor: str
    name: str
    forms: str
    meaning: str


@dataclass(frozen=True)
class Glossary(Composite):
    terms: list[Term]

    def parts(self) -> list[Block]:
        return [Items([f"{term.name}: {term.meaning}" for term in self.terms])]


def terms() -> list[Term]:
    """In the language in force."""
    return [Term(f"word-{anchor}", *rest) for anchor, *rest in (*_of_the_game(), *_of_the_book())]


def _of_the_game() -> list[tuple[str, str, str, str]]:
    return [
        (
            "opening",
            pgettext("glossary", "Opening"),
            pgettext("word forms to link; commas between, * for any ending", "opening*"),
            _(
                "Four cards in a row in one suit, with no wild. Without one you cannot go out, "
                "and you pay the full penalty."
            ),
        ),
        (
            "short",
            pgettext("glossary", "Short"),
            pgettext("word forms to link; commas between, * for any ending", "short"),
            _(
                "How many cards you lack of an opening. With 5♥ 6♥ 7♥ you are one short; with "
                "only 5♥ 6♥, two short."
            ),
        ),
        (
            "half-opening",
            pgettext("glossary", "Half opening"),
            pgettext("word forms to link; commas between, * for any ending", "half opening*"),
            _(
                "A possible opening of which you hold exactly two different cards. They may "
                "overlap: 5♥ 6♥ is in three, which start at 3♥, 4♥ and 5♥."
            ),
        ),
        (
            "out",
            pgettext("glossary", "Out"),
            pgettext("word forms to link; commas between, * for any ending", "outs"),
            _(
                "A card that you have not seen and that would finish your opening. Every copy "
                "counts: 5♥ 6♥ 7♥ has six outs, the three 4♥ and the three 8♥. A hand that is two "
                "short has none."
            ),
        ),
        (
            "distance",
            pgettext("glossary", "Distance"),
            pgettext("word forms to link; commas between, * for any ending", "distance"),
            _("How many cards you lack of a winning hand."),
        ),
        (
            "gem",
            pgettext("glossary", "Gem"),
            pgettext("word forms to link; commas between, * for any ending", "gem, gems"),
            _("A card of the open card's rank in the other colour. It is wild, and earns chips."),
        ),
        (
            "wild",
            pgettext("glossary", "Wild"),
            pgettext("word forms to link; commas between, * for any ending", "wild, wilds"),
            _("A gem or a joker. It stands in for any one card of a meld of three."),
        ),
        (
            "companion",
            pgettext("glossary", "Pure companion"),
            pgettext("word forms to link; commas between, * for any ending", "pure companion*"),
            _("A sequence with no wild, or a super group. You need one to go out."),
        ),
        (
            "bonus",
            pgettext("glossary", "Bonus meld"),
            pgettext("word forms to link; commas between, * for any ending", "bonus meld*"),
            _("A super sequence, a super group or a marriage: the melds that earn chips."),
        ),
        (
            "fold",
            pgettext("glossary", "Keep, fold"),
            pgettext("word forms to link; commas between, * for any ending", "fold*"),
            _(
                "To keep is to stay in the deal. To fold is to leave it: by passing on your first "
                "turn, or by dropping on your third."
            ),
        ),
    ]


def _of_the_book() -> list[tuple[str, str, str, str]]:
    return [
        (
            "tight",
            pgettext("glossary", "Tight table"),
            pgettext("word forms to link; commas between, * for any ending", "tight table*"),
            _("One where the others fold their weak hands."),
        ),
        (
            "loose",
            pgettext("glossary", "Loose table"),
            pgettext("word forms to link; commas between, * for any ending", "loose table*"),
            _("One where the others play nearly every hand to the end."),
        ),
        (
            "policy",
            pgettext("glossary", "Policy"),
            pgettext("word forms to link; commas between, * for any ending", "policy, policies"),
            _("A computer player's way of playing. All the deals here were played by computer."),
        ),
        (
            "expert",
            "expert",
            "expert",
            _("Our best computer player. It learnt its card play, and folds when that pays."),
        ),
        (
            "casual",
            "casual",
            "casual",
            _("A computer player that stands in for a friend: it makes slips and seldom folds."),
        ),
        (
            "greedy",
            "greedy",
            "greedy",
            _("A simple computer player. It always cuts its distance, and never folds."),
        ),
        (
            "margin",
            "±",
            "±",
            _(
                "The margin that luck leaves. For 5 ± 1, the true average is between 4 and 6, "
                "with 95% confidence. A result is called clear only if luck cannot explain it."
            ),
        ),
    ]


@dataclass
class FirstUses:
    """Links each term that is still `waiting`, where it next comes in rendered text."""

    link: Callable[[str, str], str]  # from the text and the anchor
    waiting: list[Term] = field(default_factory=terms)

    def linked(self, text: str) -> str:
        if not self.waiting:
            return text
        candidates = list(self.waiting)
        words = "|".join(f"({_pattern(term.forms)})" for term in candidates)

        def link_if_first(found: re.Match[str]) -> str:
            term = candidates[found.lastindex - 1] if found.lastindex else None
            if term is None or term not in self.waiting:
                return found[0]
            self.waiting.remove(term)
            return self.link(found[0], term.anchor)

        # A tag is passed over, and so is a word that is part of a policy's name.
        pattern = rf"<[^<>]*>|(?<![\w!\\:=-])(?:{words})(?![\w-]|[:.]\w)"
        return re.sub(pattern, link_if_first, text, flags=re.IGNORECASE)


def _pattern(forms: str) -> str:
    each = (re.escape(form.strip()).replace(r"\*", r"\w*") for form in forms.split(","))
    return "|".join(filter(None, each)) or "(?!)"
