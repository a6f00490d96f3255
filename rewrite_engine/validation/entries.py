"""Finds the functions to run in order to see what some firings did."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx

from rewrite_engine.interpreter.errors import UnsupportedOp
from rewrite_engine.interpreter.run import Interpreter, is_private
from rewrite_engine.ir.attributes import ArrayAttr, Attribute, SymbolRefAttr
from rewrite_engine.ir.ops import Op


def holder(op: Op) -> Op:
    """The function, or else the op directly inside a module, that is or holds this op."""
    while (parent := op.parent) and parent.name != "builtin.module" and "function_type" not in op.attrs.all:
        op = parent
    return op


def _symbols(attribute: Attribute) -> Iterator[str]:
    if isinstance(attribute, SymbolRefAttr):
        yield attribute.plain().rpartition("::")[2]
    elif isinstance(attribute, ArrayAttr):
        for item in attribute.items:
            yield from _symbols(item)


def symbols_in(function: Op) -> list[str]:
    """The names that it refers to, each once."""
    forms = dict.fromkeys(op.attrs for op in function.walk())
    return list(dict.fromkeys(name for attrs in forms for item in attrs.all.values() for name in _symbols(item)))


def entries_reaching(interpreter: Interpreter, changed: Iterable[Op], only: str | None = None) -> list[list[str]]:
    """The public and the uncalled functions from which these holders can be reached, in the order of the text.

    Each comes first in a list of the functions that it may call. With `only`, no other function is listed first.
    Raises `UnsupportedOp` for code that is in no function that can be run by name.
    """
    functions = interpreter.functions
    uses: nx.DiGraph[Any] = nx.DiGraph()
    names = {op: name for name, op in functions.items()}
    uses.add_nodes_from(functions)
    for name, function in functions.items():
        uses.add_edges_from((name, used) for used in symbols_in(function))
    targets = set()
    for op in changed:
        symbol = op.attrs.all.get("sym_name")
        if op in names or (symbol and not any(op.children())):
            targets.add(symbol.plain() if symbol else "")
        elif op.name == "builtin.module":
            targets.update(functions)
        else:
            raise UnsupportedOp(
                f"this {op.name} is not in a function that can be run by name", interpreter.machine.span(op)
            )
    reaching = set().union(*nx.bfs_layers(uses.reverse(copy=False), [name for name in targets if name in uses]))
    # Functions that only call each other count as uncalled.
    groups = nx.condensation(uses)
    return [
        [name, *sorted(nx.descendants(uses, name))]
        for name, op in functions.items()
        if name in reaching and (name == only if only else not (is_private(op) and _is_called(groups, name)))
    ]


def _is_called(groups: nx.DiGraph[Any], name: str) -> bool:
    return bool(groups.in_degree(groups.graph["mapping"][name]))
