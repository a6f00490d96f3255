"""Works out what each part of a program reads and builds, and from that how each rule is to run."""

from __future__ import annotations

from typing import NamedTuple

from rewrite_engine.diagnostics import Span
from rewrite_engine.rules import model
from rewrite_engine.rules.functions import Builtin
from rewrite_engine.rules.resolve.declarations import Program
from rewrite_engine.rules.runtime import questions
from rewrite_engine.rules.runtime.stages import ANY_CONSTANT, ANY_OP, Outline

# Effects, beside the flags for what is read: it builds ops; it reads the IR again and again.
BUILDS = questions.LOOP << 1
REPEATS = questions.KEPT
READS = questions.KEPT - 1
# How many of a root's operands the index of rules looks at.
OUTLINED = 3
# The patterns that look at an op.
_LOOKING = (model.Operation, model.Constant, model.Body)


class RulePlan(NamedTuple):
    """A rule's matcher runs its source and its `guards`. The `rest` of its clauses and its result are kept by form.

    That part takes the `inputs`, of which the first `at_hand` are operands or ops of the source itself. `bindings` are
    the variables that have a value by then.
    """

    rule: model.Rule
    guards: tuple[model.Clause, ...]
    rest: tuple[model.Clause, ...]
    members: dict[str, model.Literal]
    bindings: list[str]
    inputs: list[str]
    at_hand: int
    outlines: list[Outline]


