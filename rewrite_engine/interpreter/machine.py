"""Runs blocks of ops.

A value is an array, a `MemRef`, or a Python tuple of values; a token is the empty tuple. Each block is planned once,
so that running an op is one call. An op with a kernel needs nothing else. Ops with regions, successors or memory have
a handler in the `handlers.py` of their dialect.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsInt, TypeAlias

import numpy as np

from rewrite_engine.diagnostics import Diagnostic, Span, note
from rewrite_engine.interpreter.errors import LimitError, RunError, UndefinedBehavior, UnsupportedOp
from rewrite_engine.ir.attributes import Attribute
from rewrite_engine.ir.definitions import Attrs as Attrs
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.dense import ResourceAttr
from rewrite_engine.ir.ops import Argument, Block, Op, Region, Value
from rewrite_engine.ir.types import Type
from rewrite_engine.ir.verifier import fits
from rewrite_engine.numerics.applying import apply, check_shapes
from rewrite_engine.numerics.arrays import declared_shape, to_array
from rewrite_engine.numerics.calls import Call, Hazard, Kernel, TooLarge, Undefined, find_kernel, reserve
from rewrite_engine.numerics.floats import with_nans
from rewrite_engine.numerics.formats import Array, Shape, Unsupported
from rewrite_engine.numerics.marks import FIRST_CAUSE, FREE_SIGN, split

if TYPE_CHECKING:
    from rewrite_engine.text.module import Module

Values: TypeAlias = Sequence[Any]
# From the frame, the op, its attributes and its operands to its results; for a branch, to a block and its arguments.
Handler: TypeAlias = "Callable[[Frame, Op, Attrs, Values], Values]"

# An op costs one step, and another for each time it makes this many elements.
ELEMENTS_PER_STEP = 2048
# Levels of `means` inside `means`.
MAX_MEANINGS = 100


class Limits(NamedTuple):
    """What one run may use: steps in all, elements in one array, and calls in progress."""

    steps: int = 3_000_000
    elements: int = 2**27
    calls: int = 1000


class Step(NamedTuple):
    op: Op
    run: Callable[[Frame, Values], Values]
    operands: Sequence[Value]
    results: Sequence[Value]
    # The values that nothing uses after this op.
    finished: Sequence[Value]


class Plan(NamedTuple):
    steps: list[Step]
    terminator: Op
    cost: int


class Machine:
    """What is known about a module's blocks, and the state of the current run. The module must not change."""

    def __init__(self, module: Module, limits: Limits, lenient: bool = False) -> None:
        self.module = module
        self.lenient = lenient
        # For a lenient machine: gives the results of an op that cannot be run, or raises the fault that it is passed.
        self.stand_in: Callable[[Frame, Op, Values, Unsupported], Values] | None = None
        self.limits = limits
        self.causes: list[tuple[Op, str]] = []
        self.lanewise: dict[tuple[Region, int], bool] = {}
        self._marks: dict[tuple[Op, str], int] = {}
        self._plans: dict[Block, Plan] = {}
        self._symbols: dict[Op, dict[str, Op]] = {}
        # The form to give every NaN that an op computes. With None, it has the bits that the processor gives it.
        self.nan_form: str | None = None
        # Whether any result so far has depended on the bits of a NaN.
        self.read_nan_bits = False
        self.reset()

    def reset(self, observer: Callable[[Op, Values], object] | None = None) -> None:
        self.observer = observer
        self.steps_left = self.limits.steps
        self.depth = self._meanings = 0
        self.globals: dict[Op, Any] = {}
        # When a list, it collects the lanes with undefined behaviour, which then does not stop the run.
        self.undefined: list[Array] | None = None

    def span(self, op: Op) -> Span:
        return self.module.span(op)

    def attrs(self, op: Op) -> Attrs:
        definition = self.module.registry.get(op.name)
        if definition is None:
            raise Unsupported("the interpreter does not know it")
        return definition.plain(op.attrs)

    def handler(self, op: Op) -> Handler | None:
        handler: Handler | None = self.module.registry.provided(op.name, "handlers")
        return handler

    def symbols(self, table: Op) -> dict[str, Op]:
        if table not in self._symbols:
            named = [(op.attrs.all.get("sym_name"), op) for op in table.children()]
            self._symbols[table] = {name.plain(): op for name, op in named if name is not None}
        return self._symbols[table]

    def symbol(self, user: Op, name: str) -> Op:
        """The op that a symbol names, in the nearest table around `user` that has it."""
        table = user.parent
        while table is not None:
            found: Op | None = table
            for part in name.split("::") if name not in self.symbols(table) else [name]:
                found = found and self.symbols(found).get(part)
            if found:
                return found
            table = table.parent
        raise Unsupported(f"@{name} is not defined")

    def constant(self, attribute: Attribute) -> Array:
        self.reserve(getattr(getattr(attribute, "type", None), "shape", None) or ())
        if not isinstance(attribute, ResourceAttr):
            return to_array(attribute)
        resolved = attribute.resolved(self.module.resources)
        if resolved is None:
            raise Unsupported(f"the resource '{attribute.key}' has no data")
        return to_array(resolved)

    def reserve(self, shape: Sequence[SupportsInt]) -> Shape:
        return reserve(shape, self.limits.elements)

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLarge(f"the run is past the limit of {self.limits.steps:,} steps")

    def spend_on(self, elements: int) -> None:
        self.spend(elements // ELEMENTS_PER_STEP)

    def foresee(self, steps: int) -> None:
        """Refuse at once a loop that is sure to pass the limit."""
        if steps > self.steps_left:
            self.spend(steps)

    def poison(self, op: Op, reason: str) -> int:
        """The mark of elements that `op` makes poison."""
        if (op, reason) not in self._marks:
            self._marks[op, reason] = FIRST_CAUSE + len(self.causes)
            self.causes.append((op, reason))
        return self._marks[op, reason]

    def computed(self, x: Array) -> Array:
        """The result of arithmetic, whose NaNs may have any bits."""
        return x if self.nan_form is None else with_nans(x, self.nan_form)

    def blame(self, marks: Array) -> tuple[str, Span] | None:
        """Why the first poison element among these is so, and where that happened."""
        poisoned = np.asarray(marks)[marks >= FIRST_CAUSE]
        if not poisoned.size:
            return None
        op, reason = self.causes[poisoned[0] - FIRST_CAUSE]
        return f"'{op.name}' gives poison: {reason}", self.span(op)

    def _judge(self, op: Op, hazard: Hazard) -> int:
        if hazard.kind == "undefined":
            if self.undefined is None:
                raise Undefined(hazard.reason)
            self.undefined.append(hazard.where)
        self.read_nan_bits |= hazard.kind == "nan bits"
        if hazard.kind == "poison":
            return self.poison(op, hazard.reason)
        return FREE_SIGN if hazard.kind == "free sign" else 0

    def located(self, op: Op, fault: Exception) -> RunError:
        span = self.span(op)
        if isinstance(fault, Unsupported):
            return UnsupportedOp(f"unsupported op '{op.name}': {fault}", span)
        if isinstance(fault, TooLarge | MemoryError):
            return LimitError(f"'{op.name}' stopped: {str(fault) or 'out of memory'}", span)
        if isinstance(fault, UsedPoison):
            return UndefinedBehavior(f"undefined behaviour in '{op.name}': it depends on poison", span, fault.args)
        # What NumPy refuses is operands whose dynamic shapes do not agree.
        reason = fault if isinstance(fault, Undefined) else "the shapes that it is given do not fit together"
        error = UndefinedBehavior(f"undefined behaviour in '{op.name}': {reason}", span)
        error.op = op.name
        return error

    def plan(self, block: Block) -> Plan:
        plan = self._plans.get(block)
        if plan is None:
            plan = self._plans[block] = self._planned(block)
        return plan

    def _planned(self, block: Block) -> Plan:
        if block.last is None:
            raise Unsupported("it has an empty block")
        *ops, terminator = block
        # Only a function's values are freed early. Those of a loop's body are replaced on each turn.
        frees = self.module.registry.meaning(block.region.parent.name) == "func.func"
        seen: Counter[Value] = Counter()
        steps, cost = [], 1
        for op in [*ops, terminator]:
            try:
                definition = self.module.registry.get(op.name)
                leaves = op is terminator and definition and definition.terminator and not definition.open
                if leaves and (op.successors or not self.handler(op)):
                    break
                run = self._lenient_runner(op) if self.lenient else self.runner(op)
            except FAULTS as fault:
                raise self.located(op, fault) from None
            seen.update(op.operands)
            own = [v for v in dict.fromkeys(op.operands) if frees and seen[v] == v.uses and _block_of(v) is block]
            steps.append(Step(op, run, op.operands, op.results, own))
            cost += 1
        return Plan(steps, terminator, cost)

    def _lenient_runner(self, op: Op) -> Callable[[Frame, Values], Values]:
        own = None

        def run(frame: Frame, operands: Values) -> Values:
            nonlocal own
            try:
                own = own or self.runner(op)
                return own(frame, operands)
            except Unsupported as fault:
                if self.stand_in is None:
                    raise
                return self.stand_in(frame, op, operands, fault)

        return run

    def runner(self, op: Op) -> Callable[[Frame, Values], Values]:
        attrs, registry = self.attrs(op), self.module.registry
        definition, handler, kernel = registry.get(op.name), self.handler(op), find_kernel(registry, op.name)
        if definition and definition.constant and definition.constant in op.attrs.all:
            value = [self.constant(op.attrs.all[definition.constant])]
            return lambda frame, operands: value
        if definition and definition.closed and not fits(op, definition):
            raise Unsupported("it does not fit the signature that the interpreter knows")
        if definition and definition.expand:
            try:
                return partial(self._run_meaning, definition.expand(op, registry))
            except Invalid as fault:
                raise Unsupported(f"it {fault}") from None
        if handler:
            return lambda frame, operands: handler(frame, op, attrs, operands)
        if kernel is None:
            raise Unsupported("the interpreter does not know it")
        return self.kernel_runner(op, kernel, [result.type for result in op.results])

    def _run_meaning(self, region: Region, frame: Frame, operands: Values) -> Values:
        """Its ops are no part of the module, so the observer does not see them."""
        if self._meanings >= MAX_MEANINGS:
            raise Unsupported(f"its meaning is nested too deeply: the limit is {MAX_MEANINGS} levels")
        observer, self.observer = self.observer, None
        self._meanings += 1
        try:
            return Frame(self).run(region, operands)
        finally:
            self.observer = observer
            self._meanings -= 1

    def kernel_runner(self, op: Op, kernel: Kernel, results: Sequence[Type]) -> Callable[[Frame, Values], Values]:
        types = [value.type for value in op.operands]
        call, judge = Call(self.attrs(op), types, results, self.limits.elements), partial(self._judge, op)
        shapes = [declared_shape(type) for type in (*types, *results)]
        computes = call.input.kind == "float" and not (kernel.moved or kernel.keeps_nans)

        def compute(frame: Frame, operands: Values) -> Values:
            found = apply(kernel, call, operands, judge)
            return found if self.nan_form is None or not computes else list(map(self.computed, found))

        if kernel.elementwise and all(shape == () for shape in shapes):
            return compute

        def run(frame: Frame, operands: Values) -> Values:
            if kernel.broadcasts:
                shapes = [x.shape for x in operands if x.ndim == operands[0].ndim]
                self.reserve([max(sizes) for sizes in zip(*shapes, strict=True)])
            found = compute(frame, operands)
            if not frame.in_lanes:
                check_shapes(kernel, call, [x.shape for x in operands], [x.shape for x in found])
            if found[0].size > ELEMENTS_PER_STEP or self.limits.elements < ELEMENTS_PER_STEP:
                self.spend_on(math.prod(self.reserve(found[0].shape)))
            return found

        return run


class UsedPoison(Undefined):
    """An op needs a definite value. Its argument is a note on where the poison came from."""

    args: tuple[Diagnostic]


FAULTS = (Undefined, Unsupported, TooLarge, MemoryError, ValueError, IndexError, ArithmeticError)


def _block_of(value: Value) -> Block:
    holder = value.producer or value
    assert isinstance(holder, Op | Argument)
    return holder.block


class Frame:
    """The values of one call. While `in_lanes`, each scalar stands for a whole array of them."""

    def __init__(self, machine: Machine, in_lanes: bool = False) -> None:
        self.machine = machine
        self.values: dict[Value, Any] = {}
        self.in_lanes = in_lanes
        # The loop indices of the innermost linalg op.
        self.indices: Sequence[Array] = ()

    def run(self, region: Region, arguments: Values = ()) -> list[Any]:
        """Run a region, and return the operands of the terminator that leaves it."""
        machine, values = self.machine, self.values
        observer = None if self.in_lanes else machine.observer
        block = region.blocks[0]
        while True:
            steps, op, cost = machine.plan(block)
            terminator = op
            try:
                machine.spend(cost)
                values.update(zip(block.arguments, arguments, strict=False))
                for op, run, operands, results, finished in steps:
                    found = run(self, [values[value] for value in operands])
                    if len(results) == 1:
                        values[op] = found[0]
                    else:
                        values.update(zip(results, found, strict=True))
                    for value in finished:
                        del values[value]
                    if observer:
                        observer(op, found)
                op = terminator
                leaving = [values[value] for value in op.operands]
                if not op.successors:
                    return leaving
                branch = machine.handler(op)
                if branch is None:
                    raise Unsupported("the interpreter does not know it")
                block, arguments = branch(self, op, machine.attrs(op), leaving)
            except FAULTS as fault:
                raise machine.located(op, fault) from None
            except KeyError as fault:
                if not (fault.args and isinstance(fault.args[0], Value)):
                    raise
                raise machine.located(op, Unsupported(f"{fault.args[0]} has no value yet")) from None

    def definite(self, value: Array) -> Array:
        """The data of an array that decides control flow or an address, where poison is undefined behaviour."""
        data, marks = split(value)
        cause = None if marks is None else self.machine.blame(marks)
        if cause:
            raise UsedPoison(note(*cause))
        return data

    def integers(self, values: Values) -> list[int]:
        return [int(self.definite(value)) for value in values]
