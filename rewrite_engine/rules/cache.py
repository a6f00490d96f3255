"""Compiled rule sets on disk, so that a warm run imports neither pyparsing nor the compiler.

An entry is used only if it is whole and the text of every file in it is what that file holds now. Any trouble with
the cache just means compiling again.
"""

from __future__ import annotations

import marshal
import os
import sys
from binascii import crc32
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from rewrite_engine import __version__
from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.output import replacing
from rewrite_engine.rules.ruleset import Compiled, Helpers, RuleSet, compile_rules
from rewrite_engine.rules.shipped import PACKAGE

# The number of entries. A rule set's name and text pick its slot, so the folder cannot grow without end.
SLOTS = 1024


def cache_folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
    return os.environ.get("RWR_CACHE_DIR") or os.path.join(home, "rewrite-engine")


@cache
def _engine() -> str:
    """Stands for the code that compiled an entry. An editable install changes without changing its version."""
    folders = "lang", "dialects", "rules/compiler", "rules/runtime", "rules/functions"
    files = [entry for folder in folders for entry in os.scandir(os.path.join(PACKAGE, folder)) if entry.is_file()]
    return f"{__version__} {sys.implementation.cache_tag} {PACKAGE} {sum(entry.stat().st_mtime_ns for entry in files)}"


def load(source: Source, registry: Registry, helpers: Helpers, texts: Mapping[str, str]) -> RuleSet:
    """The rule set in `source`. Imports named in `texts` are taken from there rather than from disk."""
    key = ascii((_engine(), sorted(helpers), source.name, source.text))
    path = os.path.join(cache_folder(), f"{crc32(key.encode()) % SLOTS}.rules")
    compiled = _read(path, key, texts)
    if compiled is None:
        compiled = compile_rules(source, registry, helpers, texts)
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            payload = marshal.dumps((key, *compiled))
            with replacing(path, "wb") as file:
                file.write(crc32(payload).to_bytes(4) + payload)
    return RuleSet(compiled, registry, helpers)


def _read(path: str, key: str, texts: Mapping[str, str]) -> Compiled | None:
    with suppress(OSError, Error, EOFError, ValueError, TypeError):
        with open(path, "rb") as file:
            checksum, payload = file.read(4), file.read()
        if int.from_bytes(checksum) == crc32(payload):
            stored, *parts = marshal.loads(payload)
            compiled = Compiled(*parts)
            imports = compiled.files[1:]
            if stored == key and all(text == (texts.get(name) or Source.read(name).text) for name, text in imports):
                return compiled
    return None
