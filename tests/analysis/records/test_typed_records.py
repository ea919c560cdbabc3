"""Records as people type them are read right, or refused with the line and both readings."""

import pytest
from places import CASES

import dragulji as dg
from dragulji.analysis.records import sources

RECORDS = CASES / "records"
HAND = "3H 4H 5H 8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S JK"
CLEAN = [
    "players Ana, Bora, Ceca",
    "open 7D",
    f"Ana hand {HAND}",
    "Ana 6H JC",
    "Bora 10D",
    "Ceca pile 2C",
]


def read(source):
    (record,) = dg.read_records("\n".join(source) if isinstance(source, list) else source)
    return record.to_dict()


def move(seat, action, drawn, discard):
    return {"seat": seat, "action": action, "drawn": drawn, "discard": discard}


@pytest.mark.parametrize(
    ("name", "key", "at", "right"),
    [
        ("jk-karo", "moves", 1, move(2, "stock", None, "JD")),
        ("jk-at", "moves", 0, move(1, "stock", "JD", "AC")),
        ("rival-two-cards", "moves", 2, move(3, "pile", "10D", "2C")),
        ("draws-and-throws", "moves", 4, move(1, "stock", "KS", "KS")),
        ("unseen-discard", "moves", 1, move(2, "stock", None, "?")),
        ("initial-i-chips", "chips", 1, 14),
        ("ampersand", "players", 3, "Đorđe"),
        ("deal-line-after-open", "moves", 0, move(1, "stock", "6H", "JC")),
        ("chat", "moves", 2, move(3, "pile", "10D", "2C")),
    ],
)
def test_the_cases_are_read_right(name, key, at, right):
    assert read(RECORDS / f"{name}.txt")[key][at] == right


@pytest.mark.parametrize(
    ("name", "reason"),
    [("chips-dash", r"line 18, .*-25, or a dash and \+25"), ("loser-plus-500", "no hands could")],
)
def test_the_cases_that_cannot_be_right_are_refused(name, reason):
    with pytest.raises(dg.InputError, match=reason):
        read(RECORDS / f"{name}.txt")


def test_the_whole_sheet_or_call_shows_that_jk_is_a_jack():
    assert list(dg.settle(RECORDS / "jk-sheet.csv").deals["chips"]) == [4, -5, 1]
    cards = "3h 4h 5h 8h Qh Kh 6h 8h 9h 9h 2h 3h Jh Ah 7h Jk"
    assert "JD" in dg.Hand(cards, "7k").cards and "JK" in dg.Hand(cards, "7D").cards


def test_a_joker_joined_to_its_role_is_one_card():
    rest = "8H QH KH 6D 8D 9C 9S 2S 3S JC AC 7S 2C"
    assert dg.Hand(f"4H JK/5H 6H {rest}", "7D") == dg.Hand(f"4H JK 6H {rest}", "7D")


@pytest.mark.parametrize(
    "dress",
    [
        lambda n, line: f"[21:0{n}, 30/12/2026] Mira: {line}",
        lambda n, line: f"30.12.2026. 21:0{n} - Ana Jović: {line}",
        lambda n, line: f"Mira, [30.12.26 21:0{n}]\n{line}",
        lambda n, line: f"• {line}",
        lambda n, line: f"{n}) {line}",
        lambda n, line: f"{line} 🙂",
        lambda n, line: f"{line}\u2028",
        lambda n, line: f"{line}\x85",
    ],
)
def test_what_surrounds_the_lines_changes_nothing(dress):
    assert read([dress(n, line) for n, line in enumerate(CLEAN, 1)]) == read(CLEAN)


