"""Runs a module's functions on NumPy arrays.

`run` is for users: it gives arrays, or raises. `Interpreter` is for tools that compare programs: it says which
elements are poison, lets them watch every op, and takes batches of inputs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rewrite_engine.diagnostics import counted, listed, note, suggestion
from rewrite_engine.interpreter.arguments import Mismatch, converted, held_as, leaf_types, nested
from rewrite_engine.interpreter.buffers import MemRef, allocate
from rewrite_engine.interpreter.errors import ArgumentError, LimitError, PoisonError, RunError, UndefinedBehavior
from rewrite_engine.interpreter.lanes import is_lanewise, yielded
from rewrite_engine.interpreter.machine import FAULTS, Frame, Limits, Machine, Values
from rewrite_engine.ir.attributes import StringAttr
from rewrite_engine.ir.bulk import FRAMES, BulkWork, StackRoom
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.types import MemRefType, Type
from rewrite_engine.numerics.arrays import declared_shape
from rewrite_engine.numerics.calls import Undefined
from rewrite_engine.numerics.formats import Array, Unsupported
from rewrite_engine.numerics.marks import FIRST_CAUSE, FREE_SIGN, MARK, split

if TYPE_CHECKING:
    from rewrite_engine.text.module import Module

# Python frames that one call may take, with a few regions open around it.
FRAMES_PER_CALL = 24
DEFAULT_LIMITS = Limits()


class Elements(NamedTuple):
    """An array, with the mark of each element. Do not write to either."""

    data: Array
    marks: Array

    @property
    def poison(self) -> Array:
        """Where `data` means nothing, and any value may take its place."""
        return self.marks >= FIRST_CAUSE

    @property
    def free_sign(self) -> Array:
        """Where the value depends on the sign of a zero that `nsz`, `maxnumf` or `minnumf` has left open."""
        return self.marks == FREE_SIGN


class Outcome(NamedTuple):
    """A function's results, and the final contents of its memref arguments by position, unless it freed them."""

    results: list[Elements]
    memory: dict[int, Elements]
    written: list[int]


class Batch(NamedTuple):
    """The results and then the memref arguments of many runs, stacked. They mean nothing where a run is `undefined`."""

    results: list[Elements]
    undefined: Array


def run(module: Module, entry: str | None = None, *arguments: object, limits: Limits = DEFAULT_LIMITS) -> list[Array]:
    """The results of a function. What it writes to a memref argument is copied to the caller's array."""
    results, written = Interpreter(module, limits).run(entry, arguments)
    for index, array in written.items():
        given = arguments[index]
        if isinstance(given, np.ndarray) and given.flags.writeable:
            given[...] = array
    return results


def _name(function: Op) -> str:
    return str(function.attrs.all["sym_name"].plain())


def is_private(function: Op) -> bool:
    return function.attrs.all.get("sym_visibility") is StringAttr("private")


