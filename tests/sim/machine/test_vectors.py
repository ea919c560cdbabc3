"""The vector instructions do what their plain forms say."""

import runpy

import numba
import numpy as np

from dragulji.sim.machine import jit, vectors
from dragulji.sim.machine.records import dtype_of, new_array
from dragulji.sim.network.hand_features import HAND_INPUTS, HandInputs
from dragulji.sim.network.layers import FIRST_UNITS, MOST_INPUTS, Network, Units


def network_of(forms):
    add_products, dot = forms["add_products"], forms["dot"]
    rectify, narrow_fields = forms["rectify"], forms["narrow_fields"]

    @numba.njit
    def run(network, units, traits):
        narrow_fields(units.inputs, 3, traits, HAND_INPUTS, 127)
        add_products(units.first_sums, network.first_biases, network.first, units.inputs)
        rectify(units.first, units.first_sums, 9, 200)
        add_products(units.second_sums, network.second_biases, network.second, units.first)
        rectify(units.second, units.second_sums, 8, 300)
        return dot(network.last, 5, units.second)

    return run


def test_instructions_agree_with_the_plain_forms(monkeypatch):
    monkeypatch.setattr(jit, "done_by", lambda instructions: numba.njit)
    fast, plain = network_of(vars(vectors)), network_of(runpy.run_path(vectors.__file__))
    random, network = np.random.default_rng(2), new_array(Network, 1)
    for name in network.dtype.names:
        network[name] = random.integers(-900, 900, network[name].shape)
    for share in (0, 0.1, 0.5, 1) * 5:
        traits = random.integers(-300, 300, HAND_INPUTS, np.int32).view(dtype_of(HandInputs))
        units = new_array(Units, 2)
        units.inputs = random.integers(-127, 128, MOST_INPUTS) * (
            random.random(MOST_INPUTS) < share
        )
        assert fast(network[0], units[0], traits[0]) == plain(network[0], units[1], traits[0])
        assert units[:1].tobytes() == units[1:].tobytes()
        assert 0 < np.count_nonzero(units[0].first) < FIRST_UNITS
