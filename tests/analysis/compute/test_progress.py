import threading
from contextlib import contextmanager

import pytest

import dragulji as dg
from dragulji.sim.base.progress import ProgressListener, notice, notice_once, reporting_to


class Recorder(ProgressListener):
    def __init__(self, limit=None):
        super().__init__()
        self.limit, self.tasks, self.notices = limit, [], []

    @contextmanager
    def task(self, label, total):
        done = []
        self.tasks.append((total, done))

        def advance(amount):
            done.append(amount)
            if len(done) == self.limit:
                raise TimeoutError

        yield advance

    def notice(self, message):
        self.notices.append(message)


def test_a_listener_hears_all_of_the_work_and_nothing_is_printed(capsys):
    with reporting_to(listener := Recorder()):
        dg.odds(policy="strong", players=2, deals=2100, rules=dg.Rules(gems_at_face_value=True))
    assert listener.tasks == [(2100, [2000, 100])]
    assert any("as solved for the default rules" in each for each in listener.notices)
    assert capsys.readouterr().out == ""


def test_a_listener_cancels_by_raising():
    threads = threading.active_count()
    with reporting_to(listener := Recorder(limit=1)), pytest.raises(TimeoutError):
        dg.odds(policy="greedy", players=2, deals="100M")
    assert listener.tasks == [(100_000_000, [2000])]
    assert threading.active_count() <= threads


def test_each_listener_is_told_once_and_other_threads_keep_their_own(capsys):
    for listener in (Recorder(), Recorder()):
        with reporting_to(listener):
            notice_once("mine")
            notice_once("mine")
            other = threading.Thread(target=notice, args=["theirs"])
            other.start()
            other.join()
        assert listener.notices == ["mine"]
    assert capsys.readouterr().err == "theirs\n" * 2
