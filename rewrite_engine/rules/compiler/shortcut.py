"""Works out, when a rule compiles, the edits that the rewriter would make in its commonest case.

That case is a simple rule that turns a tree of pure ops, which nothing else uses, into a smaller one. Which ops go and
how each use count changes then follow from the rule alone, so the firing can be a few assignments. Every other case,
and the first firing on each combination of types, takes the general path. The reference matcher always does, and the
property tests require the same module from both.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rewrite_engine.ir.definitions import OpDef
from rewrite_engine.rules.compiler import model
from rewrite_engine.rules.compiler.steps import tuple_of


class _Unsuited(Exception):
    """The rule is not of the kind that has a shortcut."""


class _Source:
    """The shape of a source pattern. `pattern` is the same with a variable for every leaf."""

    def __init__(self, pattern: model.Pattern) -> None:
        self.ops: dict[str, OpDef] = {}
        # The ops below the root and the constants, in the order in which the matcher lists them.
        self.matched: list[str] = []
        self.leaves: Counter[str] = Counter()
        self.added: list[str] = []
        self.pattern = self._visit(pattern)

    def _visit(self, pattern: model.Pattern) -> model.Pattern:
        match pattern:
            case model.Typed():
                return pattern._replace(inner=self._visit(pattern.inner))
            case model.Anything():
                self.added.append(f"_{len(self.added)}_")
                return self._visit(model.Capture(pattern.span, self.added[-1], pattern))
            case model.Capture(inner=model.Anything()) | model.Same() if self.ops:
                self.leaves[pattern.variable] += 1
            case model.Constant() if self.ops:
                self.matched.append(f"m{len(self.matched)}")
                self.leaves[self.matched[-1]] += 1
            case model.Operation(definition=OpDef() as definition, operands=items, grouped=False, result=None):
                if items.rest or items.optional or not _is_pure(definition):
                    raise _Unsuited
                name = f"m{len(self.matched)}" if self.ops else "op"
                self.matched += [name] if self.ops else []
                self.ops[name] = definition
                return pattern._replace(operands=items._replace(first=tuple(map(self._visit, items.first))))
            case _:
                raise _Unsuited
        return pattern


def _is_pure(definition: OpDef) -> bool:
    return definition.effect == "pure" and not (definition.effect_of or definition.terminator)


def _builds(code: model.Code) -> Iterator[model.Build]:
    if code.build:
        yield code.build
        for operand in code.operands:
            yield from _builds(operand)


def _variables(code: model.Code) -> set[str]:
    return set().union(*map(_variables, code.operands)) if code.build else {code.text}


def shortcut(rule: model.Rule) -> tuple[model.Rule, list[str]]:
    """The statements to put in front of a rule's general path, if any, and the rule with the variables they need."""
    result = rule.result if rule.result.build else next(iter(rule.result.operands), None)
    if not rule.simple or result is None or not result.single:
        return rule, []
    try:
        source = _Source(rule.source)
    except _Unsuited:
        return rule, []
    builds = list(_builds(result))
    # A result of the same kind and size might equal the match, which only the general path can tell.
    could_be_equal = builds and builds[0].definition is source.ops["op"] and len(builds) >= len(source.ops)
    if could_be_equal or not all(_is_pure(build.definition) for build in builds):
        return rule, []

    below = [name for name in source.ops if name != "op"]
    tests = [f"{name}.uses == 1" for name in below]
    tests += [f"not ({name}.regions or {name}.successors)" for name, op in source.ops.items() if op.open or op.regions]
    edits = [f"run.firings.append(({rule.info}, len(entries), op, matched, {tuple_of(list(rule.variables))}))"]
    lost, kept = source.leaves, _variables(result)
    if builds:
        tests.append(f"(form := run.forms.get({builds[0].key}))")
        edits += _update(result, source)
        lost.subtract(operand.text for operand in result.operands if not operand.build)
    else:
        tests += "op.uses", f"{result.text}.type is op.type", f"{result.text} is not op"
        edits.append(f"run.rewriter.replace_uses(op, {result.text})")
        below.insert(0, "op")
    for name in below:
        edits += f"{name}.prev.next = {name}.next", f"{name}.next.prev = {name}.prev"
        edits += f"{name}.live = {name}.uses = 0", f"entries.append({name})"
    edits += (f"{name}.uses -= {count}" for name, count in lost.items() if count and name in kept)
    for name, count in lost.items():
        if name not in kept:
            edits += (
                f"if {name}.uses > {count}: {name}.uses -= {count}",
                f"else: run.rewriter.release([{name}] * {count})",
            )
    lines = [f"{tuple_of(source.matched)[1:-1]} = matched"] if source.matched else []
    lines += f"if {' and '.join(tests)}:", *(f"    {edit}" for edit in ("entries = run.entries", *edits, "return True"))
    return rule._replace(source=source.pattern, parameters=rule.parameters | dict.fromkeys(source.added, "_")), lines


def _update(result: model.Code, source: _Source) -> Iterator[str]:
    """Turn the root into the result's top op. The use counts of the source's leaves are left for the caller."""
    assert result.build
    yield f"operands = [{', '.join(operand.text for operand in result.operands)}]"
    yield f"loc = {tuple_of([*(f'{name}.loc' for name in reversed(source.matched)), 'op.loc'])}"
    if any(operand.build for operand in result.operands):
        yield "run.place_pending(op, loc)"
    yield "entries.append((op, op.name, op.attrs, op.operands, op.loc))"
    yield f"op.name, op.attrs = {result.build.name}, form.attrs"
    yield "op.operands, op.loc = operands, loc"
    yield "run.rewriter.touched.append(op)"
    for index, operand in enumerate(result.operands):
        if operand.build:
            yield f"operands[{index}].add_use(op)"
        elif source.leaves[operand.text] > 1:
            # With several uses, `links` is a list already.
            yield f"{operand.text}.links.append(op)"
        else:
            yield f"{operand.text}.add_use(op); {operand.text}.uses -= 1"
