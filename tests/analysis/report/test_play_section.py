"""The words of the card-play section follow its numbers."""

from dataclasses import replace

import pytest

from dragulji.analysis.report.sections.play import play_findings, verdict
from dragulji.analysis.report.sections.play_pickups import pickup_sentences
from dragulji.analysis.report.sections.play_rules import wordings
from dragulji.analysis.stats.intervals import UNKNOWN, around
from dragulji.analysis.studies.card_play.pickups import OFFERS, Pickups, Share
from dragulji.analysis.studies.card_play.study import CardPlay
from dragulji.analysis.studies.card_play.worths import LESSONS, Worth, Worths
from dragulji.sim.bots.settings import HABITS


def worths(gain, changed=500):
    lessons = dict.fromkeys(LESSONS, Worth(around(gain, 0.2), changed))
    edges = around(3, 0.2), around(4, 0.2), around(0.75, 0.04)
    return Worths("3 × casual", 9000, 0, lessons, *edges)


def test_every_rule_of_thumb_is_a_lesson():
    assert list(wordings()) == list(LESSONS) == [n for n in HABITS if n != "give_up_distance"]


@pytest.mark.parametrize(
    ("gain", "changed", "said"),
    [
        (0.5, 500, "It pays: +0.50 ± 0.20"),
        (0.22, 500, "It seems to pay"),  # clear alone, but it is one of seven
        (0.1, 500, "It shows no clear gain"),
        (-0.5, 500, "Do not follow it"),
        (0.5, 20, "It mattered in too few deals"),
    ],
)
def test_a_verdict_follows_its_figure(gain, changed, said):
    lead, basis = verdict("take_outs", worths(gain, changed))
    assert lead.startswith(said)
    assert f"Against 3 × casual, it changed the result of {changed} out of 9,000" in basis


def test_only_what_pays_is_a_finding():
    def found(table):
        study = CardPlay({4: table}, {4: table}, {}, {})
        return [
            each.evidence for each in play_findings(study, 4) if "Throw first" not in each.advice
        ]

    pile, together = found(worths(1))
    assert "gains +1.00 ± 0.20 chips a deal against 3 × casual" in pile
    assert "keep 75% ± 4 of expert's edge" in together
    assert found(worths(0.1)) == [together]
    assert "keep" not in found(replace(worths(0), share=UNKNOWN))[0]
    assert not found(replace(worths(-1), thumb_edge=around(0.1, 0.2)))


@pytest.mark.parametrize(
    ("rates", "safest", "near"),
    [((0.02, 0.3, 0.1, 0.1), True, True), ((0.1, 0.11, 0.02, 0.1), False, False)],
)
def test_a_card_is_called_safest_only_if_it_is(rates, safest, near):
    taken = {kind: Share(around(r, 0.01), 900) for kind, r in zip(OFFERS, rates, strict=True)}
    tells = dict.fromkeys(("taken", "left"), Share(around(0.5, 0.01), 900))
    (said,) = pickup_sentences(Pickups(500, 0, taken, tells))
    assert ("The safest" in said, "close to a pick-up" in said) == (safest, near)
