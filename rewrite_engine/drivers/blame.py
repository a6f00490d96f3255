"""Turns an exception in a running rule into an error that points at the rule and at the op."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from traceback import walk_tb

from rewrite_engine.diagnostics import Diagnostic, Error, RuleError, Span, listed, note
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.verifier import brief
from rewrite_engine.rules.functions import Builtin, catalogue
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.stages import Misbuilt
from rewrite_engine.rules.runtime.values import Data, Refused, describe, noun
from rewrite_engine.text.module import Module

_UNTYPED_CONSTANT = re.compile(r"\bconst\((?:[^(),]|\([^()]*\))*\)(?!\s*:)")


def blame(error: Exception, ruleset: RuleSet, module: Module) -> Error | None:
    """None when no rule was running, so that the fault is the engine's own."""
    frames = ruleset.frames(error.__traceback__)
    spans = [span for span, _ in frames]
    ops = [op for _, frame in frames if isinstance(op := frame.f_locals.get("op"), Op)]
    if isinstance(error, Misbuilt) and error.site.span:
        spans.append(error.site.span)
        ops = ops or ([error.op] if isinstance(error.op, Op) else [])
    if not spans:
        return None
    rules = [(span, rule) for span in spans for rule in ruleset.rules if rule.span and _holds(rule.span, span)]
    who = f"rule '{rules[-1][1].name}'" if rules else "a rule"
    place = module.span(ops[-1]) if ops else None
    if isinstance(error, Refused):
        return Error(str(error), place, [note(f"reported by {who}", spans[-1])])
    notes: list[Diagnostic] = [note("called from here", rules[-1][0])] if rules and rules[-1][0] != spans[-1] else []
    if isinstance(error, Misbuilt) and "type" in str(error) and (found := _UNTYPED_CONSTANT.search(spans[-1].text)):
        constant = Span(spans[-1].source, spans[-1].start + found.start(), spans[-1].start + found.end())
        notes.append(note("this constant has the root's type; give another as in const(0, type_of($x))", constant))
    notes += [note(f"while rewriting this {ops[-1].name}", place)] if ops else []
    return RuleError(f"{who} failed: {reason_for(error)}", spans[-1], notes)


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source is inner.source and outer.start <= inner.start < outer.end


def reason_for(error: Exception) -> str:
    if isinstance(error, Invalid):
        return str(error)
    if isinstance(error, RecursionError):
        return "it recurses too deeply"
    for builtin, given in _calls(error):
        return f"{builtin.name} cannot take {listed([f'{noun(each)}, {brief(describe(each))}' for each in given])}"
    # It comes from one of the user's helpers.
    return str(error) or type(error).__name__


def _calls(error: Exception) -> Iterator[tuple[Builtin, Sequence[Data]]]:
    """The built-in functions that were running, with their arguments."""
    for frame, _ in walk_tb(error.__traceback__):
        builtin = catalogue().get(frame.f_code.co_name.removesuffix("_"))
        if builtin and builtin.function.__code__ is frame.f_code:
            given = [frame.f_locals.get(name) for name in builtin.parameters]
            given += given.pop() or () if builtin.most is None else ()
            yield builtin, given
    question, arguments = getattr(error, "asked", (None, ()))
    yield from ((builtin, arguments) for builtin in catalogue().values() if question and builtin.question is question)
