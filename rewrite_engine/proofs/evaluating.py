"""Runs one rule of the rule IR along one path.

Every firing of the rule, on a program within the scope, is a case of some path that ends with a replacement. The
converse need not hold: a condition that cannot be modelled is taken to be true, which only makes more to prove.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from rewrite_engine.diagnostics import Span
from rewrite_engine.proofs import functions, meanings, numbers
from rewrite_engine.proofs.building import build
from rewrite_engine.proofs.graph import Graph, Others, node_of
from rewrite_engine.proofs.operators import Operators, really
from rewrite_engine.rules import model
from rewrite_engine.rules.functions import Builtin
from rewrite_engine.rules.runtime.support import parse_literal
from rewrite_engine.rules.runtime.values import Data, Items
from rewrite_engine.symbolic.paths import Impossible, Unmodelled
from rewrite_engine.symbolic.sites import Flags, Site
from rewrite_engine.symbolic.tensors import Tensor
from rewrite_engine.symbolic.terms import Term, both, is_term

Bindings = Mapping[str, Data]

MAX_DEPTH = 24
MAX_STEPS = 50_000


class TooLong(Exception):
    """The rule computes more than a proof can follow."""


class Evaluator:
    """With `must`, a pattern or clause is assumed to hold, in each of its ways on a path of its own.

    Otherwise the path branches on it, and the ways come in order. Unless the rule `sees_order`, the operands of a
    commutative op need to be tried in only one.
    """

    def __init__(
        self, graph: Graph, defs: Mapping[Span, model.Function], meant: Sequence[model.Rule], sees_order: bool
    ) -> None:
        self.graph, self.path = graph, graph.path
        self.operators = Operators(graph)
        self.defs = defs
        self.sees_order = sees_order
        self._depth = self._steps = 0
        graph.meanings = {rule.name: partial(meanings.encode, graph, partial(self._meaning, rule)) for rule in meant}

    def _meaning(self, rule: model.Rule, site: Site) -> list[Tensor]:
        """What the rule that lowers an op gives for it."""
        if self._depth >= MAX_DEPTH:
            raise TooLong
        for name, declared in site.definition.attributes.items():
            if declared.kind.name.startswith("a number of type i") and not declared.optional:
                site.integer(name)
        self.graph.producers |= dict.fromkeys(site.results, site)
        ways = self._match(rule.source, node_of(site), {}, False)
        bindings = next((found for way in ways for found in self._clauses(rule.clauses, way, False)), None)
        self._depth += 1
        try:
            values = None if bindings is None else self.operators.items(self.evaluate(rule.result, bindings))
        finally:
            self._depth -= 1
        if values is None or not all(isinstance(value, Tensor) for value in values):
            raise Unmodelled(f"the meaning of {rule.name}")
        return list(values)

    def replacement(self, rule: model.Rule) -> list[Tensor]:
        """The values that take the place of the root's results."""
        if rule.joined:
            raise Unmodelled("several roots")
        source = self._one_root(rule.source)
        (top,) = model.roots(source)
        if not isinstance(top, model.Operation) or top.definition is None:
            raise Unmodelled("a pattern for any op")
        if top.regions:
            raise Unmodelled(top.definition.name)
        root = self.graph.start(top.definition, self._counts(top, True))
        bindings = _the_way(self._match(source, root, {}, True))
        bindings = _the_way(self._clauses(rule.clauses, bindings, True))
        self.path.assume(self.path.allows())
        values, results = self.operators.items(self.evaluate(rule.result, bindings)), self.graph.root.results
        if not values or not all(isinstance(value, Tensor) for value in values):
            raise Unmodelled("such a result")
        if any(value in self.graph.bare for value in values):
            raise Unmodelled("an op that takes over attributes after it is built")
        self.path.assume(len(values) == len(results))
        for value, result in zip(values, results, strict=True):
            self.graph.assume_equal(value.type, result.type)
        return list(values)

    def _one_root(self, pattern: model.Pattern) -> model.Pattern:
        """The source, with one of the alternatives that it has at the top."""
        if isinstance(pattern, model.Either):
            return pattern._replace(options=(self._one_root(self.path.choose(pattern.options)),))
        if isinstance(pattern, model.Capture | model.Typed | model.Where):
            return pattern._replace(inner=self._one_root(pattern.inner))
        return pattern

    # Clauses and patterns

    def _holds(self, condition: Term, must: bool) -> bool:
        if must:
            self.path.assume(condition)
        return must or self.path.decide(condition)

    def _clauses(self, clauses: Sequence[model.Clause], bindings: Bindings, must: bool) -> Iterator[Bindings]:
        if not clauses:
            yield bindings
            return
        ways = self._clause(clauses[0], bindings, must)
        if must:
            try:
                ways = iter([_the_way(ways)])
            except Unmodelled as reason:
                ways = iter([{**bindings, **dict.fromkeys(model.bound_in(clauses[0]), reason)}])
        for found in ways:
            yield from self._clauses(clauses[1:], found, must)

    def _clause(self, clause: model.Clause, bindings: Bindings, must: bool) -> Iterator[Bindings]:
        value = self.evaluate(clause.value, bindings)
        if clause.pattern is None:
            yield from [bindings] if self._holds(self.operators.truth(value), must) else []
            return
        subjects = self.operators.items(value) if clause.each else [value]
        for subject in [self.path.choose(subjects)] if must else subjects:
            yield from self._match(clause.pattern, subject, bindings, must)

    def _match(self, pattern: model.Pattern, subject: Data, bindings: Bindings, must: bool) -> Iterator[Bindings]:
        match pattern:
            case model.Anything():
                yield bindings
            case model.Capture():
                yield from self._match(pattern.inner, subject, {**bindings, pattern.variable: subject}, must)
            case model.Same() | model.Equal():
                node = model.Read(*pattern) if isinstance(pattern, model.Same) else pattern.value
                if self._holds(self.operators.equal(subject, self.evaluate(node, bindings), must), must):
                    yield bindings
            case model.Typed():
                for found in self._match(pattern.inner, subject, bindings, must):
                    if isinstance(subject, Tensor | Site):
                        types = tuple([value.type for value in self.operators.items(subject)])
                        if isinstance(pattern.type, model.Items):
                            yield from self._match(pattern.type, types, found, must)
                        elif len(types) == 1:
                            yield from self._match(pattern.type, types[0], found, must)
            case model.Constant():
                if (number := self.graph.splat(subject, must)) is not None:
                    yield from self._match(pattern.value, number, bindings, must)
            case model.Items():
                if isinstance(subject, tuple | Flags):
                    yield from self._items(pattern, self.operators.items(subject), bindings, must)
            case model.Fields() if not isinstance(subject, Others):
                if isinstance(subject, dict):
                    yield from self._fields(pattern.fields, subject.get, bindings, must)
            case model.Operation():
                if isinstance(subject, Tensor | Site):
                    yield from self._operation(pattern, subject, bindings, must)
            case model.Either():
                unbound = {**bindings, **dict.fromkeys(pattern.variables)}
                for option in [self.path.choose(pattern.options)] if must else pattern.options:
                    yield from self._match(option, subject, unbound, must)
            case model.Where():
                for found in self._match(pattern.inner, subject, bindings, must):
                    yield from self._clauses(pattern.clauses, found, must)
            case _:
                raise Unmodelled("such a pattern")

    def _operation(
        self, pattern: model.Operation, subject: Tensor | Site, bindings: Bindings, must: bool
    ) -> Iterator[Bindings]:
        definition = pattern.definition
        if definition is None or pattern.grouped or pattern.regions:
            raise Unmodelled(definition.name if definition else "a pattern for any op")
        if definition.constant:
            if pattern.attributes or pattern.other_attributes:
                raise Unmodelled("the attribute of a constant")
            if self.graph.is_constant(subject, must, definition.name):
                yield from self._items(pattern.operands, (), bindings, must)
            return
        site = self.graph.as_op(subject, definition, pattern.result, self._counts(pattern, must), must)
        if site is None:
            return
        orders = [site.operands]
        if pattern.commutes and (self.sees_order or not must):
            orders.append((*site.operands[1::-1], *site.operands[2:]))
        for order in [self.path.choose(orders)] if must else orders:
            for matched in self._items(pattern.operands, order, bindings, must):
                for found in self._fields(pattern.attributes, site.attribute, matched, must):
                    others = Others(site, [field.name for field in pattern.attributes])
                    yield from self._match(
                        pattern.other_attributes or model.Anything(pattern.span), others, found, must
                    )

    def _counts(self, pattern: model.Operation, must: bool) -> Sequence[int]:
        assert pattern.definition
        items = pattern.operands
        least = len(items.first) + len(items.last)
        most = None if items.rest or not must else least + len(items.optional)
        return self.graph.counts(pattern.definition, least if must else 0, most)

    def _items(self, pattern: model.Items, items: Items, bindings: Bindings, must: bool) -> Iterator[Bindings]:
        front, end = [*pattern.first, *pattern.optional], len(items) - len(pattern.last)
        if end < len(pattern.first) or (end > len(front) and not pattern.rest):
            return
        pairs = list(zip(front, [*items, *[None] * len(front)], strict=False))
        if pattern.rest:
            pairs += (pattern.rest, items[len(front) : end]), *zip(pattern.last, items[end:], strict=True)
        yield from self._all(pairs, bindings, must)

    def _all(self, pairs: Sequence[tuple[model.Pattern, Data]], bindings: Bindings, must: bool) -> Iterator[Bindings]:
        if not pairs:
            yield bindings
            return
        for found in self._match(*pairs[0], bindings, must):
            yield from self._all(pairs[1:], found, must)

    def _fields(
        self, fields: Sequence[model.Field], get: Callable[[str], Data], bindings: Bindings, must: bool
    ) -> Iterator[Bindings]:
        pairs = [(field.value, get(field.name)) for field in fields]
        if all(field.optional or value is not None for field, (_, value) in zip(fields, pairs, strict=True)):
            yield from self._all(pairs, bindings, must)

    # Expressions

    def evaluate(self, node: model.Expression, bindings: Bindings) -> Data:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooLong
        match node:
            case model.Literal():
                return node.value
            case model.Spelled():
                return parse_literal(node.text)
            case model.Read():
                if isinstance(value := bindings[node.variable], Unmodelled):
                    raise value
                return value
            case model.ListOf():
                return self._spread(node.items, bindings)
            case model.StructOf():
                return self._struct(node, bindings)
            case model.Operator(symbol="and" | "or"):
                return self._shortcut(node, bindings)
            case model.Operator():
                return self.operators.apply(node.symbol, *self._spread(node.operands, bindings))
            case model.Call():
                return self._call(node, self._spread(node.operands, bindings))
            case model.Each():
                return self._each(node, bindings)
            case model.Choice():
                return self._choice(node, bindings)
            case model.Build(regions=()):
                name, operands = self.evaluate(node.name, bindings), self._spread(node.operands, bindings)
                fields = self._struct(node.attributes, bindings) if node.attributes else {}
                types = self.evaluate(node.types, bindings) if node.types else None
                return build(self.operators, name, operands, fields, types, node.top)
            case model.Offer():
                return self.evaluate(node.value, bindings)
        raise Unmodelled("regions" if isinstance(node, model.Build | model.NewRegion) else "such an expression")

    def _spread(self, nodes: Sequence[model.Expression], bindings: Bindings) -> Items:
        found: list[Data] = []
        for node in nodes:
            if isinstance(node, model.Spread):
                found += self.operators.items(self.evaluate(node.value, bindings))
            else:
                found.append(self.evaluate(node, bindings))
        return tuple(found)

    def _struct(self, node: model.StructOf, bindings: Bindings) -> dict[str, Data]:
        found: dict[str, Data] = {}
        for entry in node.entries:
            value = self.evaluate(entry.value, bindings)
            if entry.name:
                found[entry.name] = value
            elif isinstance(value, Others):
                found |= {name: item for name in value.names if (item := value.site.attribute(name)) is not None}
            else:
                really(found.update, value)
        return found

    def _call(self, node: model.Call, arguments: Items) -> Data:
        if isinstance(node.function, Builtin):
            return functions.call(self.operators, node.function, arguments)
        if isinstance(node.function, str):
            raise Unmodelled(f"the helper {node.function}")
        if self._depth >= MAX_DEPTH:
            raise TooLong
        function = self.defs[node.function]
        self._depth += 1
        try:
            return self.evaluate(function.body, dict(zip(function.parameters, arguments, strict=True)))
        finally:
            self._depth -= 1

    def _branch(self, condition: Term, then: Callable[[], Data], otherwise: Callable[[], Data]) -> Data:
        """Where both sides are plain numbers, one term stands for the two and the path need not branch."""
        sides = is_term(condition) and self.path.guess(lambda: (then(), otherwise()))
        if sides and (one := numbers.merged(condition, *sides[0])) is not None:
            return one
        return then() if self.path.decide(condition) else otherwise()

    def _shortcut(self, node: model.Operator, bindings: Bindings) -> Data:
        first = self.evaluate(node.operands[0], bindings)
        sides = [lambda: self.evaluate(node.operands[1], bindings), lambda: first]
        return self._branch(self.operators.truth(first), *(sides if node.symbol == "and" else sides[::-1]))

    def _choice(self, node: model.Choice, bindings: Bindings) -> Data:
        def otherwise() -> Data:
            if node.otherwise is None:
                raise Impossible
            return self.evaluate(node.otherwise, bindings)

        if any(clause.pattern for clause in node.clauses):
            found = next(self._clauses(node.clauses, bindings, False), None)
            return otherwise() if found is None else self.evaluate(node.then, found)
        holds = self._conditions(node.clauses, bindings)
        return self._branch(holds, lambda: self.evaluate(node.then, bindings), otherwise)

    def _conditions(self, clauses: Sequence[model.Clause], bindings: Bindings) -> Term:
        if not clauses:
            return True
        first = self.operators.truth(self.evaluate(clauses[0].value, bindings))
        return self._branch(first, lambda: self._conditions(clauses[1:], bindings), bool) if clauses[1:] else first

    def _each(self, node: model.Each, bindings: Bindings) -> Data:
        if kept := self.path.guess(lambda: self._filtered_flags(node, bindings)):
            return kept[0]
        return tuple([self.evaluate(node.item, found) for found in self._clauses(node.clauses, bindings, False)])

    def _filtered_flags(self, node: model.Each, bindings: Bindings) -> Flags:
        """`[$flag for $flag in FLAGS if ...]`, without a path for each set of flags."""
        loop, *tests = node.clauses
        match loop.pattern, node.item:
            case model.Capture(variable=name, inner=model.Anything()), model.Read(variable=item) if item == name:
                flags = self.evaluate(loop.value, bindings)
                if loop.each and isinstance(flags, Flags) and not any(test.pattern for test in tests):
                    passes = {flag: self._conditions(tests, {**bindings, name: flag}) for flag in flags.present}
                    return Flags({flag: both(present, passes[flag]) for flag, present in flags.present.items()})
        raise Unmodelled("another list")


def _the_way(ways: Iterator[Bindings]) -> Bindings:
    for bindings in ways:
        return bindings
    raise Impossible
