"""The exact commands use only the small kernels, so never wait for the simulator's compile."""

import json

from places import ROOT
from processes import output_of

HAND = "3H 4H 5H 6H 8H QH KH 6D 8D 9C 9S 2S 3S AC 7S JK"
COMMANDS = [
    ["hand", HAND, "--open", "7D"],
    ["hand", f"{HAND} 9D", "--open", "7D"],
    ["odds"],
    ["odds", "--open", "7D", "--hand", HAND, "--draws", "2"],
    ["settle", "short.csv"],
    ["settle", "evening.csv"],
]
PACKAGES_OF_KERNELS_USED = f"""
import json, sys
from numba.extending import is_jitted
from dragulji._cli.app import main

for command in {COMMANDS}:
    try:
        main(command)
    except SystemExit as stop:
        assert not stop.code, command
used = {{
    kernel.__module__.split(".")[2]
    for name, module in list(sys.modules.items())
    if name.startswith("dragulji.sim.")
    for kernel in vars(module).values()
    if is_jitted(kernel) and kernel.signatures
}}
print(json.dumps(sorted(used)))
"""


def test_hand_exact_odds_and_settle_use_no_kernel_of_play():
    printed = output_of("-c", PACKAGES_OF_KERNELS_USED, cwd=ROOT / "docs" / "examples")
    used = set(json.loads(printed.splitlines()[-1]))
    assert {"hand"} <= used <= {"hand", "seen"}
