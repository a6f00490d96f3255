"""Reading saved traces."""

from __future__ import annotations

import os

from rewrite_engine.diagnostics import Error, counted
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.trace.log import Log
from rewrite_engine.trace.records import read
from rewrite_engine.trace.replay import Replay
from rewrite_engine.trace.trace import Trace


def load_trace(path: str | os.PathLike[str], part: int | None = None) -> Trace:
    """Read a saved trace. A file from `--split-input-file` has several parts, which count from 1."""
    return choose_part(load_parts(path), part)


def choose_part(traces: list[Trace], part: int | None) -> Trace:
    if part is None and len(traces) > 1:
        raise Error(f"the trace has {len(traces)} parts, one for each part of the input; say which")
    if part is not None and not 1 <= part <= len(traces):
        raise Error(f"there is no part {part}: the trace has {counted(len(traces), 'part')}")
    return traces[(part or 1) - 1]


def load_parts(path: str | os.PathLike[str]) -> list[Trace]:
    """Every run is replayed at once, so that damage shows here and not at some later use."""
    name = os.fspath(path)
    with BulkWork():
        try:
            with open(name, encoding="utf-8-sig", errors="surrogateescape") as file:
                logs = [Log(records) for records in read(file, name)]
        except OSError as error:
            raise Error(f"cannot read {name}: {error.strerror}") from None
        for log in logs:
            try:
                log.rule_names()
                if log.ending and (log.records.input or log.records.firings):
                    log.replay = Replay(log.records)
            except (Error, Invalid, LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
                detail = error.message if isinstance(error, Error) else "its records do not fit together"
                raise Error(f"{name} is damaged: {detail}") from None
    return [Trace(log) for log in logs]