class Interpreter:
    """Runs the functions of one module, any number of times. Make a new one after the module changes.

    One that is `lenient` takes the functions of any dialect and arguments of any type. It gives each op that it cannot
    run to its machine's `stand_in`.
    """

    def __init__(self, module: Module, limits: Limits = DEFAULT_LIMITS, lenient: bool = False) -> None:
        self.machine = Machine(module, limits, lenient)
        self.functions: dict[str, Op] = {}
        tables = [module.op]
        for table in tables:
            tables += [op for op in table.children() if op.name == "builtin.module"]
            for name, op in self.machine.symbols(table).items():
                like_one = lenient and "function_type" in op.attrs.all and op.regions
                if (like_one or module.registry.meaning(op.name) == "func.func") and op.regions[0].blocks:
                    self.functions.setdefault(name, op)
                elif lenient and op.name != "builtin.module":
                    tables.append(op)

    def function(self, entry: str | None) -> Op:
        """The function of this name. With none: `main`, or else the only function, or the only public one."""
        if entry is None:
            public = [name for name, op in self.functions.items() if not is_private(op)]
            entry = next((names[0] for names in (list(self.functions), public) if len(names) == 1), "main")
            entry = "main" if "main" in self.functions else entry
        if not isinstance(entry, str):
            raise ArgumentError(f"the entry must be a function's name, not {type(entry).__name__}")
        name = entry.removeprefix("@")
        if name not in self.functions:
            known = [f"@{other}" for other in self.functions]
            hint = f"; it has {listed(known)}" if 0 < len(known) <= 8 else suggestion(f"@{name}", known)
            raise ArgumentError(f"{self.machine.module.source.name} has no function @{name} with a body{hint}")
        return self.functions[name]

    def argument_types(self, entry: str | None) -> list[Type]:
        """One type for each array that the function takes: tuples are flattened and tokens left out."""
        return self._leaves(self.function(entry).regions[0].blocks[0].arguments)

    def result_types(self, entry: str | None) -> list[Type]:
        return self._leaves(yielded(self.function(entry).regions[0]))

    def _leaves(self, values: Sequence[Value]) -> list[Type]:
        types = leaf_types(value.type for value in values)
        return list(map(held_as, types)) if self.machine.lenient else types

    def run(self, entry: str | None, arguments: Sequence[object]) -> tuple[list[Array], dict[int, Array]]:
        """The results, and the memref arguments that were written, by position. Poison in either is an error."""
        with BulkWork():
            function, (results, memory, written) = self.function(entry), self.evaluate(entry, arguments)
        outputs = {f"result {index}": result for index, result in enumerate(results)}
        for what, elements in (outputs | {f"argument {index}": memory[index] for index in written}).items():
            cause = self.machine.blame(elements.marks)
            if cause:
                raise PoisonError(
                    *cause, [note(f"it reaches {what} of @{_name(function)}", self.machine.span(function))]
                )
        return [np.array(result.data, order="C") for result in results], {i: memory[i].data for i in written}

    def evaluate(
        self,
        entry: str | None,
        arguments: Sequence[object],
        observe: Callable[[Op, list[Elements]], object] | None = None,
    ) -> Outcome:
        """Run once, leaving `arguments` as they are.

        `observe` is called with each op and its results, after each time it runs. It does not see terminators, or the
        ops of regions that run on whole arrays.
        """
        function, machine = self.function(entry), self.machine
        machine.reset(observe and (lambda op, values: observe(op, _observed(values))))
        with self._running(function):
            leaves, views = self.arrays(function, arguments), dict[tuple[int, Type], MemRef]()
            for index, type in enumerate(self.argument_types(entry)):
                if isinstance(type, MemRefType):
                    # One array given twice is one piece of memory.
                    key = (id(arguments[index]) if isinstance(arguments[index], np.ndarray) else index, type)
                    leaves[index] = views[key] = views.get(key) or allocate(machine, type, leaves[index])
            types = [argument.type for argument in function.regions[0].blocks[0].arguments]
            results = Frame(machine).run(function.regions[0], nested(types, iter(leaves)))
            live = {i: x for i, x in enumerate(leaves) if isinstance(x, MemRef) and not x.allocation.freed}
            written = [index for index, view in live.items() if view.allocation.written]
            return Outcome(flattened(results), {index: _elements(view) for index, view in live.items()}, written)

    def evaluate_batch(self, entry: str | None, arguments: Sequence[object]) -> Batch:
        """Run once for each row of `arguments`. Elementwise code without branches takes all rows at once."""
        function = self.function(entry)
        with self._running(function):
            arrays = self.arrays(function, arguments, batched=True)
            counts = {len(array) for array in arrays} or {1}
            if len(counts) > 1:
                raise ArgumentError("the arguments of a batch must have the same number of rows")
            count = counts.pop()
            found = self._all_rows(function, arrays, count)
        return found or self._each_row(entry, arrays, count)

    def _all_rows(self, function: Op, arrays: list[Array], count: int) -> Batch | None:
        machine, body = self.machine, function.regions[0]
        if len({array.shape for array in arrays}) != 1 or not is_lanewise(machine, body, arrays[0].ndim - 1):
            return None
        machine.reset()
        faults = machine.undefined = []
        try:
            values = Frame(machine, in_lanes=True).run(body, arrays)
        except RunError:
            return None
        undefined = np.zeros(count, bool)
        for where in faults:
            undefined |= where.any(tuple(range(1, where.ndim))) if where.ndim == arrays[0].ndim else where.any()
        ranks = [len(declared_shape(type) or ()) for type in self.result_types(_name(function))]
        stacked = [
            np.broadcast_to(x, (count, *x.shape[x.ndim - rank :])) for x, rank in zip(values, ranks, strict=True)
        ]
        return Batch(flattened(stacked), undefined)

    def _each_row(self, entry: str | None, arrays: list[Array], count: int) -> Batch:
        rows: dict[int, list[Elements]] = {}
        for row in range(count):
            try:
                results, memory, _ = self.evaluate(entry, [array[row, ...] for array in arrays])
            except UndefinedBehavior:
                continue
            rows[row] = [*results, *memory.values()]
        if len({tuple(found.data.shape for found in results) for results in rows.values()}) > 1:
            raise ArgumentError("the rows of a batch must give results of the same shapes")
        filler = next(iter(rows.values()), [])
        columns = zip(*[rows.get(row, filler) for row in range(count)], strict=True)
        stacked = [Elements(*map(np.stack, zip(*column, strict=True))) for column in columns]
        return Batch(stacked, np.array([row not in rows for row in range(count)], bool))

    def arrays(self, function: Op, arguments: Sequence[object], batched: bool = False) -> list[Array]:
        """The arguments as the function takes them. Raises `ArgumentError` if they do not fit."""
        name, span = _name(function), self.machine.span(function)
        types = self.argument_types(name)
        if len(arguments) != len(types):
            raise ArgumentError(f"@{name} takes {counted(len(types), 'argument')}, not {len(arguments)}", span)
        arrays = []
        for index, (argument, type) in enumerate(zip(arguments, types, strict=True)):
            try:
                arrays.append(converted(argument, type, batched))
            except Mismatch as mismatch:
                raise ArgumentError(f"argument {index} of @{name} must be {type}, but it {mismatch}", span) from None
        return arrays

    @contextmanager
    def _running(self, function: Op) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"), StackRoom(FRAMES + FRAMES_PER_CALL * self.machine.limits.calls):
                yield
        except FAULTS as fault:
            raise self.machine.located(function, fault) from None
        except RecursionError:
            raise LimitError("regions are nested too deeply to run", self.machine.span(function)) from None


def _elements(value: object) -> Elements:
    if isinstance(value, str):
        raise Unsupported("a function is not an array")
    data, marks = split(np.asarray(value.read() if isinstance(value, MemRef) else value))
    return Elements(data, np.broadcast_to(MARK.type(0), data.shape) if marks is None else marks)


def flattened(values: Values) -> list[Elements]:
    return [leaf for value in values for leaf in (flattened(value) if type(value) is tuple else [_elements(value)])]


def _observed(values: Values) -> list[Elements]:
    """A view that reaches out of bounds is no fault until it is read, so an observer sees no results for it."""
    try:
        return flattened(values)
    except (Undefined, Unsupported):
        return []
