"""The firings of a run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rewrite_engine.drivers.recording import Recording


class Firing(NamedTuple):
    rule: str


class Trace:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording

    def __len__(self) -> int:
        return len(self.recording.firings)

    def __iter__(self) -> Iterator[Firing]:
        return (Firing(rule.name) for rule, *_ in self.recording.firings)