class Planner:
    def __init__(self, program: Program) -> None:
        self.functions = program.functions
        calls = {key: _defs_called(function.body) for key, function in self.functions.items()}
        self._own = dict.fromkeys(calls, 0)
        # The defs that each def leads to. It is among them if it recurses.
        self.leads_to = {key: set(called) for key, called in calls.items()}
        changed = True
        while changed:
            changed = False
            for key, function in self.functions.items():
                reached = self.leads_to[key].union(*(self.leads_to[called] for called in calls[key]))
                effects = self.effects(function.body)
                effects |= REPEATS if key in reached and effects & READS else 0
                changed |= (effects, reached) != (self._own[key], self.leads_to[key])
                self._own[key], self.leads_to[key] = effects, reached
        self._local: dict[Span, bool] = {}

    def of_def(self, key: Span) -> int:
        return self._own[key]

    def is_remembered(self, key: Span) -> bool:
        """Whether a def reads only forms, and computes enough for its results to be worth keeping."""
        nodes = model.walk(self.functions[key].body)
        return not self._own[key] and any(isinstance(node, model.Call | model.Each | model.ListOf) for node in nodes)

    def is_local(self, key: Span) -> bool:
        """Whether all that a def reads of the IR is the form of the op in its first parameter."""
        if key not in self._local:
            function = self.functions[key]
            plain = self._own[key] & ~REPEATS == questions.OP and key not in self.leads_to[key]
            self._local[key] = plain and bool(function.parameters) and self._stays_at(function)
        return self._local[key]

    def _stays_at(self, function: model.Function) -> bool:
        subject, opened = function.parameters[0], set[int]()
        for node in model.walk(function.body):
            if isinstance(node, model.Clause) and node.pattern and not node.each and _variable(node.value) == subject:
                opened.update(map(id, model.roots(node.pattern)))
            elif isinstance(node, model.Call) and self._of_callee(node.function):
                on_subject = bool(node.operands) and _variable(node.operands[0]) == subject
                if not on_subject or (isinstance(node.function, Span) and not self.is_local(node.function)):
                    return False
            elif isinstance(node, _LOOKING) and (id(node) not in opened or not _is_plain_look(node)):
                return False
        return True

    def _of_callee(self, function: Builtin | Span | str) -> int:
        if isinstance(function, Builtin):
            return function.reads | (BUILDS if function.builds else 0)
        return questions.ANYTHING if isinstance(function, str) else self._own[function]

    def effects(self, *nodes: model.Node) -> int:
        """What running these expressions, clauses or patterns outside a source may read and do."""
        found = 0
        for node in model.walk(*nodes):
            if isinstance(node, model.Call):
                found |= self._of_callee(node.function)
            elif isinstance(node, model.Build | model.NewRegion | model.Rooted | model.Converted | model.Offer):
                found |= BUILDS
            elif isinstance(node, _LOOKING):
                found |= questions.OP
            elif isinstance(node, model.Each) and not found & REPEATS and self.effects(*loop_of(node)) & READS:
                found |= REPEATS
        return found

    def rule(self, rule: model.Rule) -> RulePlan:
        """Guards are the clauses up to the last that asks about uses or structure: no form could predict those."""
        count = 0
        for index, clause in enumerate(rule.clauses):
            effects = self.effects(clause)
            if effects & BUILDS or (clause.pattern and has_choices(clause.pattern)):
                break
            count = index + 1 if effects & READS & ~(questions.OP | questions.LINKS) or effects & REPEATS else count
        guards, rest = rule.clauses[:count], rule.clauses[count:]
        early = set(model.bound_in(rule.source, *guards))
        members = {}
        for node in model.walk(rule.source, *rule.clauses, rule.result):
            if isinstance(node, model.Literal) and node.member:
                members[node.member] = node
            elif isinstance(node, model.Operation) and node.member and node.definition:
                members[node.member] = model.Literal(node.span, node.definition.name, is_op_name=True)
        inputs = [name for name in model.free_in(*rest, rule.result) if name in early]
        at_hand = _operand_variables(rule.source)
        inputs.sort(key=lambda name: name not in at_hand)
        bindings = [name for name in rule.variables if name in early]
        return RulePlan(rule, guards, rest, members, bindings, inputs, len(at_hand & {*inputs}), _outlines(rule.source))

    def type_test(self, rule: model.Rule) -> model.Function | None:
        """The rule's first condition, if that reads nothing but the root's type."""
        if not rule.clauses or rule.clauses[0].pattern is not None:
            return None
        test, types = _first_conjunct(rule.clauses[0].value), _root_variables(rule.source)[1]
        variables = model.free_in(test)
        if len(variables) != 1 or variables[0] not in types or self.effects(test):
            return None
        return model.Function(test.span, f"test_{rule.name}", (variables[0],), test)

    def is_shallow(self, source: model.Pattern) -> bool:
        """Whether it builds nothing, and the ops that it matches below the root have no operands, as constants do."""
        roots = {id(root) for root in model.roots(source)}
        below = [n.definition for n in model.walk(source) if isinstance(n, model.Operation) and id(n) not in roots]
        return all(kind and not kind.open and not kind.operands for kind in below) and not self.effects(source) & BUILDS

    def follows_symbols(self, rules: tuple[model.Rule, ...]) -> bool:
        return any(self.effects(rule.source, *rule.clauses, rule.result) & questions.SYMBOLS for rule in rules)

    def reach(self, rules: tuple[model.Rule, ...]) -> dict[str, int]:
        """How far below a root each kind of op is read. What regions and clauses read is watched as it happens."""
        table: dict[str, int] = {}
        for rule in rules:
            _reach(rule.source, 0, table)
            if self.effects(rule.source, *rule.clauses, rule.result) & questions.CONSTANTS:
                table.setdefault(ANY_CONSTANT, 1)
        return table


def least_regions(source: model.Pattern) -> int:
    roots = model.roots(source)
    return min(len(root.regions.first) if isinstance(root, model.Operation) and root.regions else 0 for root in roots)


def opening(rule: model.Rule) -> Builtin | None:
    """The built-in with a sieve that the rule asks first about its root, if it goes no further when that gives none."""
    if not rule.clauses:
        return None
    call, pattern = rule.clauses[0].value, rule.clauses[0].pattern
    if not isinstance(call, model.Call) or not isinstance(call.function, Builtin) or rule.clauses[0].each:
        return None
    about_root = len(call.operands) == 1 and _variable(call.operands[0]) in _root_variables(rule.source)[0]
    if not about_root or call.function.question is None or call.function.question.sieve is None:
        return None
    if isinstance(pattern, model.Capture) and len(rule.clauses) > 1 and rule.clauses[1].pattern is None:
        match _first_conjunct(rule.clauses[1].value):
            case model.Operator(symbol="!=", operands=(left, model.Literal(value=None, member=""))):
                return call.function if _variable(left) == pattern.variable else None
    return call.function if isinstance(pattern, model.Items) else None


