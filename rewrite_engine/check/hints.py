"""Reads from a rule's text the numbers, types and ops that a program may need in order to satisfy it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rewrite_engine.diagnostics import Error, Span
from rewrite_engine.ir.types import IntegerType, Type
from rewrite_engine.lang import tree
from rewrite_engine.rules.resolve.declarations import Program
from rewrite_engine.rules.runtime.support import parse_literal
from rewrite_engine.sampling.draws import Hints


def children(node: Any) -> Iterator[Any]:
    """The nodes of the syntax tree directly inside one."""
    for part in node:
        if isinstance(part, tuple) and not isinstance(part, Span):
            yield from [part] if hasattr(part, "span") else children(part)


def hints_for(rule: tree.Rule, program: Program) -> Hints:
    """Follows the rule into the defs and patterns that it names, and the type rules of its conversion."""
    file = next(file for file in program.files if file.source is rule.span.source)
    found: dict[str, dict[Any, None]] = {field: {} for field in Hints._fields}
    # With each node, its file and whether the ops that it names are ones to look for rather than to build.
    pending: list[tuple[Any, Any, bool]] = [(part, file, False) for part in (rule.source, *rule.clauses, rule.result)]
    for stage in file.items:
        if isinstance(stage, tree.Stage) and rule in stage.items:
            pending += [(item, file, False) for item in stage.items if isinstance(item, tree.TypeRule)]
    seen = set()
    for node, home, sought in pending:
        match node:
            case tree.Literal(value=str(text)):
                found["strings"][text] = None
            case tree.Literal(value=int(number) | float(number)) if not isinstance(number, bool):
                found["numbers"][number] = None
            case tree.Name(text=name) if name in home.definitions and (name, sought) not in seen:
                seen.add((name, sought))
                definition, its_file = home.definitions[name]
                pending += [(part, its_file, sought) for part in (definition.body, *definition.clauses)]
            case tree.Name(text="bit_width" | "parent" as name):
                found["functions"][name] = None
            case tree.Name(text=name) if "." in name:
                found["ops"] |= {name: None} if sought else {}
            case tree.Name() | tree.Mlir(holes=()) if type := _type(node.span.text):
                found["types"][type] = None
            case tree.Binary(operator="is" | "is not" | "in" | "not in" | "==" | "!="):
                pending += (node.left, home, sought), (node.right, home, True)
            case tree.Clause(target=target) if target:
                pending += (target, home, True), (node.value, home, sought)
            case _:
                pending += [(child, home, sought) for child in children(node)]
    widths = [n * times for n in found["numbers"] for times in (1, 2) if isinstance(n, int) and 1 < n <= 64]
    found["types"] |= dict.fromkeys(map(IntegerType, widths if "bit_width" in found["functions"] else ()))
    return Hints(*map(tuple, found.values()))


def _type(text: str) -> Type | None:
    try:
        literal = parse_literal(text)
    except Error:
        return None
    return literal if isinstance(literal, Type) else None
