"""Policies that numba cannot compile."""

import gc
import itertools
import pickle
import signal
import sys
import threading
from functools import partial

import numpy as np
import pytest
from places import SAMPLES
from sklearn.tree import DecisionTreeClassifier

import dragulji as dg
from dragulji import kit
from dragulji.sim.base.progress import ProgressListener, reporting_to

HAND = "3H 4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S AC 7S JK"
FAR = "greedy:pass=distance>=5"


class Passer:
    def __init__(self, limit):
        self.limits = {"distance": [limit]}

    def __call__(self, view, extra=0):
        return view.distance >= self.limits["distance"][0] + extra


def by_tree(limit):
    distances = np.arange(12).reshape(-1, 1)
    tree = DecisionTreeClassifier(random_state=0).fit(distances, distances.ravel() >= limit)
    return dg.Policy("greedy", should_pass=lambda view: tree.predict([[view.distance]]))


def checksum(policy, **how):
    return dg.simulate(2, 40, policy, rows=False, **how).checksum


def test_every_decision_and_helper_plays_as_it_does_compiled():
    """The stored run was played by this policy, compiled."""
    run = dg.load_run(SAMPLES / "run-v1-own-policy")
    mine = dg.Policy(f"{SAMPLES / 'own_policy.py'}:mine", compiled=False)
    assert [run.replay(deal, policy=mine).to_dict()["deal"] for deal in range(8)] == [*range(8)]


def test_a_model_plays_and_is_said_to_be_slow_once():
    class Notes(ProgressListener):
        def notice(self, message):
            notes.append(message)

    notes, mine = [], by_tree(5)
    with reporting_to(Notes()):
        assert checksum(mine, threads=1) == checksum(mine, threads=3) == checksum(FAR)
    (note,) = (note for note in notes if "plain Python" in note)
    assert "slower" in note and "'tree'" in note
    with pytest.raises(dg.InputError, match=r"does not compile: numba cannot use 'tree'"):
        checksum(dg.Policy(mine, compiled=True))


@pytest.mark.parametrize(
    "function", [Passer(5), Passer(5).__call__, partial(Passer(3), extra=2), partial(Passer(5))]
)
def test_objects_and_methods_play_here_and_after_pickling(function):
    mine = dg.Policy("greedy", should_pass=function)
    assert checksum(mine) == checksum(pickle.loads(pickle.dumps(mine))) == checksum(FAR)


def test_it_works_wherever_a_policy_does():
    mine = dg.Policy("greedy", name=FAR, should_pass=Passer(3), extra=2)
    for call in (
        lambda policy: dg.compare(policy, "greedy", players=2, deals=40).edge,
        lambda policy: dg.advise(HAND, open="7D", seat=1, opponents=policy, rollouts=100).edge,
        lambda policy: [dg.Table(deal=deal).choice(policy) for deal in range(20)],
    ):
        assert call(mine) == call(FAR)


def test_a_stored_run_knows_the_objects_that_played(tmp_path):
    for number, made in enumerate((by_tree, lambda n: dg.Policy("greedy", should_pass=Passer(n)))):
        out = tmp_path / str(number)
        dg.simulate(2, 10, made(5), out=out)
        assert dg.simulate(2, 40, made(5), out=out, resume=True).checksum == checksum(FAR)
        with pytest.raises(dg.InputError, match="did not play"):
            dg.load_run(out).replay(0, policy=made(6))


def test_a_policy_with_a_memory_is_not_replayed_as_another_deal():
    calls = itertools.count()
    run = dg.simulate(2, 10, dg.Policy("greedy", should_pass=lambda view: next(calls) < 5))
    with pytest.raises(dg.InputError, match="deal 0"):
        run.replay(0)


def test_what_cannot_travel_to_a_cluster_is_refused():
    locked = Passer(5)
    locked.lock = threading.Lock()
    mine = dg.Policy("greedy", should_pass=locked)
    assert checksum(mine) == checksum(FAR)
    with pytest.raises(dg.InputError, match="should_pass=Passer is plain Python that cannot be"):
        pickle.dumps(mine)


def test_ctrl_c_breaks_an_endless_loop():
    def endless(view):
        signal.raise_signal(signal.SIGINT)
        while True:
            pass

    with pytest.raises(KeyboardInterrupt):
        checksum(dg.Policy("greedy", discard=endless, compiled=False), threads=2)


def test_ctrl_c_is_never_lost_between_python_and_compiled_code():
    """It is raised at each call of a Python function in turn, numba's own included."""

    def discard(view):
        sys.setprofile(interrupt)
        kit.features(view), kit.discards(view)
        return kit.INHERIT

    def interrupt(frame, event, _):
        if event == "call" and next(calls) == chosen:
            interrupted.add(frame.f_globals["__name__"].partition(".")[0])
            raise KeyboardInterrupt

    calls, chosen, interrupted = itertools.count(), -1, set()
    mine = dg.Policy("greedy", discard=discard, compiled=False)
    gc.disable()  # Python itself drops what is raised in a collector's callback
    try:
        checksum(mine)
        sys.setprofile(None)
        for chosen in range(30):  # noqa: B007
            calls = itertools.count()
            with pytest.raises(KeyboardInterrupt):
                checksum(mine)
    finally:
        sys.setprofile(None)
        gc.enable()
    assert {"numba", "dragulji"} <= interrupted


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        ({"take_pile": lambda v: {}[v.round]}, r"raised KeyError: 1 \(test_plain_python.py, line"),
        ({"take_pile": lambda v: v.rond}, "did you mean 'round'"),
        ({"take_pile": lambda v: kit.held(v, "7D")}, r"takes a card.*test_plain_python.py"),
        ({"take_pile": lambda v: None}, "returned None, but must return True or False"),
        ({"take_pile": lambda v: 0.5}, "returned 0.5, but must"),
        ({"take_pile": lambda v: 7}, "7, which is neither True nor False"),
        ({"take_pile": lambda v: sys.exit(0)}, "raised SystemExit"),
        ({"discard": lambda v: "7D"}, "returned '7D', but must return a card"),
        ({"discard": lambda v: True}, "returned True, but must return a card"),
        ({"discard": lambda v: 2**70}, "but must return a card"),
        ({"discard": lambda v: v.open_card}, "discarded .*, which it does not hold"),
    ],
)
def test_a_failure_stops_the_run_and_is_named(decisions, message):
    mine = dg.Policy("greedy", name="mine", compiled=False, **decisions)
    with pytest.raises(dg.InputError, match=rf"policy mine, deal 0, seat \d, round 1: .*{message}"):
        checksum(mine)
