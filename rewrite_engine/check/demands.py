"""What a rule asks of the plain values in a program: its constants, attributes and types."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from rewrite_engine.ir.ops import Value
from rewrite_engine.rules import model
from rewrite_engine.rules.reference import ReferenceMatcher
from rewrite_engine.sampling.draws import Draws

# How many other values of its constants are tried on a program whose guards fail.
REDRAWS = 60


def clauses_of(rule: model.Rule) -> list[model.Clause]:
    """The clauses of a rule and of the named patterns in its source."""

    def inside(pattern: model.Pattern) -> Iterator[model.Clause]:
        for part in model.parts(pattern):
            yield from inside(part)
        yield from pattern.clauses if isinstance(pattern, model.Where) else ()

    return [part for clause in (*inside(rule.source), *rule.clauses) for part in _conjuncts(clause)]


def _conjuncts(clause: model.Clause) -> Iterator[model.Clause]:
    if clause.pattern is None and isinstance(clause.value, model.Operator) and clause.value.symbol == "and":
        for operand in clause.value.operands:
            yield from _conjuncts(clause._replace(value=operand))
    else:
        yield clause


def _variable(expression: model.Expression) -> str:
    return expression.variable if isinstance(expression, model.Read) else ""


class Demands:
    """Keeps the variables that are bound so far, and bends drawn values to fit patterns.

    A demand may depend on a part of the program that is built later, as in `where $limit == shape($x)`. Then `unmet`
    gives the values to pin, and the program is built again with the same choices.
    """

    def __init__(
        self, clauses: Sequence[model.Clause], matcher: ReferenceMatcher, draws: Draws, pins: Mapping[str, Any]
    ) -> None:
        self.clauses = clauses
        self.matcher = matcher
        self.draws = draws
        self.pins = pins
        self.bindings: dict[str, Any] = {}
        # The variables that hold a constant's number or an attribute.
        self.plain: set[str] = set()
        self._open: dict[str, Callable[[Draws], Any]] = {}
        self._seed = draws.below(1 << 16)

    def leave_open(self, pattern: model.Pattern, redraw: Callable[[Draws], Any]) -> None:
        """Note a constant that may as well hold another number."""
        if isinstance(pattern, model.Capture) and isinstance(pattern.inner, model.Anything):
            self._open[pattern.variable] = redraw

    def evaluate(self, expression: model.Expression) -> Any:
        """None if the expression declines, or needs something that does not exist yet."""
        try:
            return self.matcher.evaluator.value(expression, self.bindings)
        except Exception:
            return None

    def further(self, variable: str) -> list[model.Pattern]:
        """The patterns that clauses such as `where $x is ...` hold a variable to."""
        return [clause.pattern for clause in self.clauses if clause.pattern and _variable(clause.value) == variable]

    def known(self, pattern: model.Pattern) -> Any:
        """The one value that a pattern takes, if that is plain already."""
        match pattern:
            case model.Equal():
                return self.evaluate(pattern.value)
            case model.Same():
                return self.bindings.get(pattern.variable)
            case model.Capture() | model.Where():
                return self.known(pattern.inner)
            case model.Either():
                return self.known(self.draws.pick(pattern.options))
            case model.Items(optional=(), rest=None):
                items = tuple(map(self.known, pattern.first))
                return None if None in items else items
        return None

    def fit(self, pattern: model.Pattern, value: Any) -> Any:
        """`value`, changed as little as the pattern allows. Binds the pattern's variables."""
        match pattern:
            case model.Capture():
                value = self.pins.get(pattern.variable, value)
                for inner in (pattern.inner, *self.further(pattern.variable)):
                    value = self.fit(inner, value)
                self.bindings[pattern.variable] = value
                self.plain.add(pattern.variable)
            case model.Where():
                return self.fit(pattern.inner, value)
            case model.Typed() if isinstance(value, Value):
                self.fit(pattern.type, value.type)
                return self.fit(pattern.inner, value)
            case model.Either():
                return self.fit(self.draws.pick(pattern.options), value)
            case model.Equal(value=model.Literal(value=None)):
                return None
            case model.Equal() | model.Same():
                known = self.known(pattern)
                return value if known is None else known
            case model.Items():
                return self._fit_items(pattern, value if isinstance(value, tuple) else ())
            case model.Fields() if isinstance(value, dict):
                return value | {field.name: self.fit(field.value, value.get(field.name)) for field in pattern.fields}
        return value

    def _fit_items(self, pattern: model.Items, items: tuple[Any, ...]) -> tuple[Any, ...]:
        front = (*pattern.first, *pattern.optional[: max(len(items) - len(pattern.first), 0)])
        items += (0,) * (len(front) + len(pattern.last) - len(items))
        end = len(items) - len(pattern.last)
        first = tuple(map(self.fit, front, items))
        middle = self.fit(pattern.rest, items[len(front) : end]) if pattern.rest else ()
        return (*first, *middle, *map(self.fit, pattern.last, items[end:]))

    def unmet(self) -> dict[str, Any]:
        """Values for plain variables that bring the rule closer to firing."""
        if not (self._open or any(map(self._equated, self.clauses))):
            return {}
        drawn = dict(self.bindings)
        self._settle_equations()
        if self._open:
            self._redraw_constants()
        return {name: self.bindings[name] for name in self.plain if self.bindings[name] is not drawn[name]}

    def _settle_equations(self) -> None:
        """Bind each plain variable that stands alone on one side of a failing `==`."""
        for clause in self.clauses:
            code = clause.value
            if isinstance(clause.pattern, model.Capture) and clause.pattern.variable not in self.bindings:
                self.bindings[clause.pattern.variable] = self.evaluate(code)
            elif sides := self._equated(clause):
                wanted = None if self.evaluate(code) else self.evaluate(sides[1])
                self.bindings |= {} if wanted is None else {_variable(sides[0]): wanted}

    def _equated(self, clause: model.Clause) -> Sequence[model.Expression]:
        """The sides of an `==`, if one is a plain variable, with that one first."""
        code = clause.value
        if not (isinstance(code, model.Operator) and code.symbol == "=="):
            return ()
        return next((sides for sides in (code.operands, code.operands[::-1]) if _variable(sides[0]) in self.plain), ())

    def _on_constants(self) -> list[tuple[model.Clause, list[str]]]:
        """The conditions and names that depend on open constants, with those. None if the rule fails regardless."""
        sources, found = {name: [name] for name in self._open}, []
        for clause in self.clauses:
            read = model.free_in(clause.value)
            if any(name not in self.bindings for name in read):
                continue
            names = list(dict.fromkeys(source for name in read for source in sources.get(name, ())))
            if isinstance(clause.pattern, model.Capture) and names:
                sources[clause.pattern.variable] = names
            elif clause.pattern:
                continue
            elif not names and self.evaluate(clause.value) is False:
                return []
            found += [(clause, names)] * bool(names)
        return found

    def _redraw_constants(self) -> None:
        """Keep each change after which more guards hold. Half the time, 0, 1 and -1 count as one more that fails."""
        clauses, draws = self._on_constants(), Draws(Random(self._seed), {}, self.draws.hints)
        guarded = list(dict.fromkeys(name for clause, names in clauses for name in names if not clause.pattern))

        def obstacle() -> tuple[int, list[str]]:
            """How many clauses hold, and the constants to blame for the next."""
            for count, (clause, names) in enumerate(clauses):
                value = self.evaluate(clause.value)
                if isinstance(clause.pattern, model.Capture):
                    self.bindings[clause.pattern.variable] = value
                elif not value:
                    return count, names
            trivial = self._seed % 2 and any(self.bindings[name] in (0, 1, -1) for name in guarded)
            return (len(clauses), guarded) if trivial else (len(clauses) + 1, [])

        best, blamed = obstacle()
        for _ in range(REDRAWS if guarded else 0):
            if not blamed:
                return
            kept = dict(self.bindings)
            self.bindings |= {name: self._open[name](draws) for name in draws.subset(blamed, 0.7) or blamed}
            count, names = obstacle()
            if count > best:
                best, blamed = count, names
            else:
                self.bindings = kept
