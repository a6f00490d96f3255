"""Turns a difference into a counterexample that a person can read: simple inputs, and both programs as text."""

from __future__ import annotations

import numpy as np

from rewrite_engine.check.report import Counterexample
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.arguments import leaf_types
from rewrite_engine.interpreter.errors import RunError
from rewrite_engine.interpreter.run import Interpreter
from rewrite_engine.numerics.formats import Array
from rewrite_engine.text.printer import op_text
from rewrite_engine.validation.baseline import Difference
from rewrite_engine.validation.departures import Departure, interpreter_after
from rewrite_engine.validation.showing import MAX_SHOWN

# The most runs to spend on making inputs simpler.
SHRINKING_RUNS = 120


def counterexample(recording: Recording, firings: range, departure: Departure) -> Counterexample:
    """Shows the module before and after all of `firings`, since a state between them may not be valid."""
    baseline = departure.baseline
    difference = _simplified(recording, firings, departure)
    after = _text(interpreter_after(recording, firings.stop), departure)
    old = interpreter_after(recording, firings.start)
    arguments = old.function(baseline.entry).regions[0].blocks[0].arguments
    labels = [argument.label for argument in arguments for _ in leaf_types([argument.type])]
    return Counterexample(_text(old, departure), after, baseline.entry, labels, difference)


def _text(interpreter: Interpreter, departure: Departure) -> str:
    """The functions that may run, after the globals that they name."""
    module = interpreter.machine.module
    functions = [op for name, op in interpreter.functions.items() if name in departure.baseline.reached]
    symbols = interpreter.machine.symbols(module.op).items()
    data = [op for name, op in symbols if name in departure.baseline.reached and not op.regions]
    return "\n".join(op_text(op, module.registry).strip("\n") for op in (*data, *functions))


def _simplified(recording: Recording, firings: range, departure: Departure) -> Difference:
    """Set whole arguments, and then single elements, to 0 or 1 for as long as the results still differ."""
    baseline, best, runs = departure.baseline, departure.difference, SHRINKING_RUNS

    def differs(inputs: list[Array]) -> Difference | None:
        try:
            trial = baseline.trial(interpreter_after(recording, firings.start), inputs)
            found = baseline.difference(interpreter_after(recording, firings.stop), False, [trial])
        except RunError:
            return None
        return found and found[1]

    # Rounding is allowed for only on ordinary inputs.
    if baseline.licence:
        return best
    best = differs(best.inputs) or best
    if sum(array.size for array in best.inputs) > MAX_SHOWN:
        return best
    free = [number for number, parameter in enumerate(baseline.parameters) if parameter.value is None]
    places = [(number, ...) for number in free]
    places += [(n, index) for n in free if best.inputs[n].size > 1 for index in np.ndindex(best.inputs[n].shape)]  # type: ignore[misc]
    for number, index in places:
        for simple in (0, 1):
            array = best.inputs[number].copy()
            array[index] = simple
            if array.tobytes() == best.inputs[number].tobytes() or (runs := runs - 1) < 0:
                break
            if found := differs([*best.inputs[:number], array, *best.inputs[number + 1 :]]):
                best = found
                break
    return best
