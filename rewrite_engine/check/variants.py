"""Near misses: programs that differ in an edit or two from one on which a rule has fired.

A rule that lacks a guard fires on some of these too. They reach rules whose patterns are too long to be drawn, and
attributes that no sampler varies.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rewrite_engine.check.constants import Constants, constant_attribute
from rewrite_engine.check.programs import Program
from rewrite_engine.check.surroundings import signature_of
from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.ir.attributes import NO_ATTRIBUTES, SymbolRefAttr, TypeAttr
from rewrite_engine.ir.definitions import SEGMENT_SIZES, OpDef, Registry
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.types import FROM_OPERAND, MemRefType
from rewrite_engine.sampling import domains
from rewrite_engine.sampling.draws import Draws
from rewrite_engine.sampling.general import MISFITS
from rewrite_engine.text.printer import op_text
from rewrite_engine.text.reader import read_module
from rewrite_engine.validation.entries import holder, symbols_in
from rewrite_engine.validation.inputs import Parameter

# How many ops around the root may be edited.
REACH = 24
# A function with more ops than this is too slow to run many times.
MAX_OPS = 200
_SIZES = re.compile(r"(?:(?<=tensor<)|(?<=memref<))(?:[\d?]+x)+")
_ELEMENT = re.compile(r"\b(?:b?f|u?i)(?:8|16|32|64)\b|(?<=x)(?:b?f|u?i)(?:8|16|32|64)\b")
_OTHER_ELEMENTS = ("f16", "f64", "bf16", "f32", "i32", "i8", "ui32", "complex<f32>")


class Seed(NamedTuple):
    """The text of a function and of the symbols that it needs. `root` counts ops in the order of the text.

    Without `parameters`, the function takes any arguments of its types.
    """

    text: str
    root: int
    parameters: Sequence[Parameter] | None = None


def seed_at(root: Op, registry: Registry, parameters: Sequence[Parameter] | None = None) -> Seed | None:
    """None unless the op is in a small function."""
    function = holder(root)
    if function.name != "func.func" or not function.parent:
        return None
    symbols = {op.attrs.all["sym_name"].plain(): op for op in function.parent.children() if "sym_name" in op.attrs.all}
    needed = [function]
    for user in needed:
        needed += [op for name in symbols_in(user) if (op := symbols.get(name)) and op not in needed]
    ops = [op for each in needed for op in each.walk()]
    text = "\n".join(op_text(op, registry) for op in needed)
    return Seed(text, ops.index(root), parameters) if len(ops) <= MAX_OPS else None


def variant_of(seed: Seed, registry: Registry, draws: Draws, approximate: bool) -> Program | None:
    """None if the edits give no program that its dialects allow."""
    try:
        text = _Editor(seed, registry, draws, approximate).edited()
        module = read_module(Source(text, "<generated>"), registry)
        ops = list(module.op.walk())[1:]
        for op in ops:
            domains.check_specified(registry, op)
    except (*MISFITS, Error):
        return None
    entry = ops[0].attrs.all["sym_name"].plain()
    return Program(module, [ops[seed.root]], seed.parameters, (text,), (len(ops), 0), entry=entry)


class _Editor:
    """Changes a copy of the seed, which is only printed afterwards, and so need not keep its lists of uses."""

    def __init__(self, seed: Seed, registry: Registry, draws: Draws, approximate: bool) -> None:
        self.registry, self.draws = registry, draws
        self.constants = Constants(draws, approximate)
        self.is_free = seed.parameters is None
        self.module = read_module(Source(seed.text, "<generated>"), registry)
        self.ops = list(self.module.op.walk())[1:]
        self.function = self.ops[0]
        self.near = self._around(self.ops[seed.root])

    def edited(self) -> str:
        for _ in range(self.draws.pick((1, 1, 1, 2))):
            if self.is_free and self.draws.chance(0.3):
                return self._retyped(self._text())
            op = self.draws.pick(self.near)
            definition = self.registry.get(op.name) or OpDef(op.name)
            edits = [self._renumber] if definition.constant else [self._rewire, self._rewire, self._reattribute]
            self.draws.pick([*edits * 2, *[self._rename] * definition.elementwise, self._expose])(op, definition)
        return self._text()

    def _text(self) -> str:
        self.function.attrs = self.function.attrs.replacing("function_type", TypeAttr(self._signature()))
        return "\n".join(op_text(op, self.registry) for op in self.module.op.children())

    def _signature(self) -> Any:
        blocks = self.function.regions[0].blocks
        return signature_of(blocks[0]) if len(blocks) == 1 else self.function.attrs.all["function_type"].plain()

    def _around(self, root: Op) -> list[Op]:
        """The nearest ops that the root holds, needs or feeds."""
        found = [root]
        for op in found:
            others = [*[value.producer for value in op.operands], *op.children()]
            others += [user for result in root.results for user in result.users()] if op is root else []
            found += [other for other in dict.fromkeys(others) if other and other not in found]
        return [op for op in found if self._is_open(op)][:REACH]

    def _is_open(self, op: Op) -> bool:
        """A region that combines or compares elements must keep its laws, and a named op the meaning of its name."""
        if any(isinstance(each, SymbolRefAttr) for each in op.attrs.all.values()) or op is self.function:
            return False
        host = self.registry.get(op.parent.name) if op.parent else None
        return not (host and (host.implied_regions or domains.domain_of(self.registry, host.name).has_lawful_regions()))

    def _renumber(self, op: Op, definition: OpDef) -> None:
        op.attrs = op.attrs.replacing(definition.constant, constant_attribute(self.constants.numbers(op.type), op.type))

    def _rewire(self, op: Op, definition: OpDef) -> None:
        """One operand becomes another value of its type, which may be a new argument, or trades places."""
        operands, body = list(op.operands), self.function.regions[0].blocks[0]
        place = self.draws.below(len(operands))
        old, earlier = operands[place], self.ops[: self.ops.index(op)]
        values: list[Value] = [*body.arguments, *op.block.arguments, *[x for each in earlier for x in each.results]]
        others = [value for value in values if value.type is old.type and value is not old]
        # Buffers that are one may be forbidden, and only their dialect's sampler knows.
        if self.is_free and (not others or isinstance(old.type, MemRefType) or self.draws.chance(0.3)):
            others = [body.add_argument(old.type, f"%other{len(body.arguments)}", 0)]
        new = self.draws.pick([] if isinstance(old.type, MemRefType) and not self.is_free else others[-6:])
        if new in operands and self.draws.chance(0.7):
            operands[operands.index(new)] = old
        operands[place] = new
        op.operands = operands

    def _reattribute(self, op: Op, definition: OpDef) -> None:
        """An optional enum is left alone, since it tends to restate what the types say."""
        known = [(name, each) for name, each in definition.attributes.items() if name in op.attrs.all]
        name, declared = self.draws.pick([pair for pair in known if pair[0] != SEGMENT_SIZES])
        kind, old = declared.kind, declared.kind.decode(op.attrs.all[name])
        is_enum = kind.choices and isinstance(old, str) and not declared.optional
        op.attrs = op.attrs.replacing(name, kind.encode(self.draws.pick(kind.choices) if is_enum else self._moved(old)))

    def _moved(self, value: Any) -> Any:
        if isinstance(value, dict):
            key = self.draws.pick(list(value))
            return value | {key: self._moved(value[key])}
        if isinstance(value, tuple) and {*map(type, value)} == {int} and len(value) > 1 and self.draws.chance(0.6):
            shuffled = self.draws.shuffled(value)
            return value[::-1] if shuffled == value else shuffled
        if isinstance(value, tuple):
            place = self.draws.below(len(value))
            return (*value[:place], self._moved(value[place]), *value[place + 1 :])
        return abs(value + self.draws.pick((1, -1))) if type(value) is int and value != FROM_OPERAND else value

    def _rename(self, op: Op, definition: OpDef) -> None:
        names = domains.domain_of(self.registry, op.name).fillers(op.type)
        op.name = self.draws.pick([name for name in names if name.startswith(f"{op.dialect}.")])
        op.attrs = NO_ATTRIBUTES

    def _expose(self, op: Op, definition: OpDef) -> None:
        """The function also returns a result of the op."""
        (body,) = self.function.regions[0].blocks
        assert body.last
        body.last.operands = [*body.last.operands, self.draws.pick(op.results)]

    def _retyped(self, text: str) -> str:
        """One element type or one size becomes another, wherever it stands."""
        if self.draws.chance(0.4):
            old, new = self.draws.pick(sorted(set(_ELEMENT.findall(text)))), self.draws.pick(_OTHER_ELEMENTS)
            text = _ELEMENT.sub(lambda found: new if found[0] == old else found[0], text)
            return text if "f" in new else re.sub(r"\b(\d)\.0+e\+00", r"\1", text)
        sizes = sorted({size for shape in _SIZES.findall(text) for size in shape.split("x")[:-1]})
        old, new = self.draws.pick(sizes), self.draws.pick((*sizes, "?", "?", "0", "1"))
        return _SIZES.sub(lambda found: "x".join(new if size == old else size for size in found[0].split("x")), text)
