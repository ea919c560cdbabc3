"""The page's words all come from the catalogue, and its rules page is true."""

import gettext
import re

import referee
from study_server import HAND, deal_of, serving

import dragulji as dg
from dragulji._study.web.routes import STATIC
from dragulji._study.words import rules_page
from dragulji._study.words.sentences import page_words
from dragulji.analysis.text import messages

SCRIPTS = "\n".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
SENTENCE_KEYS = {
    *("said", "label", "standing", "headline", "what", "status", "verdict", "reasons", "note"),
    *("question", "says", "lines", "title", "about", "waiting", "transfers", "table", "text"),
    *("headers", "copies", "words", "suits", "error"),
}


def test_the_scripts_and_the_catalogue_have_the_same_keys():
    words = page_words()
    assert set(re.findall(r'\bt\("(\w+)"', SCRIPTS)) <= set(words)
    assert set(words) <= set(re.findall(r'"(\w+)"', SCRIPTS))


def test_the_scripts_have_no_sentence_and_no_markup_of_their_own():
    code = re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*", "", SCRIPTS, flags=re.DOTALL)
    assert re.findall(r'"[A-Z][a-z]+ [a-z][^"]*"', code) == []
    assert re.findall(r"innerHTML|outerHTML|insertAdjacentHTML", code) == []


class Masking(gettext.NullTranslations):
    def gettext(self, message):
        return re.sub(r"(\{[^{}]*\})|[A-Za-z]", lambda found: found[1] or "§", message)

    def ngettext(self, singular, plural, n):
        return self.gettext(plural)

    def pgettext(self, context, message):
        return self.gettext(message)


def sentences_in(value, is_said=False):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from sentences_in(
                item,
                key in SENTENCE_KEYS or (is_said and isinstance(item, str) and "kind" not in value),
            )
    elif isinstance(value, list):
        for item in value:
            yield from sentences_in(item, is_said)
    elif is_said and isinstance(value, str):
        yield value


def test_the_server_says_nothing_outside_the_catalogue(tmp_path, monkeypatch):
    monkeypatch.setattr(messages, "_catalogue", lambda language: Masking())
    monkeypatch.setitem(messages._LOCALES, "en", "zh")  # whose "and" has no Latin letters
    with serving(tmp_path) as client:
        state = client.post("games", opponents=["strong", "racer"])
        answers = [state, client.post(f"{deal_of(state)}/hint", number=state["number"])]
        answers += [client.play_out(state), drill := client.post("drills", kind="draw")]
        answers += [client.post("drills/1", action="pile", tries=drill["tries"])]
        answers += [client.get(path) for path in ("setup", "games", "progress")]
        answers += [client.post("rules")]
        answers += [
            client.stream("review", game=1),
            client.stream("advice", cards=HAND, open="7D", round=2),
        ]
    said = " ".join(sentences_in(answers))
    names = r"\b(\d+[CSDH]|[JQKA][CSDH]|JK|Ana|Bora|strong|racer)\b|\{\w+\}"
    assert said.count("§") > 5000 and re.findall(r"[A-Za-z]+", re.sub(names, "", said)) == []


def test_each_request_is_answered_in_its_language(tmp_path):
    with serving(tmp_path, lang="sr") as client:
        assert [client.get(f"setup{query}")["locale"] for query in ("", "?lang=en")] == [
            "sr-Latn",
            "en-GB",
        ]
        assert client.get("setup")["languages"] == {"en": "English", "sr": "Srpski"}


def test_the_referee_agrees_with_each_picture():
    melds = referee.all_melds(rules_page.OPEN)

    def kinds_of(cards):
        found = [meld for meld in melds if sorted(meld.cards) == sorted(cards.split())]
        special = {("sequence", 3): "marriage", ("super_group", 0): "gem_super_group"}
        return {special.get((meld.kind, meld.bonus), meld.kind) for meld in found}

    for kind, examples in rules_page.MELDS.items():
        assert all(kind in kinds_of(cards) for cards in examples), kind
    assert not any(map(kinds_of, rules_page.NOT_MELDS))
    assert referee.distance(" ".join(rules_page.WINNING_HAND).split(), rules_page.OPEN) == 0


def test_the_rules_page_shows_the_house_rules(tmp_path):
    with serving(tmp_path, rules=dg.Rules(gems_pay="held", chips={"no_opening": 15})) as client:
        house, *_earlier, paying = client.post("rules")["sections"]
    assert paying[2]["rows"][-1][:2] == ["No opening", "15"]
    assert house[1]["lines"] == ["Gems are paid even if not laid down"]
