"""Who defines and who mentions each symbol. The index catches up with the journal when asked, so edits cost nothing."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from rewrite_engine.diagnostics import ParseError, Source
from rewrite_engine.ir.attributes import NO_ATTRIBUTES, DialectAttr, OpAttributes, StringAttr, SymbolRefAttr
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.journal import Presence, Rewired
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.parts import references
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.ir.types import DialectType
from rewrite_engine.rules.runtime.values import Declined
from rewrite_engine.text.scanner import STRING, Scanner

if TYPE_CHECKING:
    from rewrite_engine.text.module import Module

_NO_ATTRIBUTES: Final = NO_ATTRIBUTES
_SYMBOL: Final = rf"@(?:([\w$.]+)|({STRING}))"


def own_name(attrs: OpAttributes) -> str:
    """The `sym_name`, or nothing."""
    name = attrs.all.get("sym_name")
    return name.value if isinstance(name, StringAttr) else ""


def _unquoted(literal: str) -> str:
    try:
        return Scanner(Source(literal)).string()
    except ParseError:
        return literal


def _mentions(part: Interned) -> list[str]:
    """In a type or attribute that is kept as text, whatever follows an `@` counts."""
    if isinstance(part, (DialectAttr, DialectType)):
        return [bare or _unquoted(quoted) for bare, quoted in re.findall(_SYMBOL, part.text)]
    return [part.name, *part.nested] if isinstance(part, SymbolRefAttr) else []


class Symbols:
    def __init__(self, module: Module, rewriter: Rewriter) -> None:
        self.module = module
        self.rewriter = rewriter
        # What `define` has made or reused, by the table and the attributes that it was asked for.
        self.defined: dict[tuple[Op, OpAttributes], list[Op]] = {}
        self.suffixes: dict[str, int] = {}
        self._definitions: dict[tuple[Op | None, str], Op] = {}
        self._users: dict[str, dict[Op, None]] = {}
        self._mentioned_by: dict[Op, list[str]] = {}
        self._names: dict[Interned, list[str]] = {}
        self._own: dict[OpAttributes, str] = {}
        # Attributes that neither define nor mention a symbol, and the last type that mentioned none.
        self._plain: set[OpAttributes] = set()
        self._plain_type: object = None
        self._tables: dict[str, bool] = {}
        self._heard = self._rollbacks = -1

    def table_around(self, op: Op) -> Op:
        """The nearest symbol table. An undeclared op on the way might be one, so that declines."""
        while (parent := op.parent) is not None:
            op = parent
            is_table = self._tables.get(op.name)
            if is_table is None:
                definition = self.rewriter.registry.get(op.name)
                if definition is None or definition.open:
                    raise Declined("{} is not declared, and may be a symbol table", op.name)
                is_table = self._tables[op.name] = definition.symbol_table
            if is_table:
                break
        return op

    def find(self, table: Op, name: str) -> Op | None:
        self._catch_up()
        op = self._definitions.get((table, name))
        return op if op is not None and op.live and self.name_of(op) == name else None

    def users(self, name: str, limit: int) -> list[Op]:
        """The last ops to come to mention a name."""
        self._catch_up()
        found: list[Op] = []
        for op in reversed(self._users.get(name, {})):
            if len(found) >= limit:
                break
            found.append(op)
        return found

    def name_of(self, op: Op) -> str:
        name = self._own.get(op.attrs)
        if name is None:
            name = self._own[op.attrs] = own_name(op.attrs)
        return name

    def _catch_up(self) -> None:
        entries = self.rewriter.entries
        if self._rollbacks != self.rewriter.rollbacks:
            self.module.need_whole()
            for table in self.defined, self.suffixes, self._definitions, self._users, self._mentioned_by:
                table.clear()
            for op in self.module.op.nested():
                self._note(op)
        else:
            for index in range(self._heard, len(entries)):
                entry = entries[index]
                if entry.op.regions and isinstance(entry, Presence):
                    for op in entry.op.nested():
                        self._renew(op)
                elif not isinstance(entry, Rewired):
                    self._renew(entry.op)
        self._heard, self._rollbacks = len(entries), self.rewriter.rollbacks

    def _renew(self, op: Op) -> None:
        if op.watched and op in self._mentioned_by:
            for name in self._mentioned_by.pop(op):
                self._users[name].pop(op, None)
        if op.live:
            self._note(op)

    def _note(self, op: Op) -> None:
        if op.attrs is not _NO_ATTRIBUTES and op.attrs not in self._plain:
            if own := self.name_of(op):
                self._definitions[op.parent, own] = op
            if not self._note_mentions(op, op.attrs) and not own:
                self._plain.add(op.attrs)
        if op.outputs is None:
            if op.type is not self._plain_type and not self._note_mentions(op, op.type):
                self._plain_type = op.type
        else:
            for result in op.outputs:
                self._note_mentions(op, result.type)
        if op.regions:
            for block in op.blocks():
                for argument in block.arguments:
                    self._note_mentions(op, argument.type)

    def _note_mentions(self, op: Op, item: Interned) -> bool:
        """Says whether there were any."""
        names = self._names.get(item)
        if names is None:
            names = self._names[item] = [n for part in references([item], self.module.aliases) for n in _mentions(part)]
        for name in names:
            op.watched = True
            self._mentioned_by.setdefault(op, []).append(name)
            self._users.setdefault(name, {})[op] = None
        return len(names) > 0
