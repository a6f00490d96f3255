"""Interpreter settings for work on a whole module."""

from __future__ import annotations

import gc
import sys

# Enough Python frames for the deepest nesting that the reader allows.
_FRAMES = 6000


class BulkWork:
    """A context in which the cyclic collector is paused.

    It also raises the recursion limit for good, since a deeply nested module is still walked after it has been read.
    """

    def __enter__(self) -> None:
        self._collecting = gc.isenabled()
        gc.disable()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))

    def __exit__(self, *exception: object) -> None:
        if self._collecting:
            if gc.get_count()[0] > 50_000 and not gc.get_freeze_count():
                # This moves the new objects to the oldest generation at once, which saves two scans of them all.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
