"""Symbols: ops with a `sym_name`, such as functions, and the attributes that refer to them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from rewrite_engine.ir.attributes import DialectAttr, OpAttributes, StringAttr, SymbolRefAttr
from rewrite_engine.ir.copying import same_op
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import FunctionType, Type
from rewrite_engine.rules.functions.types import type_of
from rewrite_engine.rules.runtime.matching import as_op
from rewrite_engine.rules.runtime.values import Declined, describe

if TYPE_CHECKING:
    from rewrite_engine.rules.runtime.run import Run


def _own_name(attrs: OpAttributes) -> str | None:
    name = attrs.all.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def _mentions(part: Any) -> Iterator[str]:
    """The symbol names in an attribute. In one that is kept as text, whatever follows an `@` counts."""
    if isinstance(part, SymbolRefAttr):
        yield from (part.name, *part.nested)
    elif isinstance(part, DialectAttr):
        yield from (bare or quoted for bare, quoted in re.findall(r'@(?:([\w$.-]+)|"([^"]*)")', part.text))
    elif isinstance(part, tuple | Interned) and not isinstance(part, Type):
        for inner in part if isinstance(part, tuple) else part.fields:
            yield from _mentions(inner)


class _Names(dict[OpAttributes, tuple[Any, ...]]):
    """The name that some attributes define, or None, then those that they mention. It is empty for most."""

    def __missing__(self, attrs: OpAttributes) -> tuple[Any, ...]:
        names = (_own_name(attrs), *dict.fromkeys(_mentions(tuple(attrs.all.values()))))
        return self.setdefault(attrs, () if names == (None,) else names)


class _Index:
    """Who defines and who mentions each name. It catches up with the journal when asked, so edits cost it nothing."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.names = _Names()
        self._start()

    def _start(self) -> None:
        self.definitions: dict[tuple[Op | None, str], Op] = {}
        self.mentions: defaultdict[str, dict[Op, None]] = defaultdict(dict)
        # What `define` has made or reused, by the name and attributes it was asked for.
        self.defined: defaultdict[tuple[Op, OpAttributes], list[Op]] = defaultdict(list)
        self.suffixes: dict[str, int] = {}
        self._heard, self._last = len(self.run.entries), self.run.entries[-1:]
        self._note(self.run.module.walk())

    def _note(self, ops: Iterable[Op]) -> None:
        for op in [op for op in ops if self.names[op.attrs]]:
            own, *mentioned = self.names[op.attrs]
            if own is not None and op.live:
                self.definitions[op.parent, own] = op
            for name in mentioned:
                if op.live:
                    self.mentions[name][op] = None
                else:
                    self.mentions[name].pop(op, None)

    def updated(self) -> _Index:
        entries, changed = self.run.entries, list[Op]()
        if entries[self._heard - 1 : self._heard] != self._last:
            self._start()  # Edits were undone.
        for entry in entries[self._heard :]:
            if isinstance(entry, Op):
                changed += entry.walk() if entry.regions else (entry,)
            elif len(entry) == 5 or entry[1] == "attrs":
                for name in self.names[entry[2]][1:]:
                    self.mentions[name].pop(entry[0], None)
                changed.append(entry[0])
        self._note(changed)
        self._heard, self._last = len(entries), entries[-1:]
        return self

    def find(self, table: Op, name: str) -> Op | None:
        op = self.definitions.get((table, name))
        return op if op and op.live and _own_name(op.attrs) == name else None


def _table(run: Run) -> Op:
    """The symbol table nearest to the root. An undeclared op on the way might be one, so that declines."""
    op = run.root
    while op.parent is not None:
        op = op.parent
        definition = run.registry.get(op.name)
        if definition is None or definition.open:
            raise Declined("{} is not declared, and may be a symbol table", op.name)
        if definition.symbol_table:
            break
    return op


def symbol(run: Run, name: str) -> Op:
    """The op that has this name in the symbol table nearest to the root. An unknown name declines."""
    found = run.state(_Index).updated().find(_table(run), name)
    if found is None:
        run.watch_all()
        raise Declined("there is no symbol {}", name)
    run.watch(found)
    return found


def references(run: Run, op: Any, limit: int) -> tuple[Op, ...]:
    """The ops that mention this op's symbol name, but no more than `limit`.

    A namesake in another symbol table counts too, so none is ever missed.
    """
    name = _own_name(as_op(op).attrs)
    if name is None:
        raise Declined("{} has no symbol name", op)
    found = tuple(islice(reversed(run.state(_Index).updated().mentions[name]), max(limit, 0)))
    for user in found:
        # An op may also go with any op around it.
        around: Op | None = user
        while around and around.parent:
            run.watch(around)
            around = around.parent
    if len(found) < limit:
        run.watch_all()
    return found


def define(run: Run, op: Any) -> str:
    """Moves a new op with a `sym_name` to the end of the root's symbol table, if the rule fires, and gives its name.

    A name that is taken gains a number. If an equal op has been defined already, that one serves instead.
    """
    stem = _own_name(op.attrs) if isinstance(op, Op) and op in run.pending else None
    if stem is None:
        raise Invalid(f"expected a new op with a sym_name, not {describe(op)}")
    index, table = run.state(_Index).updated(), _table(run)
    asked, alike = op.attrs, index.defined[table, op.attrs]
    for other in alike:
        op.attrs = _renamed(asked, name := _own_name(other.attrs) or "")
        if other.live and same_op(op, other):
            del run.pending[op]
            return name
    name, claimed = stem, {_own_name(other.attrs) for other in run.pending if other in run.homes}
    while index.find(table, name) or name in claimed:
        index.suffixes[stem] = index.suffixes.get(stem, 0) + 1
        name = f"{stem}_{index.suffixes[stem]}"
    op.attrs = _renamed(asked, name)
    alike.append(op)
    block = table.regions[0].blocks[0]
    definition = run.registry.get(table.name)
    run.homes[op] = block.end if definition and definition.no_terminator else block.end.prev
    return name


def _renamed(attrs: OpAttributes, name: str) -> OpAttributes:
    own, other = (
        {**part, "sym_name": StringAttr(name)} if "sym_name" in part else part
        for part in (attrs.properties, attrs.discardable)
    )
    return OpAttributes(own, other)


def function_type(inputs: Any, results: Any) -> Type:
    """The type of a function from these types or values to those."""
    return FunctionType(tuple(map(type_of, inputs)), tuple(map(type_of, results)))
