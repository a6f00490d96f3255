"""What a generated program does beside the ops that a rule matches: effects, and functions to call.

A rule that drops, repeats or moves an op is wrong only where something can tell. So buffers are written and read
between the matched ops, and the regions of loops, branches and callees leave marks in a log that `main` returns.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rewrite_engine.check.constants import constant_attribute
from rewrite_engine.check.drafts import Draft, is_buffer
from rewrite_engine.ir.attributes import StringAttr, TypeAttr
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Invalid
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.ir.types import I32, INDEX, FunctionType, MemRefType, TensorType, element_type
from rewrite_engine.sampling.domains import domain_of
from rewrite_engine.sampling.general import encoded
from rewrite_engine.sampling.sketch import shape_in

LOG = "log"
# The choice of whether two arguments are one buffer. Only a program in which they can be takes it.
OVERLAP = ("/overlap", 0)
_LOG_TYPE = MemRefType((), I32)


class Surroundings:
    """`observed` are values of the outermost block that `main` must return."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.draws = draft.draws
        self.observed: list[Value] = []
        self.symbols: dict[str, Op] = {}
        with draft.at("effects"):
            self._busy = self.draws.chance(0.5) or self.draws.eventful

    def _declare(self, kind: str, name: str, attributes: Mapping[str, Any], regions: Sequence[Region] = ()) -> None:
        draft, definition = self.draft, self.draft.definition(kind)
        if name in self.symbols:
            raise Invalid(f"@{name} is defined already")
        named = encoded(definition, {"sym_name": name, "sym_visibility": "private", **attributes})
        op = self.symbols[name] = definition.build([], [], named, draft.label, 0, regions)
        draft.module.op.regions[0].blocks[0].append(op)
        draft.activate(op)

    def define(self, name: str, body: Block) -> None:
        """A private function."""
        self._declare("func.func", name, {"function_type": signature_of(body)}, [Region([body])])

    def _log(self) -> Value:
        if LOG not in self.symbols:
            zero = constant_attribute(0, TensorType((), I32))
            self._declare("memref.global", LOG, {"type": _LOG_TYPE, "initial_value": zero})
        return self.draft.simple_op("memref.get_global", [], {"name": LOG}, [_LOG_TYPE])

    def leave_mark(self, ordered: bool) -> None:
        """Perhaps an effect. Marks that are not `ordered` only count, so that they may run in any order."""
        draft, draws = self.draft, self.draws
        with draft.at("mark"):
            if not (self._busy and draws.chance(0.7)):
                return
            buffers = draft.visible(is_buffer)
            if ordered and buffers and draws.chance(0.5):
                self._access(draws.pick(buffers), ())
                return
            amount = draft.constant(len(draft.actual) + 1, I32, "arith")
            kind = draws.pick(("addi", "addi", "xori", "assign")) if ordered else "addi"
            draft.simple_op("memref.atomic_rmw", [amount, self._log()], {"kind": kind})

    def interfere(self, operands: Sequence[Value]) -> None:
        """Perhaps some accesses to the buffers among the operands of an op that comes next, or that came last."""
        draft, draws = self.draft, self.draws
        buffers = list(filter(is_buffer, operands))
        for number in range(3 if buffers and self._busy else 0):
            with draft.at(f"interference {number}"):
                if draws.chance(0.7 if draws.eventful else 0.4):
                    self._access(self._near(draws.pick(buffers)), [value for value in operands if value.type is INDEX])

    def _near(self, buffer: Value) -> Value:
        """This buffer, any other, or a new argument that could be passed the same one."""
        draft, way = self.draft, self.draws.pick(("same", "same", "same", "other", "other", "twin"))
        if way == "twin" and buffer in draft.body.arguments and not draft.isolated:
            return draft.argument(draft.actual[buffer], buffer.type, None)
        return buffer if way == "same" else self.draws.pick(draft.visible(is_buffer))

    def _access(self, buffer: Value, indices: Sequence[Value]) -> None:
        draft, draws = self.draft, self.draws
        shape, element = shape_in(draft.actual[buffer]), element_type(buffer.type)
        if draws.chance(0.2):
            buffer = draft.simple_op("memref.cast", [buffer], {}, [draft.actual[buffer]])
        way = draws.pick(("store",) if draft.isolated else ("store", "store", "store", "load", "copy in", "copy out"))
        if way.startswith("copy") or 0 in shape or len(shape_in(buffer.type)) != len(shape):
            pair = [buffer, draft.fresh(MemRefType(shape, element))]
            draft.simple_op("memref.copy", pair[::-1] if way == "copy in" else pair, {})
            return
        if len(indices) < len(shape) or draws.chance(0.4):
            indices = [self._index(draws.below(size)) for size in shape]
        place = [buffer, *indices[len(indices) - len(shape) :]]
        if way == "store":
            draft.simple_op("memref.store", [draft.fresh(element), *place], {})
        else:
            self.observe(draft.simple_op("memref.load", place, {}))

    def _index(self, number: int) -> Value:
        known = self.draft.isolated or self.draws.chance(0.5)
        return self.draft.constant(number, INDEX, "arith") if known else self.draft.argument(INDEX, INDEX, number)

    def allocate(self, type: MemRefType) -> Value:
        """A buffer that overlaps no other, and holds something."""
        draft = self.draft
        buffer = draft.simple_op("memref.alloc", [], {SEGMENT_SIZES: (0, 0)}, [type])
        draft.simple_op("memref.copy", [draft.fresh(type), buffer], {})
        if self.draws.chance(0.7):
            self.observe(buffer)
        return buffer

    def observe(self, value: Value) -> None:
        """Make the program's results depend on a value, if that can be done from here."""
        draft = self.draft
        if draft.block is draft.body:
            self.observed.append(value)
        elif value.type is element_type(value.type) and not draft.isolated:
            draft.simple_op("memref.store", [value, draft.fresh(MemRefType((), value.type))], {})

    def last_looks(self) -> list[Value]:
        """What `main` returns beside the results of the roots."""
        if LOG in self.symbols:
            self.observe(self.draft.simple_op("memref.load", [self._log()], {}))
        return self.observed

    def overlap_arguments(self) -> None:
        """Perhaps make a new `main`, which calls the old one with one buffer in two places."""
        draft, inner = self.draft, self.draft.body
        kinds = [(argument.type, draft.actual[argument]) for argument in inner.arguments]
        twins = [n for n, kind in enumerate(kinds) if is_buffer(inner.arguments[n]) and kind in kinds[:n]]
        if not twins or len(kinds) != len(draft.parameters):
            return
        if not all(domain_of(draft.registry, op.name).may_overlap for op in draft.function.walk()):
            return
        if not self.draws.chance(0.15):
            return
        twin, outer = self.draws.pick(twins), Block()
        del draft.parameters[twin]
        passed: list[Value] = []
        for number, argument in enumerate(inner.arguments):
            same = passed[kinds.index(kinds[twin])] if number == twin else None
            passed.append(same or outer.add_argument(argument.type, argument.label, 0))
        name_function(draft, draft.function, "inner")
        call = draft.definition("func.call")
        results = signature_of(inner).results
        outer.append(last := call.build(passed, results, encoded(call, {"callee": "inner"}), draft.label, 0))
        draft.end(outer, "func.return", last.results)
        draft.function = draft.new_function(outer)


def signature_of(body: Block) -> FunctionType:
    assert body.last
    return FunctionType([value.type for value in body.arguments], [value.type for value in body.last.operands])


def name_function(draft: Draft, function: Op, name: str) -> None:
    """Give a name and a type to a function whose body is complete."""
    named = {"sym_name": StringAttr(name), "function_type": TypeAttr(signature_of(function.regions[0].blocks[0]))}
    function.attrs = draft.definition("func.func").attributes_from(named)
