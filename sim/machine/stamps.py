"""Digests of the game's sources, which say whether compiled code is still current."""

import hashlib
from pathlib import Path

SIM = Path(__file__).resolve().parents[1]
# A package imports only those in earlier tiers. pyproject.toml has the contract that enforces it.
TIERS = (
    ("base",),
    ("machine",),
    ("hand",),
    ("observation",),
    ("network",),
    ("game", "bots"),
    ("play",),
    ("belief",),
    ("evaluation",),
)


def digest_of(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def all_sources() -> list[Path]:
    # An editor's lock file, such as .#deal.py, is no module and may not be readable.
    return sorted(SIM.rglob("[!.]*.py"), key=lambda file: file.parts)


def sources_of(module: Path) -> list[Path]:
    """The files whose code or constants can be compiled into a kernel of this module."""
    module = module.resolve()
    if not module.is_relative_to(SIM):
        return [*all_sources(), module]
    return [file for file in all_sources() if _tier(file, 0) <= _tier(module, len(TIERS))]


def _tier(file: Path, otherwise: int) -> int:
    package = file.relative_to(SIM).parts[0]
    return next((at for at, packages in enumerate(TIERS) if package in packages), otherwise)
