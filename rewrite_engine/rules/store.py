"""The user's cache folder. An entry is used only if it is whole and has the very key that is asked for.

Any trouble with it just means doing the work again.
"""

from __future__ import annotations

import marshal
import os
import sys
from binascii import crc32
from collections.abc import Container
from contextlib import suppress

from rewrite_engine import __version__
from rewrite_engine.output import replacing
from rewrite_engine.rules.shipped import PACKAGE

# The number of entries of each kind. A key picks its slot, so the folder cannot grow without end.
SLOTS = 1024
# Folders with no part in making an entry: `rules` may import none of these.
_UNINVOLVED = {"check", "cli", "drivers", "engine", "jax", "lsp", "ods", "proofs", "trace", "validation"}


def _stamps(folder: str, skipped: Container[str] = ()) -> list[object]:
    """The name, time and size of each file that the compiler is made of: sources, compiled extensions and data."""
    stamps: list[object] = [folder]
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                status = entry.stat()
                stamps += entry.name, status.st_mtime_ns, status.st_size
            elif entry.name not in ("__pycache__", "patterns") and entry.name not in skipped:
                stamps += _stamps(entry.path)
    return stamps


# Stands for the code that made an entry, since an editable install changes without changing its version. It is taken
# on import, so that a process which outlives an edit does not file its old code's work under the new code's key.
_FILES = crc32(marshal.dumps(_stamps(PACKAGE, _UNINVOLVED), 2))
_ENGINE = f"{__version__} {sys.implementation.cache_tag} {_FILES}"


def _entry(kind: str, key: str) -> tuple[str, bytes]:
    """The path of an entry and the header that it starts with. `key` is ASCII without line breaks."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
    folder = os.environ.get("RWR_CACHE_DIR") or os.path.join(home, "rewrite-engine")
    header = f"{_ENGINE} {key}\n".encode()
    return os.path.join(folder, f"{crc32(header) % SLOTS}.{kind}"), header


def read(kind: str, key: str) -> bytes | None:
    path, header = _entry(kind, key)
    with suppress(OSError), open(path, "rb") as file:
        if file.read(len(header)) == header:
            checksum, payload = file.read(4), file.read()
            return payload if checksum == crc32(payload).to_bytes(4) else None
    return None


def write(kind: str, key: str, payload: bytes) -> None:
    path, header = _entry(kind, key)
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with replacing(path, "wb") as file:
            file.write(header + crc32(payload).to_bytes(4) + payload)
