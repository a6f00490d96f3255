"""Writes a checked rule set as a Python module that a person can read. `rwr rules --python` prints it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rewrite_engine.diagnostics import Span
from rewrite_engine.rules.compiler import model
from rewrite_engine.rules.compiler.checker import Program
from rewrite_engine.rules.compiler.decision_tree import Line, Variant, decision_tree
from rewrite_engine.rules.compiler.shortcut import shortcut
from rewrite_engine.rules.compiler.steps import Lowering, Step, comprehension, tuple_of, variants
from rewrite_engine.rules.runtime import support
from rewrite_engine.rules.runtime.compiled import ANY_CONSTANT, ANY_OP

# Steps past this many leave the decision tree, because Python limits indentation.
MAX_SHARED_STEPS = 60
BLANK = Line("")


def generate(program: Program) -> list[Line]:
    writer = _Writer(program)
    pure = _pure_functions(program)
    for name, function in program.functions.items():
        writer.function(name, ["run", *function.parameters], function.syntax.span)
        if name in pure and re.search(r" for |\(run\b", function.body.text):
            writer.lines.insert(-1, Line("@remembered"))
        writer.lines += (
            Line("    run.count_call()", function.syntax.span),
            Line(f"    return {function.body.text}", function.body.span),
        )
    stages = [writer.stage(stage) for stage in program.stages]
    context = program.context
    return [
        Line(f"from {support.__name__} import {', '.join(support.__all__)}"),
        *map(Line, sorted(context.imports)),
        BLANK,
        *(Line(f"{name} = {code}") for code, name in context.constants.items()),
        *writer.lines,
        BLANK,
        BLANK,
        Line(f"DECLARATIONS = {program.declarations!r}"),
        Line("STAGES = ["),
        *(Line(f"    {stage},") for stage in stages),
        Line("]"),
    ]


def _pure_functions(program: Program) -> set[str]:
    """The defs that use the run only to pass it to each other."""
    pure = set(program.functions)
    while True:
        users = {name: re.findall(r"(\w+\(|)\brun\b", program.functions[name].body.text) for name in pure}
        impure = {name for name, calls in users.items() if any(call[:-1] not in pure for call in calls)}
        if not impure:
            return pure
        pure -= impure


def _comment(span: Span) -> Iterator[Line]:
    yield Line(f"# {span.source.name!a}, line {span.line}")
    for line in span.text.splitlines():
        yield Line("#   " + "".join(character if character.isprintable() else " " for character in line).rstrip())


def _reach(pattern: model.Pattern, depth: int, table: dict[str, int]) -> None:
    """Note how far below a root each kind of op is read. What regions and clauses read is watched as it happens."""
    if isinstance(pattern, model.Operation | model.Constant):
        definition = pattern.definition if isinstance(pattern, model.Operation) else None
        name = definition.name if definition else ANY_OP if isinstance(pattern, model.Operation) else ANY_CONSTANT
        if depth > table.get(name, 0):
            table[name] = depth
        depth += 1
    if not isinstance(pattern, model.Body):
        for part in model.parts(pattern):
            _reach(part, depth, table)


class _Writer:
    def __init__(self, program: Program) -> None:
        self.context = program.context
        self.lines: list[Line] = []

    def function(self, name: str, parameters: Sequence[str], about: Span | None = None) -> None:
        self.lines += BLANK, BLANK, *(_comment(about) if about else ()), Line(f"def {name}({', '.join(parameters)}):")

    def stage(self, stage: model.Stage) -> str:
        reach: dict[str, int] = {}
        for rule in stage.rules:
            _reach(rule.source, 0, reach)
        rules = ", ".join(f"({rule.info}, {rule.benefit}, {rule.fire!r})" for rule in (*stage.rules, *stage.casts))
        parts = [repr(stage.name), repr(stage.mode), f"[{rules}]", self._matchers(stage.rules), repr(reach)]
        if stage.mode != "greedy":
            legality = [
                f"({entry.target!r}, {entry.legal}, {entry.test and self._test('legality', 'op', entry.test)})"
                for entry in stage.legality
            ]
            types = [self._test("convert", "type", code) for code in stage.types]
            parts += tuple_of(legality), tuple_of(types), self._matchers(stage.casts)
        return f"Stage({', '.join(parts)})"

    def _test(self, hint: str, subject: str, code: model.Code) -> str:
        name = self.context.unique(hint)
        self.function(name, ["run", subject], code.span)
        self.lines.append(Line(f"    return {code.text}", code.span))
        return name

    def _matchers(self, rules: Sequence[model.Rule]) -> str:
        """A dict of one function for each root op, and one under ANY_OP for the rest."""
        by_root: dict[str, list[tuple[Variant, bool]]] = {repr(ANY_OP): []}
        for rule, short in map(shortcut, rules):
            self._fire(rule, short)
            for lowering in variants(self.context, rule.source):
                first = lowering.steps[0]
                named = first.kind == "case" and first.target == "op.name"
                if named and first.code not in by_root:
                    by_root[first.code] = list(by_root[repr(ANY_OP)])
                variant = self._variant(rule, lowering, lowering.steps[named:])
                for root in [first.code] if named else by_root:
                    by_root[root].append((variant, rule.simple and not any("run" in s.code for s in lowering.steps)))
        entries = []
        for root, group in by_root.items():
            if group:
                name = self.context.unique(f"match_{root.lower() if root.isidentifier() else 'any_op'}")
                self.function(name, ["run", "op"])
                if not all(simple for _, simple in group):
                    self.lines.append(Line("    run.root, run.calls = op, 0"))
                self.lines += *decision_tree([variant for variant, _ in group]), Line("    return False")
                entries.append(f"{root}: {name}")
        return f"{{{', '.join(entries)}}}"

    def _variant(self, rule: model.Rule, lowering: Lowering, steps: list[Step]) -> Variant:
        """The variant for the tree. From the first loop or guard on, it goes on in a function of its own."""
        arguments = [tuple_of(lowering.matched), *(lowering.aliases.get(name, name) for name in rule.parameters)]
        call = f"{rule.fire}(run, op, {', '.join(arguments)})"
        shared = list(
            takewhile(lambda step: step.kind != "for" and "lambda" not in step.code, steps[:MAX_SHARED_STEPS])
        )
        if rest := steps[len(shared) :]:
            known = [name for step in shared if step.kind == "let" for name in re.findall(r"\w+", step.target)]
            parameters = ["run", "op", *dict.fromkeys(known)]
            name = self.context.unique(f"search_{rule.name}")
            self.function(name, parameters)
            search = [
                "    return any(",
                *(f"        {part}" for part in comprehension(call, rest, "\n").split("\n")),
                "    )",
            ]
            self.lines += (Line(text, rule.syntax.source.span) for text in search)
            call = f"{name}({', '.join(parameters)})"
        return Variant(tuple(shared), call, rule.syntax.source.span)

    def _fire(self, rule: model.Rule, short: list[str]) -> None:
        self.function(rule.fire, ["run", "op", "matched", *rule.parameters], rule.syntax.span)
        if rule.simple:
            self.lines += (Line(f"    {text}", rule.result.span) for text in (*short, f"return {rule.result.text}"))
            return
        lowering, spans = Lowering(self.context), list[Span]()
        for clause in rule.clauses:
            lowering.clauses([clause])
            spans += [clause.span] * (len(lowering.steps) - len(spans))
        lowering.use(rule.result.text)
        spans += [rule.result.span] * (len(lowering.steps) - len(spans))
        self.lines.append(Line("    try:"))
        result = rule.result.text
        for index, (step, span) in enumerate(zip(lowering.steps, spans, strict=True)):
            if step.kind == "for":
                result = f"any({comprehension(result, lowering.steps[index:])})"
                break
            text = f"{step.target} = {step.code}" if step.kind == "let" else f"if not ({step.condition}): return False"
            self.lines.append(Line(f"        {text}", span))
        self.lines.append(Line(f"        return {result}", rule.result.span))
        ending = "except Declined as reason:", "    return run.decline(reason)", "finally:", "    run.pending.clear()"
        self.lines += (Line(f"    {text}") for text in ending)
