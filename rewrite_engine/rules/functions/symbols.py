"""Symbols: ops with a `sym_name`, such as functions, and the attributes that refer to them."""

from __future__ import annotations

from rewrite_engine.ir.attributes import StringAttr
from rewrite_engine.ir.copying import result_labels, same_op
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.types import FunctionType, Type
from rewrite_engine.rules.functions.types import type_of
from rewrite_engine.rules.runtime.coercing import as_op
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.questions import FOUND, KEPT, ROOT, SEARCH, SYMBOLS, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.symbols import own_name
from rewrite_engine.rules.runtime.values import Data, Declined, Items, describe


@reads(ROOT | FOUND | SYMBOLS)
def symbol(read: Reader, name: Data) -> Op:
    """The op that has this name in the symbol table nearest to the root. An unknown name declines."""
    found = read.symbols.find(read.symbols.table_around(read.root), name) if isinstance(name, str) else None
    if found is None:
        raise Declined("there is no symbol {}", name)
    return found


@reads(FOUND | SEARCH | SYMBOLS | KEPT)
def references(read: Reader, op: Value, limit: int) -> tuple[Op, ...]:
    """The ops that mention this op's symbol name, in an attribute or a type, but no more than `limit`.

    A namesake in another symbol table counts too, so none is ever missed.
    """
    name = read.symbols.name_of(as_op(op))
    if not name:
        raise Declined("{} has no symbol name", op)
    return tuple(read.symbols.users(name, limit))


def define(new: Draft, op: Value) -> str:
    """Moves a new op with a `sym_name` to the end of the root's symbol table, if the rule fires, and gives its name.

    A name that is taken gains a number. If an equal op has been defined already, that one serves instead.
    """
    if not isinstance(op, Op) or op not in new.pending or not (stem := own_name(op.attrs)):
        raise Invalid(f"expected a new op with a sym_name, not {describe(op)}")
    new.read.spoil()
    symbols, asked = new.read.symbols, op.attrs
    table = symbols.table_around(new.read.root)
    taken = symbols.find(table, stem)
    alike = symbols.defined.setdefault((table, asked), [])
    for other in () if new.read.twins.is_unknown(op) else alike:
        op.attrs = asked.replacing("sym_name", StringAttr(name := own_name(other.attrs)))
        if other.live and same_op(op, other):
            del new.pending[op]
            return name
    name, claimed = stem, {own_name(other.attrs) for other in new.homes}
    while taken or name in claimed:
        symbols.suffixes[stem] = symbols.suffixes.get(stem, 0) + 1
        name = f"{stem}_{symbols.suffixes[stem]}"
        taken = symbols.find(table, name)
    op.attrs = asked.replacing("sym_name", StringAttr(name))
    alike.append(op)
    _name_apart(new, op)
    block, definition = table.regions[0].blocks[0], new.registry.get(table.name)
    new.homes[op] = block.end if definition and definition.no_terminator else block.end.prev
    return name


def _name_apart(new: Draft, op: Op) -> None:
    """The results of an op that leaves its function need labels that no function has."""
    scope = new.labels.scope
    new.labels.enter(None)
    for result, label in zip(op.results, result_labels(new.labels, len(op.results)), strict=True):
        result.label = label
    new.labels.enter(scope)


def function_type(inputs: Items, results: Items) -> Type:
    """The type of a function from these types or values to those."""
    return FunctionType(tuple(map(type_of, inputs)), tuple(map(type_of, results)))
