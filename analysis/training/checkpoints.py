"""The state of a training after each generation, kept beside its result until that is written."""

import base64
import hashlib
import json
from pathlib import Path

from dragulji.analysis.files.safe_files import write_new
from dragulji.analysis.files.text_files import FilePath, read_bytes
from dragulji.analysis.policies.networks import (
    EVALUATOR_SIZES,
    PLAYER_SIZES,
    network_bytes,
    read_layers,
)
from dragulji.analysis.training.generations import Networks, TrainingPlan
from dragulji.sim.base.errors import InputError

_VERSION = 1


class Checkpoint:
    def __init__(self, out: FilePath, plan: TrainingPlan) -> None:
        self.path = Path(f"{Path(out).expanduser()}.checkpoint")
        policies = [
            policy and policy.resolved(size) | {"name": ""}
            for policy in (
                plan.start,
                *(plan.opponents.policies if plan.opponents else [None]),
            )
            for size in plan.sizes
        ]
        asked = [policies, plan.sizes, plan.rules.to_dict(), plan.deals, plan.generations]
        self._course = hashlib.sha256(json.dumps([*asked, plan.seed]).encode()).hexdigest()[:16]

    def read(self) -> tuple[int, Networks] | None:
        """The generations done, and what they made."""
        if not self.path.exists():
            return None
        try:
            table = json.loads(read_bytes(self.path, "checkpoint"))
            player = read_layers(base64.b64decode(table["player"]), PLAYER_SIZES)
            evaluator = read_layers(base64.b64decode(table["evaluator"]), EVALUATOR_SIZES)
            done, ours = (
                int(table["done"]),
                (table["version"], table["course"]) == (_VERSION, self._course),
            )
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"the checkpoint {self.path} is damaged; remove it to start again"
            ) from None
        if not ours:
            raise InputError(
                f"the checkpoint {self.path} is of a training with other arguments; "
                "give the same ones to finish it, remove it, or choose another file to write"
            )
        return done, Networks(player, evaluator)

    def write(self, done: int, networks: Networks) -> None:
        table: dict[str, object] = {"version": _VERSION, "course": self._course, "done": done}
        for name, layers in networks._asdict().items():
            table[name] = base64.b64encode(network_bytes(layers)).decode()
        draft = self.path.with_name(f".{self.path.name}.part")
        draft.unlink(missing_ok=True)
        write_new(draft, json.dumps(table).encode())
        draft.replace(self.path)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
