"""Records what a function gives on made-up inputs, so that its rewritten form can be held to that."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from rewrite_engine.interpreter.errors import CheckFailed, LimitError, RunError, UndefinedBehavior, UnsupportedOp
from rewrite_engine.interpreter.lanes import is_lanewise
from rewrite_engine.interpreter.machine import ELEMENTS_PER_STEP, Limits
from rewrite_engine.interpreter.run import DEFAULT_LIMITS, Elements, Interpreter
from rewrite_engine.ir.ops import Op
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.numerics.calls import TooLarge, reserve
from rewrite_engine.numerics.formats import Array, Unsupported
from rewrite_engine.validation.comparing import Tolerance, largest_finite, mismatches, recast
from rewrite_engine.validation.inputs import Inputs, Parameter, Style, parameters_for
from rewrite_engine.validation.licence import EXACT, Licence
from rewrite_engine.validation.running import run
from rewrite_engine.validation.sizes import count_dynamic, fitting
from rewrite_engine.validation.standins import EFFECTS, Script, StandIn
from rewrite_engine.validation.survey import Survey, known_format

STYLES: tuple[Style, ...] = ("plain", "positive", "edges", "special", "any", "ties", "edges", "any")
# The size of dynamic dimensions and the rank of unranked types, run by run.
EXTENTS = ((3, 1), (2, 2), (4, 1), (1, 2), (3, 2), (0, 1), (6, 3), (8, 1), (2, 0), (5, 4))
# The elements in one batch, and the fewest rows that make one worth while.
BATCH_ELEMENTS = 1024
BATCH_ROWS = 48
# After `LEAST_RUNS` that were defined, runs stop once they have taken this many steps in all. Very costly
# functions get half as many.
STEPS = 30_000
LEAST_RUNS = 4
NEARBY_RUNS = 3


class Trial(NamedTuple):
    """A run of the old function. In a batch, each array has a row for each run, and `undefined` says which are."""

    inputs: list[Array]
    outputs: dict[str, Elements]
    steps: int
    script: Script
    undefined: Array | None = None
    nearby: Sequence[dict[str, Elements]] = ()

    @property
    def is_all_nan(self) -> bool:
        """Then it shows next to nothing."""
        arrays = [x.data for name, x in self.outputs.items() if x.data.size and name != EFFECTS]
        with np.errstate(invalid="ignore"):
            return bool(arrays) and all((x != x).all() for x in arrays)

    def thinned(self) -> Trial:
        """A batch, with about `BATCH_ROWS` of its rows."""
        assert self.undefined is not None
        rows = slice(None, None, max(len(self.undefined) // BATCH_ROWS, 1))
        outputs, *nearby = (_cut(each, rows) for each in (self.outputs, *self.nearby))
        inputs = [array[rows] for array in self.inputs]
        return self._replace(inputs=inputs, outputs=outputs, undefined=self.undefined[rows], nearby=nearby)


class Difference(NamedTuple):
    """One run whose outputs differ, in the one named `output` at `position`; or in which the new function fails."""

    inputs: list[Array]
    before: dict[str, Elements]
    after: dict[str, Elements] | RunError
    output: str = ""
    position: tuple[int, ...] | None = None


class Baseline:
    """Raises `RunError` if the function cannot be run, or is undefined on every input that was tried.

    `reached` names the function and then those that it may call. It runs up to `runs` times, or on `own_inputs`.
    Under a licence to round, it also finds how far rounding errors in the inputs move the results.
    """

    def __init__(
        self,
        interpreter: Interpreter,
        reached: Sequence[str],
        runs: int,
        licence: Licence = EXACT,
        parameters: Sequence[Parameter] | None = None,
        seed: int = 0,
        own_inputs: Sequence[Sequence[object]] = (),
        styles: tuple[Style, ...] = (),
        limits: Limits = DEFAULT_LIMITS,
        nearby_runs: int = NEARBY_RUNS,
    ) -> None:
        self.nearby_runs = nearby_runs
        self.reached = reached
        self.entry = entry = reached[0]
        self.licence = licence
        self.lenient = interpreter.machine.lenient
        self.generated = parameters is not None
        self.trials: list[Trial] = []
        function = interpreter.function(entry)
        try:
            self.survey = Survey(interpreter, self.reached)
            self.inputs = Inputs(seed, self.survey.constants, self.survey.largest, self.survey.floats)
            self.styles = styles or _styles(self.survey, licence)
            self.types, results = interpreter.argument_types(entry), interpreter.result_types(entry)
            self.formats = {f"result {index}": format_of(type) for index, type in enumerate(results)}
            self.formats |= {f"argument {index}": format_of(type) for index, type in enumerate(self.types)}
            self.parameters = parameters_for(self.types, *EXTENTS[0]) if parameters is None else parameters
            interpreter.machine.limits = Limits()
            for arguments in own_inputs:
                self.trials.append(self.trial(interpreter, interpreter.arrays(function, arguments)))
            if not own_inputs:
                self._record(interpreter, max(runs, len(self.styles)) if licence else runs, limits)
        except (Unsupported, TooLarge) as fault:
            raise UnsupportedOp(
                f"the arguments or results of @{entry}: {fault}", interpreter.machine.span(function)
            ) from None

    @property
    def is_telling(self) -> bool:
        """Whether some run gave a definite element. Otherwise nearly any replacement would pass."""
        return any(not output.poison.all() for trial in self.trials for output in trial.outputs.values())

    @property
    def stand_ins(self) -> dict[Op, str]:
        """The ops that could not be run, in the old function or a later one, and why."""
        return {op: reason for trial in self.trials for op, reason in trial.script.reasons.items()}

    def _record(self, interpreter: Interpreter, runs: int, limits: Limits) -> None:
        failure: RunError | None = None
        allowed, spent, endless = limits, 0, 0
        for parameters, style, rows in self._plan(interpreter, runs):
            for parameter in parameters:
                reserve(parameter.shape, Limits().elements)
            inputs = [self.inputs.draw(parameter, style, rows) for parameter in parameters]
            interpreter.machine.limits = allowed
            try:
                self.trials.append(self.trial(interpreter, inputs, rows is not None, style))
            except (UndefinedBehavior, CheckFailed, LimitError) as error:
                failure = failure or error
                endless += isinstance(error, LimitError)
                # A caller that sets limits has other programs to try.
                if endless > 1 and limits is not DEFAULT_LIMITS:
                    break
            except UnsupportedOp:
                # Only single runs have stand-ins.
                if rows is None or not self.lenient:
                    raise
            spent += allowed.steps - max(interpreter.machine.steps_left, 0)
            spent += sum(array.size for array in inputs) // ELEMENTS_PER_STEP
            if self.lenient and len(self.trials) == 1 and self._lower_integers():
                self.trials.clear()
            least = LEAST_RUNS if spent < 4 * STEPS else LEAST_RUNS // 2
            if len(self.trials) >= runs or (len(self.trials) >= least and spent > STEPS):
                break
            # A wild number that bounds a loop or sizes an array should not cost much more than a tame one did.
            if self.trials or isinstance(failure, LimitError):
                allowed = _limits_after(max([trial.steps for trial in self.trials], default=0))
        if failure and not self.trials:
            raise failure

    def _lower_integers(self) -> bool:
        """Whether to start again with the least integers, since an index past the end of a table often gives NaN."""
        has_integers = any(format_of(type).integral for type in self.types)
        again = has_integers and not self.inputs.low and self.trials[0].undefined is None and self.trials[0].is_all_nan
        self.inputs.low |= again
        return again

    def _plan(self, interpreter: Interpreter, runs: int) -> Iterator[tuple[Sequence[Parameter], Style, int | None]]:
        styles, first = self.styles, self.parameters
        shapes = {parameter.shape for parameter in first}
        size = max([math.prod(shape) for shape in shapes], default=0)
        if len(shapes) == 1 and size <= BATCH_ELEMENTS and self._is_lanewise(interpreter):
            rows = max(BATCH_ROWS, BATCH_ELEMENTS // max(size, 1)) * max(1, runs // 8) // 2 * 2
            for style in ("rows",) if styles is STYLES else styles:
                yield first, style, rows if styles is STYLES else BATCH_ROWS
            if self.trials and (self.generated or first == parameters_for(self.types, *EXTENTS[1])):
                return
        choices = [first] if self.generated else self._shapes(interpreter)
        for index, style in enumerate(islice(cycle(styles), 2 * runs + 8)):
            if index < runs or len(self.trials) < min(runs, LEAST_RUNS):
                yield choices[index % len(choices)], style, None
            if not self.types and not self.stand_ins:
                return

    def _is_lanewise(self, interpreter: Interpreter) -> bool:
        body = interpreter.function(self.entry).regions[0]
        return is_lanewise(interpreter.machine, body, len(self.parameters[0].shape))

    def _shapes(self, interpreter: Interpreter) -> list[Sequence[Parameter]]:
        """The shapes of the arguments, run by run. A lenient interpreter has the user's own module, worth a search."""
        equal: list[Sequence[Parameter]] = [parameters_for(self.types, *extents) for extents in EXTENTS]
        count = count_dynamic(self.types)
        if not count or not self.lenient:
            return equal

        def search(sizes: list[int], steps: int) -> list[Parameter] | None:
            interpreter.machine.stand_in = StandIn(self._script("plain"))
            return fitting(interpreter, self.entry, sizes, steps)

        # Sizes that differ wherever they may show more than equal ones, and equal ones are soonest found to fit.
        varied = search([2 + index % 5 for index in range(count)], STEPS // 4)
        plain = search([EXTENTS[0][0]] * count, 5 * STEPS) or varied or search([48] * count, 5 * STEPS)
        found: list[Sequence[Parameter]] = [each for each in (varied, plain) if each]
        return [*found[:-1], *equal] if plain == equal[0] else [*found, *found, *equal[1:]] if found else equal

    def _script(self, style: Style) -> Script:
        return Script(self.survey.kinds, self.survey.largest, style, len(self.trials))

    def trial(
        self, interpreter: Interpreter, inputs: list[Array], batched: bool = False, style: Style = "plain"
    ) -> Trial:
        """Run the old function."""
        script = self._script(style)
        outputs, undefined = run(interpreter, self.entry, inputs, batched, script)
        if undefined is not None and undefined.all():
            run(interpreter, self.entry, [array[0, ...] for array in inputs], False, script)
        steps = interpreter.machine.limits.steps - interpreter.machine.steps_left
        # A nudge is a few times this, and so about as large as one rounding to a coarser type that a rule brings in.
        epsilon, nearby = self.survey.epsilon and max(self.survey.epsilon, self.licence.epsilon / 4), []
        for _ in range(self.nearby_runs if self.licence and epsilon and not self.licence.bounds else 0):
            nudged = [self.inputs.nudged(*pair, epsilon) for pair in zip(inputs, self.parameters, strict=True)]
            nearby.append(run(interpreter, self.entry, nudged, batched, script).outputs)
        return Trial(inputs, outputs, steps, script, undefined, nearby)

    def difference(
        self, interpreter: Interpreter, licensed: bool = False, trials: Sequence[Trial] | None = None
    ) -> tuple[Trial, Difference] | None:
        """The first run in which the module, as it is now, departs. Raises `RunError` if it cannot be run."""
        licence = self.licence if licensed else EXACT
        epsilon = max(self.survey.epsilon, licence.epsilon)
        types = interpreter.argument_types(self.entry)
        for trial in self.trials if trials is None else trials:
            if self.generated and trial.undefined is not None and not self._is_lanewise(interpreter):
                # It now runs a row at a time, and there are many other programs to try.
                trial = trial.thinned()
            inputs = trial.inputs
            if types != self.types and len(types) == len(inputs):
                formats = [known_format(type) for type in types]
                inputs = [recast(x, format) if format else x for x, format in zip(inputs, formats, strict=True)]
            interpreter.machine.limits = Limits(steps=_limits_after(trial.steps).steps * 10)
            tolerance = Tolerance(licence, epsilon, self.survey.largest, self.survey.reordered)
            finite = _is_only_finite(trial.script.style, licence)
            tolerance = tolerance._replace(finite=finite, unsigned_zeros=self.survey.sparse)
            if found := self._compare(interpreter, trial, inputs, tolerance):
                self._refuse_extremes(licence, found)
                return trial, found
        return None

    def _refuse_extremes(self, licence: Licence, found: Difference) -> None:
        """Flags allow a change that overflows or cancels, so a generated program with such numbers shows nothing."""
        if self.generated and licence.flags and not licence.approximate and found.position is not None:
            fixed = [x for x, each in zip(found.inputs, self.parameters, strict=True) if each.value is not None]
            if self.survey.is_extreme(fixed):
                raise RunError("its flags let the rounding change, and its numbers are too large or small to compare")

    def _size(self, name: str) -> float:
        """The largest element that an output has had on ordinary inputs. A generated program may be all constants."""
        ordinary = [trial for trial in self.trials if trial.script.style != "large" and name in trial.outputs]
        return max([float(self.generated), *[largest_finite(trial.outputs[name].data) for trial in ordinary]])

    def _compare(self, new: Interpreter, trial: Trial, inputs: list[Array], tolerance: Tolerance) -> Difference | None:
        batched = trial.undefined is not None
        try:
            outputs, undefined = run(new, self.entry, inputs, batched, trial.script)
        except (UndefinedBehavior, CheckFailed, LimitError) as error:
            return _row(Difference(trial.inputs, trial.outputs, error), 0 if batched else None)
        defined = ~trial.undefined if trial.undefined is not None else np.ones((), bool)
        if undefined is not None and (undefined & defined).any():
            row = int(np.argmax(undefined & defined))
            single = _row(Difference(trial.inputs, trial.outputs, {}), row)
            alone = Trial(single.inputs, single.before, trial.steps, trial.script)
            return self._compare(new, alone, [array[row, ...] for array in inputs], tolerance)
        for name, old in trial.outputs.items():
            found = Difference(trial.inputs, trial.outputs, outputs, name)
            if name not in outputs or outputs[name].data.shape != old.data.shape:
                return _row(found, int(np.argmax(defined)) if batched else None)
            nearby = [x[name].data for x in trial.nearby if name in x and x[name].data.shape == old.data.shape]
            size = self._size(name) if tolerance.licence.stated else 0
            format = self.formats.get(name) or trial.script.formats[name]
            wrong = mismatches(old, outputs[name], format, tolerance._replace(size=size), nearby)
            wrong = wrong & defined.reshape(defined.shape + (1,) * (wrong.ndim - defined.ndim))
            if wrong.any():
                index = tuple(map(int, np.unravel_index(np.argmax(wrong), wrong.shape)))
                return _row(found._replace(position=index[batched:]), index[0] if batched else None)
        return None


def _styles(survey: Survey, licence: Licence) -> tuple[Style, ...]:
    if not survey.epsilon or not (licence or survey.reordered):
        return STYLES
    if licence.approximate or licence.bounds:
        return "plain", "positive", "large", "whole", "indices"
    if "reassoc" in licence.flags:
        # Regrouping may overflow, or meet infinities in another order.
        return "plain", "positive", "whole", "indices"
    ordinary: tuple[Style, ...] = ("plain", "positive", "whole", "indices", "special")
    return (*ordinary, "large") if licence else ordinary


def _is_only_finite(style: Style, licence: Licence) -> bool:
    """Large numbers and exact zeros are where an approximation strays, so there results need only stay finite."""
    return bool(licence) and (style == "large" or (style == "whole" and bool(licence.approximate or licence.bounds)))


def _limits_after(steps: int) -> Limits:
    return Limits(steps=10 * steps + 5_000)


def _cut(outputs: dict[str, Elements], rows: int | slice) -> dict[str, Elements]:
    return {name: Elements(data[rows, ...], marks[rows, ...]) for name, (data, marks) in outputs.items()}


def _row(found: Difference, row: int | None) -> Difference:
    if row is None:
        return found
    after = found.after if isinstance(found.after, RunError) else _cut(found.after, row)
    inputs = [array[row, ...] for array in found.inputs]
    return found._replace(inputs=inputs, before=_cut(found.before, row), after=after)
