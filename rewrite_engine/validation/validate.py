"""Fails a run of rules that has changed what its module computes."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from rewrite_engine.diagnostics import Diagnostic, Error, note
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.errors import RunError
from rewrite_engine.text.printer import op_text
from rewrite_engine.validation.changes import seek_firing
from rewrite_engine.validation.departures import Departure, first_departure
from rewrite_engine.validation.licence import may_round
from rewrite_engine.validation.showing import array_text, summary

RUNS = 32
EXACT_STRETCHES = 6
MAX_SHOWN_INPUTS = 8


class ValidationError(Error):
    """The rewritten module gives other results, or cannot be run to find out.

    For a difference, `firing` is the index in the trace of the first firing that made it, and `rule` that rule's name.
    `entry` is the function that was run and `inputs` its arguments.
    """

    rule: str | None = None
    firing: int | None = None
    entry: str | None = None
    inputs: Sequence[object] = ()


def validate_run(recording: Recording) -> None:
    """On any exception, undo the run."""
    try:
        try:
            found = recording.journal.revisit(lambda: _first_departure(recording))
        except RunError as error:
            first, *more = error.diagnostics
            raise ValidationError(f"cannot validate: {first.message}", first.span, more) from None
        if found:
            raise _explained(recording, found)
    except BaseException:
        recording.outcome = "error"
        recording.journal.seek(0)
        raise


def _first_departure(recording: Recording) -> Departure | None:
    """The tolerance for approximate rules would hide a small fault of another, so exact stretches are compared too."""
    found = first_departure(recording, range(len(recording.firings)), RUNS)
    inexact = [index for index in range(len(recording.firings)) if may_round(recording, index)]
    end = found.firing if found else len(recording.firings)
    stretches = [range(start + 1, min(stop, end)) for start, stop in pairwise([-1, *inexact, end])] if inexact else []
    for firings in sorted(sorted(stretches, key=len)[-EXACT_STRETCHES:], key=lambda stretch: stretch.start):
        # Half-way through a conversion the module may not run, but the whole has been compared already.
        with suppress(RunError):
            if earlier := first_departure(recording, firings, RUNS):
                return earlier
    return found


def _explained(recording: Recording, departure: Departure) -> ValidationError:
    index, entry, difference = departure.firing, departure.baseline.entry, departure.difference
    module, rule, root = recording.module, recording.firings[index].rule, recording.firings[index].root
    seek_firing(recording, index)
    notes: list[Diagnostic] = [note(summary(difference))]
    if 0 < len(difference.inputs) <= MAX_SHOWN_INPUTS:
        notes.append(note(f"the arguments were {', '.join(map(array_text, difference.inputs))}"))
    notes.append(note(f"the op was then: {op_text(root, module.registry).splitlines()[0].strip()[:200]}"))
    notes += [note(f"rule '{rule.name}' is here", rule.span)] if rule.span else []
    message = f"rule '{rule.name}' changed what @{entry} computes, at this {root.name} (firing {index + 1:,})"
    error = ValidationError(message, module.span(root), notes)
    error.rule, error.firing, error.entry, error.inputs = rule.name, index, entry, difference.inputs
    return error
