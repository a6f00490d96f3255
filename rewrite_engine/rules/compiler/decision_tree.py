"""Arranges the variants of rules that share a root into one Python function.

The promise: it fires the same rule, with the same bindings, as trying each variant in order. Only neighbours share a
step, and variants pass each other only when they want different ops in the same place, so that at most one can match.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rewrite_engine.diagnostics import Span
from rewrite_engine.rules.compiler.steps import Step


class Line(NamedTuple):
    """A line of generated Python, and the part of a rule file to blame if it raises."""

    text: str
    span: Span | None = None


class Variant(NamedTuple):
    """Steps without loops, then a call that says whether the rule fired."""

    steps: tuple[Step, ...]
    call: str
    span: Span


def decision_tree(variants: Sequence[Variant], depth: int = 0, indent: str = "    ") -> Iterator[Line]:
    """The statements for variants whose first `depth` steps have passed."""

    def shared(variant: Variant) -> tuple[str, ...]:
        step = variant.steps[depth] if depth < len(variant.steps) else None
        return () if step is None else step[:2] if step.kind == "case" else step[:3]

    for key, neighbours in groupby(variants, shared):
        group = list(neighbours)
        if not key:
            for variant in group:
                yield Line(f"{indent}if {variant.call}:", variant.span)
                yield Line(f"{indent}    return True")
        elif key[0] == "case":
            yield from _switch(group, depth, indent)
        elif key[0] == "let":
            yield Line(f"{indent}{key[1]} = {key[2]}", group[0].span)
            yield from decision_tree(group, depth + 1, indent)
        else:
            yield Line(f"{indent}if {key[2]}:", group[0].span)
            yield from decision_tree(group, depth + 1, f"{indent}    ")


def _switch(variants: Sequence[Variant], depth: int, indent: str) -> Iterator[Line]:
    cases: dict[str, list[Variant]] = {}
    for variant in variants:
        cases.setdefault(variant.steps[depth].code, []).append(variant)
    subject = variants[0].steps[depth].target
    for index, (name, group) in enumerate(cases.items()):
        # Python's compiler recurses on each `elif`, so a long chain starts afresh now and then.
        yield Line(f"{indent}{'elif' if index % 50 else 'if'} {subject} is {name}:")
        yield from decision_tree(group, depth + 1, f"{indent}    ")
