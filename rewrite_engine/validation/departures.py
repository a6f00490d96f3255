"""Compares a module before and after some firings, and finds the first that made a difference.

The journal moves the module between its states, so nothing is copied. These functions leave it at any of them.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.errors import RunError
from rewrite_engine.interpreter.run import Interpreter, is_private
from rewrite_engine.ir.ops import Op
from rewrite_engine.validation.baseline import STEPS, Baseline, Difference, Trial
from rewrite_engine.validation.changes import seek_firing
from rewrite_engine.validation.entries import entries_reaching, holder
from rewrite_engine.validation.licence import Licence, inexact, licence_for
from rewrite_engine.validation.terms import Validation


class Departure(NamedTuple):
    """The firing that first changed what the baseline's function gives."""

    firing: int
    baseline: Baseline
    difference: Difference


def interpreter_after(recording: Recording, count: int, lenient: bool = False) -> Interpreter:
    seek_firing(recording, count)
    return Interpreter(recording.module, lenient=lenient)


def baselines_for(
    recording: Recording, firings: range, runs: int, seed: int = 0, terms: Validation | None = None
) -> list[Baseline]:
    """Runs the functions that the firings can affect. Raises `RunError` if one cannot be run.

    On a user's `terms`, ops that cannot be run get stand-ins.
    """
    if not firings:
        return []
    changed: dict[Op, None] = {}
    for index in firings:
        # A rule may move a region to another op, so ask where each root was at the time.
        seek_firing(recording, index)
        changed[holder(recording.firings[index].root)] = None
    lenient, terms = terms is not None, terms or Validation()
    remaining = interpreter_after(recording, firings.stop, lenient).functions
    licence = Licence(bounds=terms.bounds) if terms.bounds else licence_for(recording, firings)
    old = interpreter_after(recording, firings.start, lenient)
    chosen = old.function(terms.entry) if terms.inputs or terms.entry else None
    entries = entries_reaching(old, [op for op in changed if op.live], terms.entry and terms.entry.removeprefix("@"))
    return [
        Baseline(old, names, runs, licence, None, seed, terms.inputs if old.functions[names[0]] is chosen else ())
        for names in entries
        if names[0] in remaining or not is_private(old.functions[names[0]])
    ]


def departure_from(recording: Recording, firings: range, baselines: Sequence[Baseline]) -> Departure | None:
    """The first of these firings after which a function no longer does what its baseline recorded."""
    if not baselines:
        return None
    licence = baselines[0].licence
    loose = firings if licence.bounds else inexact(recording, firings) if licence else ()
    start = min(loose, default=firings.stop)
    new = interpreter_after(recording, firings.stop, baselines[0].lenient)
    differences = [(baseline, baseline.difference(new, bool(loose))) for baseline in baselines]
    first = None
    for baseline, found in differences:
        if found:
            earlier = firings if first is None else range(firings.start, first.firing)
            first = _bisect(recording, earlier, start, baseline, *found, known=first is None) or first
    return first


def _bisect(
    recording: Recording, firings: range, loose: int, baseline: Baseline, trial: Trial, last: Difference, known: bool
) -> Departure | None:
    """`known` says that `last` is the difference after all of `firings`. The licence holds from firing `loose` on.

    Wrong firings may hide each other, so as far as runs are cheap this also looks at every one before its answer.
    """
    seen: dict[int, Difference | None] = {firings[-1]: last} if known else {}

    def departed(index: int) -> bool:
        # Half-way through a conversion the module may not run. Such a state counts as the next one that does.
        for later in range(index, firings.stop):
            try:
                if later not in seen:
                    new = interpreter_after(recording, later + 1, baseline.lenient)
                    found = baseline.difference(new, later >= loose, [trial])
                    seen[later] = found and found[1]
            except RunError:
                continue
            seen.update(dict.fromkeys(range(index, later), seen[later]))
            break
        return seen.get(index) is not None

    if not firings or not departed(firings[-1]):
        return None
    index = firings[bisect_left(firings, True, key=departed)]
    index = next(filter(departed, range(firings.start, index)[: STEPS // max(trial.steps, 100)]), index)
    return Departure(index, baseline, seen[index] or last)
