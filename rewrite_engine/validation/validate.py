"""Fails a run of rules that has changed what its module computes."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from rewrite_engine.diagnostics import Diagnostic, Error, note
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.errors import RunError, UnsupportedOp
from rewrite_engine.text.printer import op_text
from rewrite_engine.validation.baseline import Baseline
from rewrite_engine.validation.changes import change_of, matched_by, seek_firing
from rewrite_engine.validation.departures import Departure, baselines_for, departure_from, interpreter_after
from rewrite_engine.validation.licence import inexact
from rewrite_engine.validation.losses import losses
from rewrite_engine.validation.showing import array_text, summary
from rewrite_engine.validation.terms import Validation, ValidationWarning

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


def validate_run(recording: Recording, terms: Validation) -> None:
    """On any exception, undo the run."""
    try:
        try:
            doubts = recording.journal.revisit(lambda: _compare(recording, terms))
        except RunError as error:
            first, *more = error.diagnostics
            raise ValidationError(f"cannot validate: {first.message}", first.span, more) from None
        for doubt in doubts:
            warnings.warn(ValidationWarning(doubt), stacklevel=3)
    except BaseException:
        recording.outcome = "error"
        recording.journal.seek(0)
        raise


def _compare(recording: Recording, terms: Validation) -> list[Diagnostic]:
    """Raises if the results differ, and otherwise gives the warnings."""
    if terms.inputs or terms.entry:
        # They must fit even if no rule has fired.
        old = interpreter_after(recording, 0, lenient=True)
        function = old.function(terms.entry)
        terms = terms._replace(inputs=[old.arrays(function, arguments) for arguments in terms.inputs])
    firings = range(len(recording.firings))
    baselines = baselines_for(recording, firings, RUNS, terms=terms)
    found = departure_from(recording, firings, baselines)
    if found := (not terms.bounds and _in_exact_stretches(recording, terms, found)) or found:
        raise _obstacle(recording, found) or _explained(recording, found)
    doubts = [doubt for baseline in baselines for doubt in _doubts(recording, baseline)]
    span = recording.module.span
    return doubts + [Diagnostic(message, span(fired.root), "warning") for fired, message in losses(recording)]


def _in_exact_stretches(recording: Recording, terms: Validation, found: Departure | None) -> Departure | None:
    """The tolerance for approximate rules would hide a small fault of another, so exact stretches are compared too."""
    loose = sorted(inexact(recording, range(len(recording.firings))))
    end = found.firing if found else len(recording.firings)
    stretches = [range(start + 1, min(stop, end)) for start, stop in pairwise([-1, *loose, end])] if loose else []
    for firings in sorted(sorted(stretches, key=len)[-EXACT_STRETCHES:], key=lambda stretch: stretch.start):
        # Half-way through a conversion the module may not run, but the whole has been compared already.
        with suppress(RunError):
            earlier = departure_from(recording, firings, baselines_for(recording, firings, RUNS, terms=terms))
            if earlier and not _obstacle(recording, earlier):
                return earlier
    return None


def _doubts(recording: Recording, baseline: Baseline) -> Iterator[Diagnostic]:
    """Why a function's agreement shows less than it might."""
    for op, reason in list(baseline.stand_ins.items())[:1]:
        message = f"@{baseline.entry} cannot run whole, so it was compared in parts: {reason}"
        yield Diagnostic(message, recording.module.span(op), "warning")
    if all(trial.is_all_nan for trial in baseline.trials):
        yield Diagnostic(f"@{baseline.entry} gave only NaN, before and after; give it other inputs", None, "warning")


def _obstacle(recording: Recording, departure: Departure) -> RunError | None:
    """A rule that rewrites an op which cannot be run may well be right."""
    unknown, index = departure.baseline.stand_ins, departure.firing
    for form in (*matched_by(recording, index), *change_of(recording, index).built):
        if form.op in unknown:
            rule = recording.firings[index].rule
            at_fault = note(f"rule '{rule.name}' rewrites it (firing {index + 1:,})", rule.span)
            return UnsupportedOp(unknown[form.op], recording.module.span(form.op), [at_fault])
    return None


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