def _variable(node: model.Expression) -> str | None:
    return node.variable if isinstance(node, model.Read) else None


def _is_plain_look(pattern: model.Pattern) -> bool:
    """An op with effects matches only if nothing is in its way, which its form does not say."""
    if isinstance(pattern, model.Operation):
        return pattern.result is None and pattern.definition is not None and pattern.definition.effect == "pure"
    return isinstance(pattern, model.Constant)


def _first_conjunct(test: model.Expression) -> model.Expression:
    return _first_conjunct(test.operands[0]) if isinstance(test, model.Operator) and test.symbol == "and" else test


def _root_variables(source: model.Pattern) -> tuple[set[str], set[str]]:
    """The variables that hold the root, and those that hold its one type."""
    values, types = set[str](), set[str]()
    while isinstance(source, model.Capture | model.Typed):
        if isinstance(source, model.Capture):
            values.add(source.variable)
        elif isinstance(source.type, model.Capture):
            types.add(source.type.variable)
        source = source.inner
    return (values, types) if isinstance(source, model.Operation) and source.result is None else (set(), set())


def loop_of(each: model.Each) -> list[model.Node]:
    """The parts of a comprehension that run once for every item."""
    first, *others = each.clauses
    return [*([first.pattern] if first.pattern else []), *others, each.item]


def has_choices(pattern: model.Pattern) -> bool:
    """Whether it may match in more than one way."""
    nodes = model.walk(pattern)
    return any(isinstance(n, model.Either) or (isinstance(n, model.Operation) and n.commutes) for n in nodes)


def _defs_called(body: model.Expression) -> set[Span]:
    return {n.function for n in model.walk(body) if isinstance(n, model.Call) and isinstance(n.function, Span)}


def _operand_variables(pattern: model.Pattern) -> set[str]:
    """The variables that hold the root's operands, their operands and so on, and nothing else on any path."""
    found, others = set[str](), set[str]()

    def visit(node: model.Pattern) -> None:
        if isinstance(node, model.Operation):
            visit(node.operands)
            others.update(model.bound_in(*(child for child in model.children(node) if child is not node.operands)))
        elif isinstance(node, model.Capture | model.Typed | model.Where):
            found.update([node.variable] if isinstance(node, model.Capture) else [])
            others.update(model.bound_in(*node.clauses) if isinstance(node, model.Where) else [])
            visit(node.inner)
        elif isinstance(node, model.Items | model.Either):
            for part in model.parts(node):
                visit(part)

    visit(pattern)
    return found - others


def _name_of(root: model.Pattern) -> str:
    if isinstance(root, model.Constant):
        return ANY_CONSTANT
    return root.definition.name if isinstance(root, model.Operation) and root.definition else ANY_OP


def _outlines(source: model.Pattern) -> list[Outline]:
    outlines: list[Outline] = []
    for root in model.roots(source):
        operands = root.operands.first[:OUTLINED] if isinstance(root, model.Operation) and not root.grouped else ()
        needs = [_producers(operand) for operand in operands]
        for order in (
            [needs, [*needs[1::-1], *needs[2:]]] if isinstance(root, model.Operation) and root.commutes else [needs]
        ):
            length = max((index + 1 for index, names in enumerate(order) if names), default=0)
            outlines.append((_name_of(root), tuple(order[:length])))
    return list(dict.fromkeys(outlines))


def _producers(operand: model.Pattern) -> tuple[str, ...] | None:
    roots = model.roots(operand)
    names = [ANY_OP if isinstance(r, model.Operation) and r.result is not None else _name_of(r) for r in roots]
    return None if ANY_OP in names else tuple(dict.fromkeys(names))


def _reach(pattern: model.Pattern, depth: int, table: dict[str, int]) -> None:
    if isinstance(pattern, model.Operation | model.Constant):
        if depth > table.get(_name_of(pattern), 0):
            table[_name_of(pattern)] = depth
        depth += 1
    if not isinstance(pattern, model.Body):
        for part in model.parts(pattern):
            _reach(part, depth, table)
