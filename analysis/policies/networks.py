"""A network's weights as bytes, in a policy file, and among the shipped data."""

import base64
import binascii
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.bots.options import OPTION_INPUTS
from dragulji.sim.network.layers import FIRST_UNITS, SECOND_UNITS, Layer, Layers
from dragulji.sim.play.evaluator import KIND_COUNT, POSITION_INPUTS

# Stored runs name these, so a released file never changes and never goes.
EXPERT = "expert-1"
RELEASED_PLAYERS = (EXPERT,)
EVALUATOR = "evaluator-1"
PLAYER_SIZES = OPTION_INPUTS, FIRST_UNITS, SECOND_UNITS, 1
EVALUATOR_SIZES = POSITION_INPUTS, FIRST_UNITS, SECOND_UNITS, 1 + KIND_COUNT
# The format: this mark, then each layer's weights as int16 and biases as int32, little-endian.
_MARK = b"dragulji network 1\n"


@dataclass(frozen=True, eq=False)
class PlayerNetwork:
    layers: Layers
    name: str | None = None  # of a shipped one


def network_bytes(layers: Layers) -> bytes:
    parts = (w.astype("<i2").tobytes() + b.astype("<i4").tobytes() for w, b in layers)
    return _MARK + b"".join(parts)


def read_layers(data: bytes, sizes: tuple[int, ...]) -> Layers:
    shapes = list(zip(sizes[1:], sizes, strict=False))
    length = len(_MARK) + sum(units * (2 * inputs + 4) for units, inputs in shapes)
    if not data.startswith(_MARK) or len(data) != length:
        raise InputError("its network is damaged, or from a later Dragulji")
    layers, at = [], len(_MARK)
    for units, inputs in shapes:
        weights = np.frombuffer(data, "<i2", units * inputs, at).reshape(units, inputs)
        layers.append(Layer(weights, np.frombuffer(data, "<i4", units, at + weights.nbytes)))
        at += weights.nbytes + 4 * units
    return tuple(layers)


@cache
def shipped_evaluator() -> Layers:
    return read_layers(_shipped(EVALUATOR), EVALUATOR_SIZES)


@cache
def shipped_player(name: str) -> PlayerNetwork:
    if name not in RELEASED_PLAYERS:
        raise unknown_name("network", name, RELEASED_PLAYERS)
    return PlayerNetwork(read_layers(_shipped(name), PLAYER_SIZES), name)


def write_network(network: PlayerNetwork) -> dict[str, str]:
    """A shipped network goes by its name; any other carries its weights along."""
    data = network_bytes(network.layers)
    source = (
        {"name": network.name} if network.name else {"weights": base64.b64encode(data).decode()}
    )
    return {"digest": _digest(data), **source}


def read_network(table: Any) -> PlayerNetwork:
    if not isinstance(table, Mapping) or not table.keys() & {"name", "weights"}:
        raise InputError("the learnt style needs a [network] with a name or weights")
    if "name" in table:
        network = shipped_player(str(table["name"]))
    else:
        try:
            data = base64.b64decode(str(table["weights"]))
        except (binascii.Error, ValueError):
            data = b""
        network = PlayerNetwork(read_layers(data, PLAYER_SIZES))
    digest = _digest(network_bytes(network.layers))
    if table.get("digest", digest) != digest:
        raise InputError("its network is damaged: the weights do not match their digest")
    return network


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _shipped(name: str) -> bytes:
    return (files(__package__) / "data" / f"{name}.weights").read_bytes()
