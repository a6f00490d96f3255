"""Writes a program's defs, rules and stages."""

from __future__ import annotations

from collections.abc import Mapping

from rewrite_engine.diagnostics import Source
from rewrite_engine.rules import model, plan
from rewrite_engine.rules.emit.expressions import Writer, literal
from rewrite_engine.rules.emit.output import Function, Line, Output, targets, tuple_of
from rewrite_engine.rules.emit.patterns import Lowering
from rewrite_engine.rules.infer import Kinds
from rewrite_engine.rules.kinds import VALUE
from rewrite_engine.rules.resolve.declarations import Program


def emit(program: Program, kinds: Kinds, planner: plan.Planner, sources: Mapping[Source, int]) -> list[list[Line]]:
    """The module in parts, each of which can be compiled by itself."""
    emitter = _Emitter(program, kinds, planner, Output(sources))
    for function in program.functions.values():
        emitter.definition(function)
    stages = [emitter.stage(stage) for stage in program.stages]
    output = emitter.output
    if program.declarations:
        output.runtime("stages", "Declaration")
    ending = [f"DECLARATIONS = {program.declarations!r}", f"STAGES = [{', '.join(stages)}]"]
    if program.clauses:
        clauses = [
            f"({op!r}, {clause.keyword!r}, {output.span(clause.span)}, {function and emitter.test(function)})"
            for op, clause, function in program.clauses
        ]
        ending += f"CLAUSES = {tuple_of(clauses)}", f"MEANINGS = {emitter.stage(program.meanings)}"
    ending = [*output.questions(), *output.trailer, *ending]
    return [output.header(), *(f.lines for f in output.functions), *([Line(text)] for text in ending)]


