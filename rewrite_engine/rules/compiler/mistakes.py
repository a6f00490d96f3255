"""Mistakes that are plain from a rule's text, and that would otherwise show only as a rule that never fires."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rewrite_engine.diagnostics import Error
from rewrite_engine.lang import tree, words
from rewrite_engine.rules.compiler.model import Code
from rewrite_engine.rules.runtime.support import parse_literal

_ON_NUMBERS = ("+", "-", "*", "/", "%", "<", "<=", ">", ">=")
_PDLL_KINDS = ("Value", "ValueRange", "Attr", "Type", "TypeRange", "Op")


def is_type(term: tree.Term) -> bool:
    return isinstance(term, tree.Name | tree.Mlir) and _is_literal(term.text)


def _is_literal(text: str) -> bool:
    try:
        parse_literal(text)
    except Error:
        return False
    return True


def misused_operator(term: tree.Binary, left: Code, right: Code) -> str:
    """What is wrong with an operator that takes an SSA value for its number or its type. Empty if nothing is."""
    for code, own, other in (left, term.left, term.right), (right, term.right, term.left):
        name, compared = code.span.text, term.operator in ("==", "!=")
        literal = other.value if isinstance(other, tree.Literal) else None
        if code.single and (term.operator in _ON_NUMBERS or (compared and isinstance(literal, int | float))):
            return f"{name} is a value in the program, not a number; const($c) in the source reads a constant's number"
        if code.single and compared and is_type(other):
            return f"{name} is a value, not a type; write type_of({name})"
        if code.single and term.operator == "[]" and code is left:
            return f"{name} is a value and has no fields; see type_of, shape, operands and attribute"
        typed = isinstance(own, tree.Call) and own.head[1] in ("type_of", "element_type")
        if compared and typed and isinstance(literal, str) and _is_literal(literal):
            return f"a type has no quotes; write {literal}"
    return ""


def bare_name_hint(name: str) -> str:
    if name.lower() in words.CONSTANTS:
        return f"write '{name.lower()}'"
    if name in _PDLL_KINDS:
        return "a variable needs no kind, and ':' gives its MLIR type"
    return "variables start with '$', and strings have quotes"


def ops_meant(name: str, ops: Iterable[str]) -> list[str]:
    """The ops that a name without a dot may stand for: `addi`, or TableGen's `AddIOp` and `Arith_AddIOp`."""

    def letters(text: str) -> str:
        return re.sub(r"[._]", "", text).lower()

    wanted = letters(name.removesuffix("Op"))
    return [op for op in ops if wanted in (letters(op), letters(op.partition(".")[2]))]
