"""What users' decisions reach: their helpers, their tables and the modules beside their file."""

import inspect
import pickle
import sys

import numba
import numpy as np
import pytest
from numba.experimental import jitclass
from numba.extending import register_jitable
from processes import output_of

import dragulji as dg
from dragulji import kit

LIMITS = np.array([5, 5, 5])
RECURSIVE = """
from numba import njit

@njit{signature}
def steps(n):
    return 0 if n <= 0 else 1 + steps(n - 1)

@njit
def even(n):
    return True if n == 0 else odd(n - 1)

@njit
def odd(n):
    return False if n == 0 else even(n - 1)

def should_pass(view):
    return steps(view.distance) >= 5 and even(2 * view.seat)
"""


def checksum(policy):
    return dg.simulate(2, 60, policy, rows=False).checksum


def folder_with(folder, **modules):
    for name, text in modules.items():
        file = folder / f"{name.replace('__', '/')}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return f"{folder / 'own.py'}:should_pass"


def limit_at(index):
    return LIMITS[index]


def through_another(inner):
    return numba.njit(lambda index: inner(index))


def through_a_jitclass():
    @jitclass([("limits", numba.int64[:])])
    class Limits:
        def __init__(self):
            self.limits = np.full(3, 5)

        def at(self, index):
            return self.limits[index]

    return numba.njit(lambda index: Limits().at(index))


def through_guvectorize():
    @numba.guvectorize(["void(int64[:], int64[:])"], "(n)->(n)")
    def limits(indexes, out):
        out[0] = LIMITS[indexes[0]]

    @numba.njit
    def limit(index):
        out = np.zeros(1, np.int64)
        limits(np.full(1, index), out)
        return out[0]

    return limit


def already_compiled(function):
    compiled = numba.njit(function)
    assert compiled(0) == 5
    return compiled


@pytest.mark.parametrize(
    "helper",
    [
        lambda: through_another(already_compiled(limit_at)),
        lambda: numba.njit("int64(int64)", boundscheck=False)(limit_at),
        lambda: register_jitable(lambda index: LIMITS[index]),
        lambda: numba.vectorize(["int64(int64)"])(limit_at),
        lambda: numba.vectorize(limit_at),
        through_a_jitclass,
        through_guvectorize,
    ],
    ids=[
        "nested",
        "signature",
        "register_jitable",
        "vectorize",
        "lazy vectorize",
        "jitclass",
        "guvectorize",
    ],
)
def test_an_index_past_the_end_in_a_helper_is_an_error(helper):
    limit = helper()
    mine = dg.Policy("greedy", name="mine", should_pass=lambda v: v.distance >= limit(v.seat + 1))
    with pytest.raises(dg.InputError, match=r"mine, deal \d+, seat 2, .* IndexError"):
        checksum(mine)


def test_an_index_past_the_end_in_a_neighbour_is_an_error(tmp_path):
    policy = folder_with(
        tmp_path,
        own="import tools.far\ndef should_pass(view):\n    return tools.far.at(10**9) > 0",
        tools__far="import numba, numpy\nat = numba.njit(lambda n: numpy.ones(3)[n])",
    )
    with pytest.raises(dg.InputError, match="IndexError"):
        checksum(policy)


def test_helpers_keep_their_signatures_defaults_and_the_values_of_the_time():
    table = np.array([5.9])

    @numba.njit("int64(float64)")
    def whole(number):
        return number

    @numba.njit
    def limit(at=0):
        return whole(table[at])

    mine = dg.Policy("greedy", should_pass=lambda view: view.distance >= limit())
    table[0] = 0
    assert checksum(mine) == checksum("greedy:pass=distance>=5")


@pytest.mark.parametrize("signature", ["", "('int64(int64)')"])
def test_recursive_helpers_work_here_and_in_another_process(tmp_path, signature):
    mine = dg.Policy(folder_with(tmp_path, own=RECURSIVE.format(signature=signature)))
    expected = checksum("strong:pass=distance>=5")
    assert checksum(mine) == expected
    script = "import pickle, sys, dragulji as dg\nmine = pickle.load(sys.stdin.buffer)\n"
    script += "print(dg.simulate(2, 60, mine, rows=False).checksum)"
    if signature:
        assert output_of("-c", script, input=pickle.dumps(mine)) == expected


def test_each_file_gets_the_modules_beside_it_as_they_are_now(tmp_path, monkeypatch):
    own = "import limits\ndef should_pass(view):\n    return view.distance >= limits.FAR"
    folder_with(tmp_path, limits="FAR = 0")
    monkeypatch.syspath_prepend(tmp_path)
    elsewhere, path = __import__("limits"), list(sys.path)
    try:
        policies = [
            dg.Policy(folder_with(tmp_path / folder, own=own, limits=f"FAR = {far}"))
            for folder, far in (("a", 4), ("b", 5), ("a", 5))
        ]
        assert sys.modules["limits"] is elsewhere and sys.path == path
    finally:
        del sys.modules["limits"]
    for policy, far in zip(policies[:2], (4, 5), strict=True):
        assert checksum(policy) == checksum(f"strong:pass=distance>={far}")
    first, second, edited = (policy.resolved(2)["code"] for policy in policies)
    assert first != second == edited


def test_a_failure_in_a_neighbour_names_its_line(tmp_path):
    policy = folder_with(tmp_path, own="import broken", broken="x = 1\ny = x / 0")
    with pytest.raises(dg.InputError, match=r"line 1, in broken\.py, line 2: ZeroDivisionError"):
        dg.Policy(policy)
    assert "broken" not in sys.modules and str(tmp_path) not in sys.path


def test_a_variable_with_no_value_yet_is_named():
    with pytest.raises(dg.InputError, match="uses later, which has no value yet"):
        dg.Policy(should_pass=lambda view: later)
    later = True


@pytest.mark.parametrize("name", [name for name in dir(kit) if name.islower()])
def test_the_kit_refuses_what_is_not_a_view_or_a_card(name):
    function = getattr(kit, name)
    hand = dg.Hand("2C 3C 5C 9C JC 2S 4S 4S 8S QS 3D 6D KD 5H AH JK", "7D")
    wanted = [p for p in inspect.signature(function).parameters.values() if p.default is p.empty]
    for wrong in (hand, None, 2.5, 500, True, "7" if name == "card" else "7D"):
        with pytest.raises(dg.InputError):
            function(*[wrong] * len(wanted))


@pytest.mark.parametrize("path", [None, 3, b"mine.toml"])
def test_a_policy_is_saved_only_to_a_path(path):
    with pytest.raises(dg.InputError, match="as a path"):
        dg.Policy().save(path)