class _Emitter:
    def __init__(self, program: Program, kinds: Kinds, planner: plan.Planner, output: Output) -> None:
        self.kinds = kinds
        self.planner = planner
        self.output = output
        self.defs = {key: output.unique(f"def_{function.name}") for key, function in program.functions.items()}
        # For each family, the functions written for its rules so far, by their text under its first name.
        self._families: dict[object, tuple[str, dict[tuple[Line, ...], str]]] = {}

    def _writer(self, name: str, recursing: bool = False) -> Writer:
        return Writer(self.output, self.kinds, self.planner, self.defs, name, recursing)

    def definition(self, function: model.Function) -> None:
        key, planner = function.span, self.planner
        effects, writer = planner.of_def(key), self._writer(self.defs[key], key in planner.leads_to[key])
        context = ["read", "new"] if effects & plan.BUILDS else ["read"]
        python = writer.function(self.defs[key], [*context, *function.parameters])
        if planner.leads_to[key]:
            python.write("read.count_call()", key)
        writer.returning(python, function.body)
        python.describe(key)
        self.output.functions += writer.functions

    def stage(self, stage: model.Stage) -> str:
        output = self.output
        parts = [repr(stage.name), repr(stage.mode), self._rules(stage.rules), repr(self.planner.reach(stage.rules))]
        if stage.mode != "greedy":
            legality = [f"({e.target!r}, {e.legal}, {e.test and self.test(e.test)})" for e in stage.legality]
            parts += tuple_of(legality), tuple_of([self.test(test) for test in stage.types]), self._rules(stage.casts)
        if self.planner.follows_symbols(stage.rules):
            parts.append("follows_symbols=True")
        name = output.unique("STAGE")
        output.trailer.append(f"{name} = {output.runtime('stages', 'Stage')}({', '.join(parts)})")
        return name

    def test(self, test: model.Function, context: tuple[str, ...] = ("read", "new")) -> str:
        writer = self._writer(self.output.unique(test.name))
        python = writer.function(writer.name, [*context, *test.parameters])
        writer.returning(python, test.body)
        python.describe(test.span)
        self.output.functions += writer.functions
        return writer.name

    def _rules(self, rules: tuple[model.Rule, ...]) -> str:
        return tuple_of([self._rule(self.planner.rule(rule)) for rule in rules])

    def _rule(self, planned: plan.RulePlan) -> str:
        output, rule = self.output, planned.rule
        syntax, name = rule.syntax, self._shared(planned)
        fields = (rule.name, syntax.doc, syntax.approximate, tuple(rule.variables.values()), syntax.tolerance)
        described = f"{output.runtime('stages', 'RuleInfo')}({output.span(syntax.span)}, {repr(fields)[1:-1]})"
        inputs = tuple(planned.bindings.index(variable) for variable in planned.inputs)
        parts = [output.constant(f"info_{rule.name}", described), str(rule.benefit), name, f"{name}___build"]
        parts += repr(inputs), str(planned.at_hand), repr(tuple(planned.outlines))
        parts.append(tuple_of([literal(member, output) for member in planned.members.values()]))
        if regions := plan.least_regions(rule.source):
            parts.append(f"regions={regions}")
        if self.planner.is_shallow(rule.source):
            parts.append("shallow=True")
        if opening := plan.opening(rule):
            parts.append(f"sieve={output.builtin(opening)}.sieve")
        # A family would need a test for each of its rules.
        if not rule.syntax.loops and (test := self.planner.type_test(rule)):
            parts.append(f"type_test={self.test(test, ('read',))}")
        compiled = output.unique(f"RULE_{rule.name.upper()}")
        output.trailer.append(f"{compiled} = {output.runtime('stages', 'CompiledRule')}({', '.join(parts)})")
        return compiled

    def _shared(self, planned: plan.RulePlan) -> str:
        """The name of the rule's matcher. A family's rules share one, unless their ops match in different ways."""
        rule, hint = planned.rule, f"match_{planned.rule.name}"
        if rule.syntax.span not in self._families:
            self._families[rule.syntax.span] = self.output.unique(hint), {}
        first, written = self._families[rule.syntax.span]
        functions = self._functions(planned, first)
        text = tuple(line for function in functions for line in function.lines)
        if text not in written:
            written[text] = self.output.unique(hint) if written else first
            functions = functions if written[text] == first else self._functions(planned, written[text])
            functions[0].describe(rule.syntax.span)
            self.output.functions += functions
        return written[text]

    def _functions(self, planned: plan.RulePlan, name: str) -> list[Function]:
        writer = self._writer(name)
        self._matcher(writer, planned)
        self._builder(writer, planned)
        return writer.functions

    def _matcher(self, writer: Writer, planned: plan.RulePlan) -> None:
        rule, function = planned.rule, writer.function(writer.name, ["read", "rule", "op"])
        lowering = Lowering(writer, source=True)
        lowering.pattern(rule.source, "op", VALUE)
        roots = {id(root) for root in model.roots(rule.source)} if len(model.roots(rule.source)) == 1 else set()
        nodes = [node for node in model.walk(rule.source, *planned.guards) if id(node) not in roots]
        if any(getattr(node, "member", "") for node in nodes):
            function.write(f"{targets(list(planned.members))} = rule.members")
            function.locals += planned.members
        if self.planner.effects(rule.source) & plan.BUILDS:
            function.write("new = rule.new")
            function.locals.append("new")
        with function.nested():
            writer.nest(function, lowering.steps)
            with function.nested():
                if planned.guards:
                    function.open("try", loop=True)
                    writer.nest(function, writer.steps(planned.guards))
                function.open(
                    f"if rule.fire({tuple_of(lowering.matched)}, {tuple_of(planned.bindings)})", rule.result.span
                )
                function.write("return True")
            if planned.guards:
                function.write(f"except {self.output.runtime('values', 'Declined')} as reason:")
                function.write("    rule.decline(reason)")
        function.write("return False")

    def _builder(self, writer: Writer, planned: plan.RulePlan) -> None:
        rule = planned.rule
        function = writer.function(f"{writer.name}___build", ["read", "new", *planned.members, *planned.inputs])
        steps = writer.steps(planned.rest)
        with function.nested():
            writer.nest(function, steps)
            if late := [variable for variable in rule.variables if variable not in planned.bindings]:
                function.write(f"new.bindings = {tuple_of(late)}")
            if function.loops:
                function.open(f"if plan := {writer.expression(rule.result)}", rule.result.span)
                function.write("return plan")
            else:
                writer.returning(function, rule.result)
