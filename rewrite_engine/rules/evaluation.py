"""Evaluates the model's expressions directly. It keeps nothing, and shares no code with the emitter."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from sys import intern
from typing import TypeAlias

from rewrite_engine.diagnostics import Span
from rewrite_engine.rules import model
from rewrite_engine.rules.functions import Builtin
from rewrite_engine.rules.runtime.coercing import spread
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.operators import OPERATORS, fields_of
from rewrite_engine.rules.runtime.planning import offer
from rewrite_engine.rules.runtime.reading import HELPER
from rewrite_engine.rules.runtime.stages import Site
from rewrite_engine.rules.runtime.support import op_name, parse_literal, unmet
from rewrite_engine.rules.runtime.values import Data, Items

Bindings: TypeAlias = Mapping[str, Data]
# Gives the bindings for each way in which some clauses hold.
Solver: TypeAlias = Callable[[Sequence[model.Clause], Bindings], Iterator[Bindings]]


class Evaluator:
    """`place` is the innermost expression that an exception has left."""

    def __init__(self, functions: Mapping[Span, model.Function], new: Draft, solve: Solver) -> None:
        self.functions = functions
        self.new = new
        self.solve = solve
        self.place: Span | None = None

    def value(self, node: model.Expression, bindings: Bindings) -> Data:
        self.place = None
        try:
            return self._cases(node, bindings)
        except Exception:
            self.place = self.place or node.span
            raise

    def _cases(self, node: model.Expression, bindings: Bindings) -> Data:
        match node:
            case model.Read():
                return bindings[node.variable]
            case model.Call():
                return self._call(node.function, self._items(node.operands, bindings))
            case model.Literal():
                return intern(node.value) if isinstance(node.value, str) else node.value
            case model.Spelled():
                return parse_literal(node.text)
            case model.Converted():
                return self.new.converted(self.value(node.value, bindings))
            case model.Spread():
                return spread(self.value(node.value, bindings))
            case model.ListOf():
                return self._items(node.items, bindings)
            case model.StructOf():
                fields: dict[str, Data] = {}
                for entry in node.entries:
                    value = self.value(entry.value, bindings)
                    fields |= {entry.name: value} if entry.name else fields_of(value)
                return fields
            case model.Operator(symbol="and"):
                return self.value(node.operands[0], bindings) and self.value(node.operands[1], bindings)
            case model.Operator(symbol="or"):
                return self.value(node.operands[0], bindings) or self.value(node.operands[1], bindings)
            case model.Operator():
                return OPERATORS[node.symbol](*self._items(node.operands, bindings))
            case model.Each():
                return tuple([self.value(node.item, found) for found in self.solve(node.clauses, bindings)])
            case model.Choice():
                for found in self.solve(node.clauses, bindings):
                    return self.value(node.then, found)
                return self.value(node.otherwise, bindings) if node.otherwise else unmet(node.span)
            case model.Build():
                return self._build(node, bindings)
            case model.NewRegion():
                return self._region(node, bindings)
            case model.Rooted():
                return self.new.rooted(self.value(node.root, bindings), lambda: self.value(node.value, bindings))
            case model.Offer():
                return offer(self.new, self.value(node.value, bindings))

    def _items(self, nodes: Sequence[model.Expression], bindings: Bindings) -> Items:
        items: list[Data] = []
        for node in nodes:
            value = self.value(node, bindings)
            items += value if isinstance(node, model.Spread) else [value]
        return tuple(items)

    def _call(self, function: Builtin | Span | str, arguments: Items) -> Data:
        read = self.new.read
        if isinstance(function, str):
            return read.ask(HELPER, (function, *arguments))
        if not isinstance(function, Builtin):
            read.count_call()
            called = self.functions[function]
            return self.value(called.body, dict(zip(called.parameters, arguments, strict=True)))
        if function.question:
            return read.ask(function.question, arguments)
        context = [self.new if function.builds else read] if function.context else []
        return function.function(*context, *arguments)

    def _build(self, node: model.Build, bindings: Bindings) -> Data:
        name, operands = op_name(self.value(node.name, bindings)), list(self._items(node.operands, bindings))
        fields = self.value(node.attributes, bindings) if node.attributes else None
        types = self.value(node.types, bindings) if node.types else None
        regions = self._items(node.regions, bindings) if node.regions else None
        return self.new.op(Site(node.span), name, operands, fields, types, regions, node.top)

    def _region(self, node: model.NewRegion, bindings: Bindings) -> Data:
        def body(_read: object, _new: object, *arguments: Data) -> Data:
            own = {parameter.variable: value for parameter, value in zip(node.parameters, arguments, strict=True)}
            return self.value(node.terminator, {**bindings, **own})

        types = [(parameter.many, self.value(parameter.type, bindings)) for parameter in node.parameters]
        make = self.new.block if node.is_block else self.new.region
        return make(tuple([spread(type) if many else type for many, type in types]), body)
