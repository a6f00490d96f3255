"""A plain matcher that walks the patterns one rule at a time, and notes why each attempt fails.

It chooses the same rule and bindings, and makes the same edits, as the compiled matchers, which the tests hold it to.
It reads the model alone, and keeps no templates and no answers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rewrite_engine.diagnostics import Span, counted
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.rules import model
from rewrite_engine.rules.evaluation import Bindings, Evaluator
from rewrite_engine.rules.resolve import holes
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.coercing import spread
from rewrite_engine.rules.runtime.planning import Plan
from rewrite_engine.rules.runtime.reading import BODY, NUMBER, OBSTACLE, PRODUCER
from rewrite_engine.rules.runtime.running import MIXED_TYPES, Run, closes_cycle, mixes_types
from rewrite_engine.rules.runtime.support import types_of
from rewrite_engine.rules.runtime.values import Data, Declined, TypeChanged, describe

# Added to the progress of an attempt that has matched its whole source, and again once its clauses hold.
_PHASE = 100_000
# How many defs and conjunctions an explanation looks through.
_DEEPEST_DEF = 50


class Miss(NamedTuple):
    """A check that failed after `progress` others had passed.

    `kind` is op, operands, same, attribute, constant, value, type, region, effect, condition, result or result_type.
    `span` is its place in the rule, and `at` the op or value in the IR. A check inside a def has the rule's own
    clause as its `caller`.
    """

    kind: str
    span: Span
    at: Value
    found: str
    wanted: str
    progress: int
    caller: Span | None = None


class State(NamedTuple):
    """A match so far. `at` is the part of the IR being looked at, and `kind` what is being checked about it."""

    bindings: Bindings
    matched: tuple[Op, ...]
    progress: int
    at: Value
    kind: str = "value"
    # Ops read by clauses and inside regions are not part of the match, and are watched instead.
    collecting: bool = True
    # In a source, a guard that declines merely fails.
    lenient: bool = True
    # What fails inside an expression is no miss of the rule's.
    quiet: bool = False


class ReferenceMatcher:
    """`miss` is the failure that got furthest in the last try of a rule."""

    def __init__(self, ruleset: RuleSet, run: Run) -> None:
        self.defs = ruleset.program.functions
        self.infos = {info.name: info for info in ruleset}
        self.run = run
        self.read = run.read
        self.evaluator = Evaluator(self.defs, run.new, self._solutions)
        self.miss: Miss | None = None

    def fire(self, rule: model.Rule, op: Op) -> bool:
        """Try one rule at one op, and make its edits if it applies."""
        run, info = self.run, self.infos[rule.name]
        for state, plan in self.plans(rule, op):
            bindings = tuple(state.bindings[variable] for variable in rule.variables)
            if run.referee.accept(run.editor, info, op, state.matched, bindings, plan):
                return True
            self._fail_result(state, rule.result.span, run.new.declined)
        return False

    def plans(self, rule: model.Rule, op: Op) -> Iterator[tuple[State, Plan]]:
        """For each way in which the source matches, the first plan that the rule comes to."""
        self.miss = None
        self.read.start(op)
        for source in self._match(rule.source, op, State({}, (), 0, op)):
            self.read.matched = source.matched
            try:
                found = self._plan(rule, _passed(source, _PHASE)._replace(lenient=False))
            finally:
                self.run.new.clear()
            yield from [found] if found else []
        self.run.new.clear()

    def holds(self, source: model.Pattern, clauses: Sequence[model.Clause], op: Op) -> bool:
        self.read.start(op)
        states = self._match(source, op, State({}, (), 0, op))
        return any(True for state in states for _ in self._clauses(clauses, state))

    def _plan(self, rule: model.Rule, source: State) -> tuple[State, Plan] | None:
        if closes_cycle(self.read.root, source.matched):
            self._fail_result(source, rule.source.span, Declined("the match is a loop that uses its own root"))
            return None
        if mixes_types(self.run.new):
            self._fail(source, rule.source.span, MIXED_TYPES, "", "result", self.read.root)
            return None
        state = None
        try:
            for state in self._clauses(rule.clauses, source):
                if plan := self.evaluate(rule.result, state):
                    return state, plan
                self._fail_result(state, rule.result.span, self.run.new.declined)
                state = None
        except Declined as reason:
            if state:
                self._fail_result(state, rule.result.span, reason)
        return None

    def evaluate(self, expression: model.Expression, state: State) -> Data:
        return self.evaluator.value(expression, state.bindings)

    def _solutions(self, clauses: Sequence[model.Clause], bindings: Bindings) -> Iterator[Bindings]:
        state = State(bindings, (), 0, self.read.root, collecting=False, lenient=False, quiet=True)
        return (found.bindings for found in self._clauses(clauses, state))

    def _fail(self, state: State, span: Span, found: str, wanted: str, kind: str = "", at: Value | None = None) -> None:
        """Of two misses that got as far, one at an op says more than one at a block argument."""
        if state.quiet:
            return
        old, new = self.miss, Miss(kind or state.kind, span, at or state.at, found, wanted, state.progress)
        if old is None or (new.progress, bool(new.at.producer)) > (old.progress, bool(old.at.producer)):
            self.miss = new
        elif (old.progress, old.at, old.found) == (new.progress, new.at, found) and wanted not in old.wanted.split(
            " or "
        ):
            # Alternatives that all reject the same thing.
            self.miss = old._replace(wanted=f"{old.wanted} or {wanted}") if old.kind != "condition" else old

    def _fail_result(self, state: State, span: Span, reason: Declined | None) -> None:
        state = _passed(state, _PHASE)._replace(at=self.read.root)
        if isinstance(reason, TypeChanged):
            self._fail(state, span, describe(reason.args[1]), describe(reason.args[2]), "result_type")
        else:
            self._fail(state, span, str(reason), "", "result")

    def _clauses(self, clauses: Sequence[model.Clause], state: State) -> Iterator[State]:
        if not clauses:
            yield state
            return
        clause = clauses[0]
        try:
            value = self.evaluate(clause.value, state)
        except Declined as reason:
            self._fail(state, clause.span, str(reason), "", "condition")
            if state.lenient:
                return
            raise
        if value is None and (whole := holes.taken_apart(clause)):
            self._fail(state, clause.span, describe(self.evaluate(whole, state)), clause.span.text)
        elif clause.pattern is not None:
            subjects = spread(value) if clause.each else [value]
            passed = (found for subject in subjects for found in self._apart(clause.pattern, subject, state))
            for following in passed:
                yield from self._clauses(clauses[1:], following)
        elif value:
            yield from self._clauses(clauses[1:], _passed(state))
        elif not state.quiet:
            self._fail_condition(clause, state)

    def _fail_condition(self, clause: model.Clause, state: State) -> None:
        """Follow a false condition into the defs it calls, down to the first part of an `and` that is false."""
        node, earlier = clause.value, self.miss
        if earlier and earlier.progress > state.progress:
            return
        # Looking again must not use up labels, or leave anything to watch.
        labels, watching, self.read.watchers.enabled = self.run.new.labels.count, self.read.watchers.enabled, False
        for _ in range(_DEEPEST_DEF):
            called = (
                self.defs.get(node.function)
                if isinstance(node, model.Call) and isinstance(node.function, Span)
                else None
            )
            if isinstance(node, model.Operator) and node.symbol == "and":
                node = node.operands[bool(self.evaluate(node.operands[0], state))]
            elif called and _operands_of(called.body):
                values = [self.evaluate(part, state) for part in _operands_of(node)]
                node, state = called.body, state._replace(bindings=dict(zip(called.parameters, values, strict=True)))
            else:
                break
        span = clause.span if node is clause.value else node.span
        self._fail(state, span, self._operands(node, state), span.text, "condition")
        self.run.new.labels.count, self.read.watchers.enabled = labels, watching
        if self.miss and self.miss is not earlier and node is not clause.value:
            self.miss = self.miss._replace(caller=clause.span)

    def _operands(self, node: model.Expression, state: State) -> str:
        """What the parts of a failed condition came to."""
        parts = []
        for operand in _operands_of(node):
            try:
                value = self.evaluate(operand, state)
            except Exception:
                # Behind an `or` or `and`, an operand may never have been evaluated, and for a reason.
                continue
            if isinstance(value, bool) and _operands_of(operand):
                parts.append(self._operands(operand, state))
            elif isinstance(value, Value) and value.type is not None:
                parts.append(f"{operand.span.text} is {value.label} : {value.type}, with {counted(value.uses, 'use')}")
            elif "$" in operand.span.text:
                parts.append(f"{operand.span.text} is {describe(value)}")
        return ", ".join(dict.fromkeys(filter(None, parts))) or "false"

    def _apart(self, pattern: model.Pattern, subject: Data, state: State) -> Iterator[State]:
        for found in self._match(pattern, subject, state._replace(collecting=False, kind="value")):
            yield found._replace(collecting=True) if state.collecting else found

    def _match(self, pattern: model.Pattern, subject: Data, outer: State) -> Iterator[State]:
        state = outer._replace(at=subject) if isinstance(subject, Value) and subject is not outer.at else outer
        for found in self._cases(pattern, subject, state):
            same = found.at is outer.at and found.kind == outer.kind
            yield found if same else found._replace(at=outer.at, kind=outer.kind)

    def _cases(self, pattern: model.Pattern, subject: Data, state: State) -> Iterator[State]:
        match pattern:
            case model.Anything():
                yield state
            case model.Capture():
                bound = state._replace(bindings={**state.bindings, pattern.variable: subject})
                yield from self._cases(pattern.inner, subject, bound)
            case model.Same():
                wanted = state.bindings[pattern.variable]
                if subject == wanted:
                    yield _passed(state)
                else:
                    text = f"{describe(wanted)}, which {pattern.span.text} already is"
                    self._fail(state, pattern.span, describe(subject), text, "same")
            case model.Equal():
                yield from self._equal(pattern, subject, state)
            case model.Typed():
                for found in self._match(pattern.inner, subject, state):
                    several = isinstance(pattern.type, model.Items)
                    if isinstance(subject, Value) and (several or subject.type is not None):
                        types = types_of(subject) if several else subject.type
                        yield from self._match(pattern.type, types, found._replace(kind="type"))
                    else:
                        self._fail(found, pattern.span, _what(subject), "one value with a type", "type")
            case model.Constant():
                number = self.read.constant(subject) if state.collecting else self.read.ask(NUMBER, (subject,))
                if number is None:
                    varied = isinstance(subject, Value) and self.read.constant_attribute(subject)
                    what = "a constant that is not one number" if varied else _what(subject)
                    if not varied and isinstance(subject, Op) and "value" in subject.attrs.all and not subject.operands:
                        what += ", which is not declared with the trait 'constant'"
                    self._fail(state, pattern.span, what, "a scalar or splat constant", "constant")
                else:
                    yield from self._match(
                        pattern.value, number, self._entered(subject, state)._replace(kind="constant")
                    )
            case model.Items():
                if isinstance(subject, tuple):
                    yield from self._items(pattern, subject, state, "item")
                else:
                    self._fail(state, pattern.span, describe(subject), "a list")
            case model.Fields():
                if isinstance(subject, dict):
                    yield from self._fields(pattern.fields, subject.get, state)
                else:
                    self._fail(state, pattern.span, describe(subject), "a struct")
            case model.Operation():
                yield from self._operation(pattern, subject, state)
            case model.Body():
                yield from self._body(pattern, subject, state)
            case model.Either():
                unbound = state._replace(bindings={**state.bindings, **dict.fromkeys(pattern.variables)})
                for option in pattern.options:
                    yield from map(_passed, self._match(option, subject, unbound))
            case model.Where():
                for found in self._match(pattern.inner, subject, state):
                    yield from self._clauses(pattern.clauses, found)

    def _equal(self, pattern: model.Equal, subject: Data, state: State) -> Iterator[State]:
        try:
            wanted = self.evaluate(pattern.value, state)
        except Declined as reason:
            self._fail(state, pattern.span, str(reason), "")
            if state.lenient:
                return
            raise
        if subject == wanted:
            yield _passed(state)
        else:
            self._fail(state, pattern.span, describe(subject), describe(wanted))

    def _entered(self, op: Op, state: State) -> State:
        below = state.collecting and state.progress > 0
        return _passed(state)._replace(matched=(*state.matched, op) if below else state.matched, at=op)

    def _operation(self, pattern: model.Operation, subject: Data, state: State) -> Iterator[State]:
        op = subject if pattern.result is None else self.read.ask(PRODUCER, (subject, pattern.result))
        if isinstance(op, Op) and not state.collecting:
            self.read.watchers.watch_op(op)
        if not isinstance(op, Op) or not op.name or (pattern.definition and op.name is not pattern.definition.name):
            wanted = pattern.definition.name if pattern.definition else "an op"
            wanted = wanted if pattern.result is None else f"result #{pattern.result} of {wanted}"
            self._fail(state, pattern.span, _what(subject), wanted, "op")
            return
        operands = self.read.operand_groups(op) if pattern.grouped else op.operands
        orders = [operands]
        if pattern.commutes and len(operands) > 1:
            orders.append([operands[1], operands[0], *operands[2:]])
        for named in self._match(pattern.name, op.name, self._entered(op, state)):
            for order in orders:
                for found in self._items(pattern.operands, order, named._replace(kind="operands"), "operand"):
                    for done in self._fields(pattern.attributes, lambda name: self.read.attribute(op, name), found):
                        yield from self._rest_of_op(pattern, op, done)

    def _rest_of_op(self, pattern: model.Operation, op: Op, state: State) -> Iterator[State]:
        others = self.read.other_attributes(op, tuple(field.name for field in pattern.attributes))
        for found in self._match(pattern.other_attributes or model.Anything(pattern.span), others, state):
            inside = found._replace(kind="region")
            parts = (*op.regions, *op.successors)
            for done in self._items(pattern.regions, parts, inside, "region") if pattern.regions else [found]:
                if obstacle := self.read.ask(OBSTACLE, (op, done.bindings.get(pattern.root))):
                    text = f"{obstacle.name}, which may write, between {op.name} and the root"
                    self._fail(done, pattern.span, text, "nothing that writes in between", "effect", obstacle)
                else:
                    yield done

    def _items(self, pattern: model.Items, items: Sequence[Data], state: State, noun: str) -> Iterator[State]:
        least = len(pattern.first) + len(pattern.last)
        most = least + len(pattern.optional)
        if len(items) < least or (len(items) > most and not pattern.rest):
            wanted = f"at least {least}" if pattern.rest else f"{least} to {most}" if most > least else str(least)
            found = describe(items) if noun == "item" else counted(len(items), noun)
            self._fail(state, pattern.span, found, pattern.span.text if noun == "item" else wanted)
            return
        front = [*pattern.first, *pattern.optional]
        pairs = list(zip(front, [*items, *[None] * len(front)], strict=False))
        if pattern.rest:
            end = len(items) - len(pattern.last)
            pairs += (pattern.rest, tuple(items[len(front) : end])), *zip(pattern.last, items[end:], strict=True)
        yield from self._all(pairs, state)

    def _all(self, pairs: Sequence[tuple[model.Pattern, Data]], state: State) -> Iterator[State]:
        if not pairs:
            yield state
            return
        for found in self._match(*pairs[0], state):
            yield from self._all(pairs[1:], found)

    def _fields(self, fields: Sequence[model.Field], get: Callable[[str], Data], state: State) -> Iterator[State]:
        if not fields:
            yield state
            return
        field, value = fields[0], get(fields[0].name)
        if value is None and not field.optional:
            self._fail(state, field.span, f"no '{field.name}'", field.span.text, "attribute")
            return
        for found in self._match(field.value, value, state._replace(kind="attribute")):
            yield from self._fields(fields[1:], get, found)

    def _body(self, pattern: model.Body, region: Data, state: State) -> Iterator[State]:
        body = self.read.ask(BODY, (region,))
        if body is None:
            self._fail(state, pattern.span, "several blocks, none, or ops with effects", "one pure block", "region")
            return
        for found in self._items(pattern.arguments, body[0], state, "argument"):
            yield from self._apart(pattern.terminator, body[1], found)


def _operands_of(node: model.Expression) -> tuple[model.Expression, ...]:
    return node.operands if isinstance(node, model.Operator | model.Call) else ()


def _passed(state: State, checks: int = 1) -> State:
    return state._replace(progress=state.progress + checks)


def _what(subject: Data) -> str:
    if not isinstance(subject, Value):
        return describe(subject)
    if subject.producer is None:
        return f"the block argument {subject.label}"
    results = spread(subject.producer)
    return subject.name or f"result #{results.index(subject)} of {subject.producer.name}"
