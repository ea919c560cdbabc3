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


def output_of(*arguments, input=b"", env=(), python=sys.executable, **options):
    """What Python prints when run with these arguments. It must succeed."""
    env = os.environ | {"PYTHONPATH": str(ROOT)} | dict(env)
    done = subprocess.run(
        [python, *map(str, arguments)], input=input, env=env, capture_output=True, **options
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()
