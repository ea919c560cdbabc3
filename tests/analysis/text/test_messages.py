"""The catalogue: sound translations, whole sentences, and commands that say nothing outside it."""

import ast
import gettext
import re
from string import Formatter

import pytest
from babel.messages import pofile
from places import ROOT

import dragulji as dg
from dragulji.analysis.text import messages
from dragulji.analysis.text.messages import _, ngettext, speaking
from dragulji.analysis.text.wording import figure_text, listed, signed

HAND = "4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"
WINNER = "3H 4H 5H 6H 6D 7D 8D QH KH JK 9C 9S 9D 2S 3S 7S"
# Where each function takes its sentences.
SENTENCES = {"_": [0], "N_": [0], "ngettext": [0, 1], "pgettext": [1]}
SOURCES = sorted(
    path
    for top in ("analysis", "dragulji/_cli", "dragulji/_study")
    for path in (ROOT / top).rglob("*.py")
)


def fields(sentence):
    return {part[1:] for part in Formatter().parse(sentence) if part[1] is not None}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def read_catalogue(language):
    with (ROOT / "analysis" / "text" / "locale" / f"{language}.po").open("rb") as stream:
        return pofile.read_po(stream, abort_invalid=True)


each_language = pytest.mark.parametrize("language", messages.LANGUAGES[1:])


@each_language
def test_every_message_is_translated_with_the_fields_of_its_source(language):
    catalogue = read_catalogue(language)
    for message in (each for each in catalogue if each.id):
        assert all(forms(message.string)) and not message.fuzzy, message.id
        assert len(forms(message.string)) == (catalogue.num_plurals if message.pluralizable else 1)
        for text in forms(message.string):
            assert fields(text) == fields(forms(message.id)[-1]), text


@each_language
def test_the_catalogue_holds_the_messages_in_the_code(language):
    used = set()
    for path in SOURCES:
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(call, ast.Call) and getattr(call.func, "id", None)
            if name in SENTENCES and isinstance(call.args[SENTENCES[name][0]], ast.Constant):
                context = call.args[0].value if name == "pgettext" else None
                used.add((context, *(call.args[at].value for at in SENTENCES[name])))
    held = {(each.context, *forms(each.id)) for each in read_catalogue(language) if each.id}
    assert used == held, "run `make messages`, and translate what it adds"


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (f"hand {HAND} --open 7D --players 12", "players mora biti od 2 do 9, a ne 12"),
        (f"advise {HAND} --open 7D --seat 7", "seat mora biti od 1 do 4, a ne 7"),
        ("card --out a.txt", "--out pravi stranicu za štampu, pa a.txt mora"),
        ("settle no-such.csv", "no-such.csv ne postoji"),
    ],
)
def test_a_refusal_is_wholly_in_the_language_asked_for(cli, command, said):
    assert cli(*command.split(), "--lang", "sr").err.startswith(f"Greška: {said}")
    assert cli(*command.split()).err.startswith("Error: ")


def test_the_statuses_that_settle_prints_in_serbian_are_read_back(cli, tmp_path):
    original = ROOT / "docs" / "examples" / "vece.csv"
    with speaking("sr"):
        out = messages.pgettext("status", "out")
    sheet = tmp_path / "vece.csv"
    sheet.write_text(original.read_text("utf-8").replace("izašla", out), "utf-8")
    assert cli("settle", sheet, "--json").json == cli("settle", original, "--json").json


def faults_in(source):
    """Sentences that are built and not written out, or that lack a value for a field."""
    for call in ast.walk(ast.parse(source)):
        name = isinstance(call, ast.Call) and getattr(call.func, "id", None)
        for sentence in (call.args[at] for at in SENTENCES.get(name, ())):
            if isinstance(sentence, ast.Constant):
                given = {keyword.arg for keyword in call.keywords}
                wanted = {field[0] for field in fields(sentence.value)}
                wanted -= {"n"} if name == "ngettext" else set()
                if name != "N_" and None not in given and wanted - given:
                    yield call.lineno
            elif name != "_" or not is_lookup(sentence):
                yield call.lineno


def is_lookup(node):
    """Of a sentence that `N_` has marked elsewhere."""
    if isinstance(node, ast.IfExp):
        return is_lookup(node.body) and is_lookup(node.orelse)
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", "") == "get"
    return isinstance(node, ast.Name | ast.Attribute | ast.Subscript)


def test_sentences_are_literals_with_a_value_for_every_field():
    found = [f"{path}:{line}" for path in SOURCES for line in faults_in(path.read_text("utf-8"))]
    assert found == []


