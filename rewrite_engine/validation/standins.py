"""Lets a function run though the interpreter cannot run one of its ops, so that the code around that op is compared.

Such an op gets made-up results, the same before and after, and its operands count as outputs of the function. Each of
its regions runs once on made-up arguments, and what that yields counts as an operand.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rewrite_engine.interpreter.arguments import held_as, leaf_types, nested
from rewrite_engine.interpreter.buffers import MemRef, allocate
from rewrite_engine.interpreter.lanes import yielded
from rewrite_engine.interpreter.machine import Frame, Values
from rewrite_engine.interpreter.run import Elements, flattened
from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import DYNAMIC, MemRefType, Type
from rewrite_engine.numerics.arrays import declared_shape, format_of
from rewrite_engine.numerics.extents import compatible
from rewrite_engine.numerics.floats import widen
from rewrite_engine.numerics.formats import Array, Shape, Unsupported, integer_format
from rewrite_engine.validation.inputs import Inputs, Parameter, Style

Kind: TypeAlias = tuple[str, OpAttributes]

EFFECTS = "the list of unknown effects"
# An op's counterpart in the first run is looked for this many calls before and after its own place.
REACH = 32
# The size of a dynamic dimension that the operands say nothing about.
SOME_SIZE = 3


class Call(NamedTuple):
    """One run of an op. Its outputs are called after `name`, and its results come from `seed`."""

    name: str
    seed: int
    operands: list[Elements]


class Script:
    """What the ops of one trial give. The first run fills it in, and later ones follow it.

    `kinds` numbers the ops of the old function. Nothing says what any other should give.
    """

    def __init__(self, kinds: dict[Kind, int], largest: float, style: Style, number: int) -> None:
        self.kinds, self.largest, self.style, self.number = kinds, largest, style, number
        self.is_complete = False
        # The calls of ops without effects: by their kind and the effects before them, and by their operands too.
        self.calls: dict[tuple[int, int], list[Call]] = {}
        self.by_operands: dict[tuple[int, ...], Call] = {}
        self.outputs: dict[str, Elements] = {}
        self.formats = {EFFECTS: integer_format(64)}
        # The ops that were stood in for in any run, and why.
        self.reasons: dict[Op, str] = {}


class StandIn:
    """The machine's `stand_in` for one run."""

    def __init__(self, script: Script) -> None:
        self.script = script
        # An op without effects need not run again.
        self._outputs = dict(script.outputs)
        self._effects: list[int] = []
        self._counts = Counter[tuple[int, int]]()

    def outputs(self) -> dict[str, Elements]:
        """Call this once the run is over."""
        self.script.is_complete = True
        effects = {EFFECTS: flattened([np.array(self._effects, np.int64)])[0]}
        return self._outputs | effects if self.script.reasons else {}

    def __call__(self, frame: Frame, op: Op, values: Values, fault: Unsupported) -> Values:
        script = self.script
        kind = script.kinds.get((op.name, op.attrs))
        if kind is None or frame.in_lanes or op.successors or (script.is_complete and not script.reasons):
            raise fault
        script.reasons.setdefault(op, f"unsupported op '{op.name}': {fault}")
        given, sources = list(values), list(op.operands)
        for number, region in enumerate(region for region in op.regions if region.blocks and region.blocks[0].last):
            types = [argument.type for argument in region.blocks[0].arguments]
            given += frame.run(region, self._made_up(frame, types, flattened(values), (kind, number)))
            sources += yielded(region)
        operands, writes = flattened(given), frame.machine.module.registry.effect(op) == "writes"
        call = self._effect(op, kind, operands) if writes else self._counterpart(op, kind, operands)
        # Of two ops with one counterpart, the one that differs from it is the one to compare.
        for index, type in enumerate(leaf_types(value.type for value in sources) if call.operands else ()):
            name = f"operand {index} of {call.name}"
            script.formats[name], self._outputs[name] = format_of(held_as(type)), operands[index]
            if not (writes or script.is_complete):
                script.outputs[name] = operands[index]
        seed = (kind, len(self._effects), call.seed)
        for index, view in enumerate(values if writes else ()):
            if isinstance(view, MemRef) and not view.allocation.constant:
                view.write(self._array(op.operands[index].type, view.shape, (*seed, 0, index)))
        return self._made_up(frame, op.result_types, operands, seed)

    def _effect(self, op: Op, kind: int, operands: list[Elements]) -> Call:
        self._effects.append(kind)
        return Call(f"'{op.name}' (effect {len(self._effects):,})", 0, operands)

    def _counterpart(self, op: Op, kind: int, operands: list[Elements]) -> Call:
        """The call of the first run with the nearest operands. It comes without them if there is nothing to compare."""
        script, key = self.script, (kind, len(self._effects))
        calls, place = script.calls.setdefault(key, []), self._counts[key]
        self._counts[key] += 1
        digest = (*key, *[hash((x.shape, x.tobytes())) for elements in operands for x in elements])
        same = script.by_operands.get(digest)
        if not script.is_complete:
            seed = len(script.by_operands) + 1
            calls.append(script.by_operands.setdefault(digest, Call(f"'{op.name}' (call {seed:,})", seed, operands)))
        if same or not script.is_complete:
            return same._replace(operands=[]) if same else calls[-1]
        layout = [(x.data.shape, x.data.dtype) for x in operands]
        near = calls[max(place - REACH, 0) : place + REACH]
        near = [call for call in near if [(x.data.shape, x.data.dtype) for x in call.operands] == layout]
        return min(near, key=lambda call: sum(map(_distance, call.operands, operands)), default=Call("", 0, []))

    def _made_up(self, frame: Frame, types: Sequence[Type], operands: list[Elements], seed: Sequence[int]) -> Values:
        leaves: list[object] = []
        for index, type in enumerate(map(held_as, leaf_types(types))):
            shape = frame.machine.reserve(_shape_of(type, [x.data for x in operands]))
            array = self._array(type, shape, (*seed, 1, index), is_constant=not operands)
            leaves.append(allocate(frame.machine, type, array) if isinstance(type, MemRefType) else array)
        return nested(types, iter(leaves))

    def _array(self, type: Type, shape: Shape, seed: Sequence[int], is_constant: bool = False) -> Array:
        script, format = self.script, format_of(type := held_as(type))
        style = script.style
        if format.kind == "int" and script.number % 2 == 0:
            # It is often a status, of which any other value hides the results.
            return np.zeros(shape, format.dtype)
        if format.kind == "uint":
            style = "any"
        elif is_constant and style == "plain" and len(shape) == 1:
            # Among weights, it is often a variance.
            style = "positive"
        return Inputs([script.number, *seed], {}, script.largest).draw(Parameter(type, shape), style)


def _distance(first: Elements, second: Elements) -> float:
    a, b = widen(first.data), widen(second.data)
    apart = (a != b) & ((a == a) | (b == b)) & ~first.poison
    return float(np.fmin(np.abs(a - b), 1e30).sum(where=apart))


def _shape_of(type: Type, operands: Sequence[Array]) -> Shape:
    """Dynamic sizes are those that the last operand lists, if it may be a shape, or else those of the first."""
    declared = declared_shape(type)
    if declared is None:
        return operands[0].shape if operands else (SOME_SIZE,)
    for x in operands[-1:] if DYNAMIC in declared else ():
        if x.dtype.kind == "i" and x.shape == (len(declared),) and x.min() >= 0 and compatible(x.tolist(), declared):
            return tuple(x.tolist())
    sizes = [[x.shape[axis] for x in operands if x.ndim > axis] or [SOME_SIZE] for axis in range(len(declared))]
    return tuple([known[0] if size == DYNAMIC else size for size, known in zip(declared, sizes, strict=True)])
