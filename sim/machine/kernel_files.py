"""Compiled kernels on disk. Whatever happens to these files, it can cost only a recompile.

numba's own store has an index that can point at older code, and trusts what it reads. Here there
is no index: a file is named by what it was compiled from, and sealed with that name and its bytes.
"""

import glob
import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_SEAL_BYTES = hashlib.sha256().digest_size


@dataclass(frozen=True)
class KernelFiles:
    """The files of one function: one for each key, which is a signature and a processor."""

    folder: Path
    function: str
    stamp: str  # of the sources and the compiler

    def read(self, key: str) -> bytes | None:
        try:
            stored = self._file(key).read_bytes()
        except OSError:
            return None
        seal, code = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
        return code if seal == self._seal(key, code) else None

    def write(self, key: str, code: bytes) -> None:
        with suppress(OSError):
            self._remove_outdated()
        draft = self.folder / f"{self._prefix()}{secrets.token_hex(8)}.draft"
        with suppress(OSError):
            try:
                draft.write_bytes(self._seal(key, code) + code)
                draft.replace(self._file(key))
            finally:
                draft.unlink(missing_ok=True)

    def _prefix(self) -> str:
        return f"{self.function}-{_short(self.stamp)}-"

    def _file(self, key: str) -> Path:
        return self.folder / f"{self._prefix()}{_short(key)}.kernel"

    def _seal(self, key: str, code: bytes) -> bytes:
        return hashlib.sha256(repr((self.function, self.stamp, key)).encode() + code).digest()

    def _remove_outdated(self) -> None:
        for file in self.folder.glob(f"{glob.escape(self.function)}-*"):
            if not file.name.startswith(self._prefix()):
                file.unlink()


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
