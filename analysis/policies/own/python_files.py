"""Running a user's Python file as a script is run: it can import the modules beside it."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from dragulji.analysis.policies.own.user_code import USER_MODULE, is_library
from dragulji.sim.base.errors import InputError


def run_policy_file(path: str, text: str) -> tuple[dict[str, Any], tuple[bytes, ...]]:
    """The names that the file defines, and the text of each module beside it that it used."""
    file = Path(path).expanduser().resolve()
    module = ModuleType(USER_MODULE)
    module.__file__ = str(file)
    try:
        # Standard output may be promised to JSON.
        with redirect_stdout(sys.stderr), _importing_from(file.parent, module) as used:
            exec(compile(text, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"the policy file {path}{_place(error, file)}: {kind}{error}") from error
    return vars(module), tuple(used)


def _place(error: BaseException, file: Path) -> str:
    """The file's line that failed, and that of a module beside it if the failure was there."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename) == file]
    place = f", line {own[-1].lineno}" if own else ""
    last = [frame for frame in frames if Path(frame.filename).parent == file.parent][-1:]
    if last and last != own[-1:]:
        place += f", in {Path(last[0].filename).name}, line {last[0].lineno}"
    return place


@contextmanager
def _importing_from(folder: Path, script: ModuleType) -> Iterator[list[bytes]]:
    """Modules imported from the folder are then forgotten.

    So the next file reads them as they are by then, and two folders can each have a `helpers`.
    """
    importlib.invalidate_caches()
    namesakes = {name for name in _top_modules() if _is_namesake(name, folder)}
    hidden = _forget({*namesakes, USER_MODULE})
    known, wrote_bytecode = _top_modules(), sys.dont_write_bytecode
    sys.modules[USER_MODULE] = script
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # bytecode misses an edit made within the same second
    used: list[bytes] = []
    try:
        yield used
    finally:
        beside = {name for name in _top_modules() - known if _is_in(name, folder)}
        for module in _forget({USER_MODULE, *beside}).values():
            with suppress(OSError):
                used.append(Path(vars(module).get("__file__") or "").read_bytes())
        sys.modules.update(hidden)
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode


def _top_modules() -> set[str]:
    return {name for name in list(sys.modules) if "." not in name}


def _is_in(name: str, folder: Path) -> bool:
    names = getattr(sys.modules[name], "__dict__", {})
    places = names.get("__path__") or [names.get("__file__") or ""]
    return not is_library(name) and any(Path(place).resolve().parent == folder for place in places)


def _is_namesake(name: str, folder: Path) -> bool:
    """Whether a user's module from elsewhere would be taken for the one in this folder."""
    beside = None if is_library(name) else PathFinder.find_spec(name, [str(folder)])
    if name == "__main__" or not (beside and beside.origin) or _is_in(name, folder):
        return False
    return "-packages" not in (getattr(sys.modules[name], "__file__", None) or "")


def _forget(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in list(sys.modules) if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}
