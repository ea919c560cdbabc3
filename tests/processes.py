"""Real processes for the tests that stop them."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

from places import ROOT


@contextmanager
def started(*arguments, **options):
    """Run Python with these arguments, and kill it on the way out if it is still running."""
    options = {"env": os.environ | {"PYTHONPATH": str(ROOT)}, "text": True, **options}
    with subprocess.Popen([sys.executable, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result
