"""The public surface as data. `python tests/surface.py` pins what was added to it."""

import inspect
import json
import sys
from typing import get_args

from places import SAMPLES
from typer.main import get_command

import dragulji as dg
from dragulji import env, kit
from dragulji._cli.app import app
from dragulji.sim.observation.conditions import FACT_NAMES

PINNED = SAMPLES / "surface.json"


def python_surface():
    """Each name, with its parameters if it has any. Result classes are found by return type."""
    surface = {f"kit.{name}": _parameters(getattr(kit, name)) for name in kit.__all__}
    surface |= {f"dg.env.{name}": _parameters(getattr(env, name)) for name in env.__all__}
    surface |= {f"kit.features().{name}": {} for name in FACT_NAMES}
    surface |= {f"dg.Rules().chips.{name}": {} for name in dg.Rules().to_dict()["chips"]}
    found, classes = [(f"dg.{name}", getattr(dg, name)) for name in dg.__all__], set()
    for name, value in found:
        surface[name] = _parameters(value)
        result = getattr(value, "__annotations__", {}).get("return")
        for kind in (value, result, *get_args(result)):
            if _is_ours(kind) and kind not in classes:
                classes.add(kind)
                found += [(f"{kind.__name__}.{key}", item) for key, item in _members(kind).items()]
    surface["dg.Run"] = {}  # named for type hints; users never call it
    return surface


def _is_ours(kind):
    ours = inspect.isclass(kind) and kind.__module__.startswith("dragulji.")
    return ours and not issubclass(kind, Exception)


def _members(kind):
    members = dict.fromkeys(inspect.get_annotations(kind)) | dict(inspect.getmembers(kind))
    return {name: value for name, value in members.items() if not name.startswith("_")}


def _parameters(value):
    if not (inspect.isfunction(value) or _is_ours(value)):
        return {}
    listed = [
        each
        for each in inspect.signature(value).parameters.values()
        if each.name != "self" and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return {
        "ordered": [each.name for each in listed if each.kind != each.KEYWORD_ONLY],
        "named": [each.name for each in listed if each.kind != each.POSITIONAL_ONLY],
        "required": [each.name for each in listed if each.default is each.empty],
    }


def command_surface():
    root = get_command(app)
    commands = {"dragulji": root} | {f"dragulji {k}": each for k, each in root.commands.items()}
    surface = {}
    for name, command in commands.items():
        options = [each for each in command.params if each.param_type_name == "option"]
        surface[name] = {
            "ordered": [each.name for each in command.params if each not in options],
            "named": [flag for each in options for flag in each.opts + each.secondary_opts],
            "required": [each.opts[0] for each in command.params if each.required],
        }
    return surface


def breaks(pinned, today):
    """What a script written against `pinned` would trip over."""
    for name, old in pinned.items():
        new = today.get(name)
        if new is None or bool(old) != bool(new):
            yield f"{name} is gone"
        elif old:
            if new["ordered"][: len(old["ordered"])] != old["ordered"]:
                yield f"{name} takes its arguments in another order"
            yield from (f"{name} lost {n}" for n in old["named"] if n not in new["named"])
            yield from (f"{name} needs {n}" for n in new["required"] if n not in old["required"])


if __name__ == "__main__":
    today = python_surface() | command_surface()
    if broken := list(breaks(json.loads(PINNED.read_text()), today)):
        sys.exit("\n".join(broken))
    lines = (f"{json.dumps(name)}: {json.dumps(today[name])}" for name in sorted(today))
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