def test_built_sentences_are_noticed():
    built = ['_(f"a {b}")', '_("a" + b)', '_("{}".format(b))', "ngettext('a', b, 2)", '_("{a}")']
    assert sorted(faults_in("\n".join(built))) == [1, 2, 3, 4, 5]
    assert list(faults_in('_("a " "{b}", b=1); _(LABELS[key]); ngettext("a", "{n}", 2)')) == []


def test_lists_and_numbers_follow_the_language():
    def said():
        sentence = _("{a:,.1f} at {b}.", a=1234.5, b="1.5,x")
        return listed(iter("ABC")), listed("A"), signed(1200), figure_text(0.5, ".1%"), sentence

    assert said() == ("A, B and C", "A", "+1,200", "50.0%", "1,234.5 at 1.5,x.")
    with speaking("sr"):
        assert said() == ("A, B i C", "A", "+1.200", "50,0%", "1.234,5 at 1.5,x.")


def test_serbian_has_three_plural_forms():
    with speaking("sr"):
        titles = [
            ngettext("{decision}, {n} player", "{decision}, {n} players", n, decision="X")
            for n in (21, 2, 11)
        ]
    assert titles == ["X, 21 igrač", "X, 2 igrača", "X, 11 igrača"]


def masked(sentence):
    return re.sub(r"(\{[^{}]*\})|[A-Za-z]", lambda found: found[1] or "§", sentence)


class Masking(gettext.NullTranslations):
    """A language with one letter, in which whatever bypasses the catalogue stands out."""

    def gettext(self, message):
        return masked(message)

    def ngettext(self, singular, plural, n):
        return masked(plural)

    def pgettext(self, context, message):
        return masked(message)


def unmasked_words(text):
    names = r"\b(\d+[CSDH]|[JQKA][CSDH]?|JK|greedy)\b"
    return re.findall(r"[A-Za-z]+", re.sub(names, "", text, flags=re.ASCII))


@pytest.fixture
def masking(monkeypatch):
    monkeypatch.setattr(messages, "_catalogue", lambda language: Masking())
    monkeypatch.setitem(messages._LOCALES, "en", "zh")  # whose "and" has no Latin letters


PLAY = "--open 7D --policy greedy --opponents greedy --rollouts 100"


@pytest.mark.parametrize(
    "command",
    [
        f"hand {HAND} 2D --open 7D",
        f"hand {WINNER} --open 7D",
        "hand --file docs/examples/hands.csv",
        "hand 2C 3C --open 7D",
        "odds --policy greedy --deals 50",
        f"odds --open 7D --hand {HAND.replace(' ', ',')}",
        "odds --open 7D --seen 2C --draws 2 --policy greedy --deals 50",
        "odds --seen 2C",
        f"advise {HAND} {PLAY} --seen 2C",
        f"advise {HAND} 2D {PLAY} --played 2D",
        f"advise {HAND} {PLAY} --round 3 --seat 2 --pile 7H --taken 3:2C",
        f"advise {HAND} {PLAY} --round 2",
        f"advise {HAND} {PLAY} --pile 2C",
        f"advise {HAND} {PLAY} --seat 2 --shown 1:2C --passed 1",
        "card --deals 50 --players 5",
    ],
)
def test_a_command_says_nothing_outside_the_catalogue(cli, masking, monkeypatch, command):
    monkeypatch.chdir(ROOT)
    outcome = cli(*command.split())
    said = outcome.err if outcome.status else outcome.out
    assert "§" in said and unmasked_words(said) == []


@pytest.mark.parametrize("text", [None, "[", "_ = 1\n_ = 2", "'_' = 1\n'-' = 2", "version = 9"])
def test_an_unreadable_rules_file_is_refused_through_the_catalogue(masking, tmp_path, text):
    path = tmp_path / "rules.toml"
    if text:
        path.write_text(text)
    with pytest.raises(dg.InputError, match="§") as refusal:
        dg.load_rules(path)
    assert unmasked_words(str(refusal.value).replace(str(path), "")) == []


def test_pages_and_plots_say_nothing_outside_the_catalogue(masking):
    from matplotlib import pyplot

    hand, card = dg.Hand(HAND, "7D"), dg.card(deals=50)
    chances = dg.odds(hand, policy="greedy", deals=50)
    texts = [re.sub(r"<.*?>|&\S+?;", " ", each._repr_html_()) for each in (hand, card, chances)]
    for ax in (card.plot(), chances.plot(), chances.plot(exact=True)):
        texts += [text.get_text() for text in ax.figure.findobj(pyplot.Text)]
        pyplot.close(ax.figure)
    assert unmasked_words(" ".join(texts)) == []