@pytest.mark.parametrize(
    ("at", "typed"),
    [
        (0, "Igrači:\n1. Ana\n2. Bora\n3. Ceca"),
        (0, "*Players:* Ana, Bora, Ceca"),
        (1, "otv. 7 karo\n--- Round 1 ---"),
        (2, f"Moja ruka (Ana):\n{HAND[:20]}\n{HAND[21:]}"),
        (3, "Ana draws a 6 of hearts, throws a jack of clubs"),
        (3, "Ana got a 6H and threw away the JC"),
        (3, "Ana -JC +6H"),
        (4, "@Bora a 10 of diamonds"),
        (5, "Ceca uzela desetku karo, a bacila dvojku tref"),
        (5, "Ceca uzela, 2C"),
        (5, "Ceca takes 10D\nthrows 2C"),
    ],
)
def test_a_line_may_be_put_in_other_ways(at, typed):
    assert read([*CLEAN[:at], typed, *CLEAN[at + 1 :]]) == read(CLEAN)


def test_an_article_is_no_ace():
    drawn = read([*CLEAN[:3], "Ana draws a king of hearts"])["moves"]
    assert drawn == [{"seat": 1, "action": "stock", "drawn": "KH"}]
    assert dg.Hand(HAND, "7D", seen="a king of spades, an ace of hearts").seen == ["KS", "AH"]


@pytest.mark.parametrize("order", [(1, 0, 2), (2, 1, 0), (0, 2, 1)])
def test_headers_come_in_any_order(order):
    assert read([*(CLEAN[at] for at in order), *CLEAN[3:]]) == read(CLEAN)


@pytest.mark.parametrize("name", ["Deli", "Ruka", "Ima", "Ivan"])
@pytest.mark.parametrize("whom", ["Ana", "Bora"])
def test_a_name_may_look_like_our_words(name, whom):
    typed = [CLEAN[0].replace(whom, name)]
    typed += [line.replace(whom, name.replace("Ivan", "I")) for line in CLEAN[1:]]
    assert read(typed) | {"players": None} == read(CLEAN) | {"players": None}


@pytest.mark.parametrize(
    "line", ["Ceca maybe 2C", "Ceca 2C I think", "Ceca shows 2C", "Ceca throws"]
)
def test_no_word_is_skipped_or_guessed(line):
    with pytest.raises(dg.InputError, match="line 6"):
        read([*CLEAN[:-1], line])


def test_a_discard_that_was_missed_can_be_advised_on_and_reviewed():
    missed = "\n".join([*CLEAN[:4], "Bora ?", "Ceca 2C"])
    advice = dg.advise(record=missed, rollouts=100).to_dict()
    assert "The discards that were not seen are sampled." in advice["assumptions"]
    assert len(dg.review(f"{missed}\nAna KS KS", quick=True).decisions) == 4
    named_later = read([*CLEAN[:4], "Bora ?", "Ceca takes 10D, throws 2C"])
    assert named_later == read(CLEAN)


def test_a_review_notes_a_deal_entered_twice_and_a_misspelt_name(cli, tmp_path):
    assert "entered twice" in cli("review", RECORDS / "deal-twice.txt", "--quick").err
    second = "\n".join(CLEAN).replace("Ceca", "Cecaa").replace("7D", "8D")
    (tmp_path / "a.txt").write_text("\n".join([*CLEAN, second]))
    assert (
        "'Cecaa' in deal 1 may be a slip for 'Ceca'"
        in cli("review", tmp_path / "a.txt", "--quick").err
    )


def test_a_file_of_the_other_kind_is_named_with_its_command(cli):
    assert "is a deal record" in (said := cli("settle", RECORDS / "chat.txt").err)
    assert "dragulji review" in said
    assert "dragulji settle" in cli("review", RECORDS / "jk-sheet.csv").err


def test_long_text_is_not_taken_for_a_path():
    with pytest.raises(dg.InputError, match="line 1"):
        dg.read_records("Ana " * 100)


def test_too_many_deals_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(sources, "checked", pytest.fail)
    with pytest.raises(dg.InputError, match="10,000 deals at most"):
        dg.read_records("players 2\n" + "open 7D\n" * 10_001)
