"""Arrays that the command line names."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from rewrite_engine.diagnostics import Error

SUFFIXES = (".npy", ".npz")


def read_arrays(words: Iterable[str]) -> list[Any]:
    return [array for word in words for array in _read(word)]


def _read(word: str) -> list[Any]:
    """The arguments that one word of the command line gives."""
    if not word.endswith(SUFFIXES):
        try:
            return [json.loads(word)]
        except (ValueError, RecursionError):
            raise Error(f"the argument '{word}' is neither a .npy or .npz file nor a JSON number or list") from None
    try:
        with open(word, "rb") as file:
            loaded = np.load(file)
            return [loaded] if isinstance(loaded, np.ndarray) else list(loaded.values())
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        raise Error(f"{word} does not hold NumPy arrays of numbers") from None
