"""Where the tests find the project's files."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
CASES, SAMPLES = ROOT / "tests" / "cases", ROOT / "tests" / "samples"
