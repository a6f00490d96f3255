"""Lowers patterns and clauses to steps: assignments, tests and loops, each nested in the one before.

Choices, which are the order of commutative operands and `|`, are loops, and so are tried depth first, left to right.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from rewrite_engine.diagnostics import Span
from rewrite_engine.rules import model
from rewrite_engine.rules.emit.output import Function, Output, asking, targets, tuple_of
from rewrite_engine.rules.kinds import ANYTHING, LIST, VALUE, Kind


class Step(NamedTuple):
    """A `try` is a `let` that gives DECLINED if its code declines. `names` are what it binds."""

    kind: Literal["let", "try", "if", "for"]
    target: str
    code: str
    span: Span
    names: tuple[str, ...] = ()


class Host(Protocol):
    """What lowering needs of the writer of expressions."""

    output: Output

    def expression(self, node: model.Expression) -> str: ...
    def bare(self, node: model.Expression) -> str: ...
    def as_list(self, node: model.Expression) -> str: ...
    def kind(self, node: model.Expression) -> Kind: ...
    def temporary(self, hint: str) -> str: ...
    def helper(self, hint: str, nodes: Sequence[model.Node], extra: Sequence[str]) -> Function: ...
    def nest(self, function: Function, steps: Sequence[Step]) -> None: ...


class Lowering:
    """In a rule's `source`, a guard that declines merely fails, and `matched` collects the ops below the root.

    The worklist knows what a source reads. Everywhere else, and in its clauses and regions, it must be `asked`.
    """

    def __init__(self, host: Host, source: bool) -> None:
        self.host = host
        self.output = host.output
        self.source = source
        self.asked = not source
        self.steps: list[Step] = []
        self.matched: list[str] = []
        # Whether the index of rules has already looked at the root's name.
        self.root_known = True

    def _let(self, name: str, code: str, span: Span) -> str:
        if name != code:
            self.steps.append(Step("let", name, code, span, (name,)))
        return name

    def _test(self, code: str, span: Span) -> None:
        self.steps.append(Step("if", "", code, span))

    def _name(self, pattern: model.Pattern, hint: str) -> str:
        """What to call the subject of a pattern: the variable that it binds, if there is one."""
        while isinstance(pattern, model.Typed | model.Where):
            pattern = pattern.inner
        return pattern.variable if isinstance(pattern, model.Capture) else self.host.temporary(hint)

    def _match(self, pattern: model.Pattern, code: str, hint: str, kind: Kind = ANYTHING) -> None:
        if isinstance(pattern, model.Equal | model.Same):
            self.pattern(pattern, code, kind)
        elif not isinstance(pattern, model.Anything):
            self.pattern(pattern, self._let(self._name(pattern, hint), code, pattern.span), kind)

    def _compute(self, name: str, node: model.Expression, span: Span) -> str:
        code = self.host.bare(node)
        if self.source and not isinstance(node, model.Literal | model.Spelled | model.Read):
            self.steps.append(Step("try", name, code, span, (name,)))
            self._test(f"{name} is not {self.output.runtime('questions', 'DECLINED')}", span)
            return name
        return self._let(name, code, span)

    def _ask(self, question: str, *arguments: str) -> str:
        return asking(self.output.runtime("reading", question), arguments)

    def clauses(self, clauses: Sequence[model.Clause]) -> None:
        for clause in clauses:
            value, pattern, span = clause.value, clause.pattern, clause.span
            if pattern is None:
                holds = self._compute(self.host.temporary("holds"), value, span) if self.source else None
                self._test(holds or self.host.bare(value), span)
                continue
            kind = self.host.kind(value)
            if clause.each:
                self.loop(clause, self.host.as_list(value), kind.items if kind.must_be(LIST) else ANYTHING)
            elif isinstance(value, model.Read):
                self._apart(pattern, value.variable, kind)
            else:
                self._apart(pattern, self._compute(self._name(pattern, "it"), value, span), kind)

    def loop(self, clause: model.Clause, items: str, kind: Kind) -> None:
        pattern = clause.pattern or model.Anything(clause.span)
        item = self._name(pattern, "item")
        self.steps.append(Step("for", item, items, clause.span, (item,)))
        self._apart(pattern, item, kind)

    def _apart(self, pattern: model.Pattern, subject: str, kind: Kind) -> None:
        outer, self.asked = self.asked, True
        self.pattern(pattern, subject, kind)
        self.asked = outer

    def pattern(self, node: model.Pattern, subject: str, kind: Kind) -> None:
        span = node.span
        match node:
            case model.Capture():
                self._let(node.variable, subject, span)
                self.pattern(node.inner, subject, kind)
            case model.Same():
                self._test(f"{subject} {'is' if kind == VALUE else '=='} {node.variable}", span)
            case model.Equal():
                plain = not self.source or isinstance(node.value, model.Literal | model.Spelled)
                wanted = self.host.expression(node.value) if plain else self.host.temporary("wanted")
                self._test(f"{subject} == {wanted if plain else self._compute(wanted, node.value, span)}", span)
            case model.Typed():
                self.pattern(node.inner, subject, kind)
                self._typed(node, subject, kind)
            case model.Constant():
                number = self._name(node.value, "number")
                self._let(number, self._ask("NUMBER", subject) if self.asked else f"read.constant({subject})", span)
                self._test(f"{number} is not None", span)
                self._note_matched(subject)
                self.pattern(node.value, number, ANYTHING)
            case model.Items():
                if not kind.must_be(LIST):
                    self._test(f"isinstance({subject}, tuple)", span)
                self._items(node, subject, kind.items)
            case model.Fields():
                self._test(f"isinstance({subject}, dict)", span)
                for field in node.fields:
                    self._field(field, f"{subject}.get({field.name!r})")
            case model.Operation():
                self._operation(node, subject)
            case model.Body():
                body = self._let(self.host.temporary("body"), self._ask("BODY", subject), span)
                self._test(f"{body} is not None", span)
                outer, self.asked = self.asked, True
                self._items(node.arguments, f"{body}[0]", VALUE)
                self._match(node.terminator, f"{body}[1]", "terminator", VALUE)
                self.asked = outer
            case model.Either():
                self._either(node, subject, kind)
            case model.Where():
                self.pattern(node.inner, subject, kind)
                self.clauses(node.clauses)

    def _note_matched(self, op: str) -> None:
        if not self.asked and op != "op":
            self.matched.append(op)

    def _typed(self, node: model.Typed, subject: str, kind: Kind) -> None:
        if kind != VALUE:
            self._test(f"isinstance({subject}, {self.output.imported('ir.ops', 'Value')})", node.span)
        if isinstance(node.type, model.Items):
            self._match(node.type, f"{self.output.runtime('support', 'types_of')}({subject})", "types", LIST)
            return
        type = self._let(self._name(node.type, "type"), f"{subject}.type", node.span)
        self._test(f"{type} is not None", node.span)
        self.pattern(node.type, type, ANYTHING)

    def _field(self, field: model.Field, code: str) -> None:
        subject = self._let(self._name(field.value, "attribute"), code, field.span)
        if not field.optional:
            self._test(f"{subject} is not None", field.span)
        self.pattern(field.value, subject, ANYTHING)

    def _operation(self, node: model.Operation, op: str) -> None:
        definition, span = node.definition, node.span
        name = node.member or (self.output.op_name(definition.name) if definition else "''")
        if node.result is not None:
            op = self._let(self.host.temporary("producer"), self._ask("PRODUCER", op, str(node.result)), span)
            self._test(f"{op} is not None", span)
        if self.asked:
            self._test(f"read.opens({op}, {name})", span)
        elif op != "op" or not self.root_known:
            self._test(f"{op}.name is {name}" if definition else f"{op}.name", span)
        self._note_matched(op)
        self._match(node.name, f"{op}.name", "name")
        if node.grouped:
            self._items(node.operands, self._let(self.host.temporary("groups"), f"read.operand_groups({op})", span))
        else:
            fixed = definition and not definition.open and all(slot.arity == "one" for slot in definition.operands)
            self._items(node.operands, f"{op}.operands", VALUE, bool(fixed), node.commutes)
        for field in node.attributes:
            self._field(field, f"read.attribute({op}, {field.name!r})")
        if node.other_attributes:
            others = "read.other_attributes"
            self._match(node.other_attributes, f"{others}({op}, {tuple(f.name for f in node.attributes)!r})", "others")
        if node.regions:
            self._items(node.regions, self._let(self.host.temporary("parts"), f"{op}.regions + {op}.successors", span))
        if (self.asked or op != "op") and not (definition and definition.effect == "pure"):
            self._test(f"{self._ask('OBSTACLE', op, node.root or 'None')} is None", span)

    def _items(
        self, node: model.Items, items: str, kind: Kind = ANYTHING, counted: bool = False, commutes: bool = False
    ) -> None:
        """`counted` says that a signature has settled how many there are."""
        span, first, least = node.span, len(node.first), len(node.first) + len(node.last)
        exact = not node.rest and not node.optional
        if node.optional:
            self._test(f"{least} <= len({items}) <= {least + len(node.optional)}", span)
        elif (least or exact) and not (exact and counted):
            self._test(f"len({items}) {'==' if exact else '>='} {least}", span)
        names = [self._name(item, "operand" if kind == VALUE else "item") for item in node.first]
        given = [self.host.temporary("lhs"), self.host.temporary("rhs"), *names[2:]] if commutes else names
        if commutes or not all(isinstance(item, model.Anything) for item in node.first):
            self.steps.append(Step("let", targets(given), items if exact else f"{items}[:{first}]", span, (*given,)))
        if commutes:
            swapped = self.host.temporary("swapped")
            self.steps.append(Step("for", swapped, "False, True", span, (swapped,)))
            self._let(names[0], f"{given[1]} if {swapped} else {given[0]}", span)
            self._let(names[1], f"{given[0]} if {swapped} else {given[1]}", span)
        for item, name in zip(node.first, names, strict=True):
            self.pattern(item, name, kind)
        for index, item in enumerate(node.optional, first):
            self._match(item, f"({items}[{index}] if len({items}) > {index} else None)", "optional")
        if node.rest:
            part = f"[{first or ''}:{-len(node.last) or ''}]" if least else ""
            self._match(node.rest, f"tuple({items}{part})", "rest", LIST)
        for index, item in enumerate(node.last, -len(node.last)):
            self._match(item, f"{items}[{index}]", "last", kind)

    def _either(self, node: model.Either, subject: str, kind: Kind) -> None:
        """A generator gives the variables, and the ops matched, for each way in which an option holds."""
        function = self.host.helper("options", [node], [subject])
        collects = not self.asked
        for option in node.options:
            inner = Lowering(self.host, self.source)
            inner.asked, inner.root_known = self.asked, False
            inner.pattern(option, subject, kind)
            bound = {name for step in inner.steps for name in step.names}
            found = [name if name in bound else "None" for name in node.variables]
            with function.nested():
                self.host.nest(function, inner.steps)
                function.write(f"yield {tuple_of([*found, *[tuple_of(inner.matched)] * collects])}", option.span)
        names = [*node.variables, *[self.host.temporary("ops")] * collects]
        call = f"{function.name}({', '.join(function.parameters)})"
        self.steps.append(Step("for", targets(names) or "_", call, node.span, (*names,)))
        self.matched += [f"*{name}" for name in names[len(node.variables) :]]
