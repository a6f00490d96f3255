"""Interpreter settings for work on a whole module.

The promise: once the last such work has ended, in any thread, the recursion limit and the collector are as they were.
"""

from __future__ import annotations

import gc
import os
import sys
from _thread import RLock
from contextlib import suppress
from weakref import WeakSet

# Enough Python frames for the deepest nesting that the reader allows.
FRAMES = 5000
_HIGHEST_LIMIT = 2**31 - 1
_MANY_OBJECTS = 50_000
# Python 3.12 itself freezes a few hundred objects. A program that calls `gc.freeze` freezes many thousands.
_FROZEN_BY_PYTHON = 1000


class _Shared:
    """What the threads of this process have borrowed."""

    def __init__(self) -> None:
        self.found_limit = self.raised_limit = 0
        # Objects made while the collector was paused, and how many of them call for a full collection.
        self.unseen, self.due = 0, 4 * _MANY_OBJECTS
        self.forget_threads()

    def forget_threads(self) -> None:
        self.lock = RLock()
        # Weak, since Ctrl-C can come between a context's end and its `__exit__`.
        self.rooms: WeakSet[StackRoom] = WeakSet()


_SHARED = _Shared()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_SHARED.forget_threads)


class StackRoom:
    """A context with room for `frames` more calls than the program's own recursion limit allows.

    The limit is lowered only when no thread is in such a context, since Python 3.11 aborts in a thread that is past it.
    """

    def __init__(self, frames: int = FRAMES) -> None:
        self._frames = frames

    def __enter__(self) -> None:
        with _SHARED.lock:
            limit = sys.getrecursionlimit()
            if limit != _SHARED.raised_limit:
                _SHARED.found_limit = limit
            _SHARED.raised_limit = min(max(limit, _SHARED.found_limit + self._frames), _HIGHEST_LIMIT)
            sys.setrecursionlimit(_SHARED.raised_limit)
            _SHARED.rooms.add(self)

    def __exit__(self, *exception: object) -> None:
        with _SHARED.lock:
            _SHARED.rooms.discard(self)
            if not _SHARED.rooms and sys.getrecursionlimit() == _SHARED.raised_limit:
                # A caller may itself be too deep by now. The next context to end then lowers the limit.
                with suppress(RecursionError):
                    sys.setrecursionlimit(_SHARED.found_limit)
                    _SHARED.raised_limit = 0


class BulkWork(StackRoom):
    """A context with room for a deeply nested module, in which the cyclic collector is paused.

    Whoever paused the collector resumes it, without waiting for other threads, so busy threads cannot starve it.
    """

    def __enter__(self) -> None:
        super().__enter__()
        self._paused = gc.isenabled()
        if self._paused:
            gc.disable()

    def __exit__(self, *exception: object) -> None:
        try:
            if self._paused:
                made = gc.get_count()[0]
                _SHARED.unseen += made
                if made > _MANY_OBJECTS and gc.get_freeze_count() < _FROZEN_BY_PYTHON:
                    # This moves the new objects to the oldest generation at once, which saves two scans of them all.
                    gc.freeze()
                    gc.unfreeze()
        finally:
            if self._paused:
                gc.enable()
            super().__exit__()


def collect_if_due() -> None:
    """Make up for the pauses, in which the collector does not count towards its next full collection.

    Without this, a loop over large files would keep a hundred dropped modules. The total cost is linear.
    """
    if _SHARED.unseen > _SHARED.due and gc.isenabled() and gc.get_threshold()[0]:
        _SHARED.unseen = 0
        gc.collect()
        _SHARED.due = max(4 * _MANY_OBJECTS, len(gc.get_objects()) // 2)
