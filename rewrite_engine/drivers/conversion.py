"""Dialect conversion: rewrites each op that is not legal, once, from the top down.

The promise: a rule's firing stays only if every op that it builds can be made legal in turn. Otherwise it is undone
without a trace, and the next rule is tried.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from rewrite_engine.diagnostics import ConversionError, Diagnostic, note
from rewrite_engine.drivers.casts import described, resolve_casts
from rewrite_engine.drivers.recording import LimitReached
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.ir.verifier import OpError, needs_context
from rewrite_engine.rules.runtime import keys
from rewrite_engine.rules.runtime.editing import Editor, verify_each
from rewrite_engine.rules.runtime.planning import Plan
from rewrite_engine.rules.runtime.questions import Recorder
from rewrite_engine.rules.runtime.running import Referee, Run
from rewrite_engine.rules.runtime.stages import Generated, RuleInfo
from rewrite_engine.rules.runtime.values import Declined, Items

# How many rules may be waiting on each other's results.
MAX_DEPTH: Final = 50
# How often a conversion that is to stop early looks for a valid module, before it runs to its end instead.
_MAX_LOOKS: Final = 64

_ATTEMPTS_PER_COPY: Final = 10

_LEGAL: Final = 0
_ILLEGAL: Final = 1
_UNCOVERED: Final = 2
# Kept for a form whose tests read more than that form.
_VARIES: Final = 3


class _Lines:
    """What a conversion says about the ops of one name: tests to try in turn, and the verdict if none holds."""

    def __init__(self, run: Run, name: str) -> None:
        lines = run.stage.lines_about(name)
        self.tests: list[tuple[int, Generated]] = []
        self.otherwise = _ILLEGAL if run.stage.mode == "full" else _UNCOVERED
        for legal, test in lines:
            verdict = _LEGAL if legal else _ILLEGAL
            if test is None:
                self.otherwise = verdict
                break
            self.tests.append((verdict, test))
            self.otherwise = _ILLEGAL if legal else _LEGAL
        self.has_rules = run.has_rules(name)


class _Situation:
    """A rule at an op. An op nested in one that a rule inlined may look just like it, but has another `pos`."""

    def __init__(self, rule: RuleInfo, op: Op) -> None:
        self.rule = rule
        self.pos = op.pos
        self.name = op.name
        self.attrs = op.attrs
        self.types = [value.type for value in op.operands]
        self.results = op.result_types

    def repeats(self, other: _Situation) -> bool:
        same_op = self.pos == other.pos and self.name is other.name and self.attrs is other.attrs
        return same_op and self.rule is other.rule and self.types == other.types and self.results == other.results


class Conversion(Referee):
    def __init__(self, run: Run, limit: int | None, budget: int) -> None:
        self.run = run
        self.limit = limit
        self.budget = budget
        self.title = f"conversion '{run.stage.name}'"
        self.start = len(run.rewriter.entries)
        self._lines: dict[str, _Lines] = {}
        self._verdicts, self._seen = Trail(), keys.Seen()
        # What the rules now waiting were applied to.
        self._active: list[_Situation] = []
        self._attempts = 0
        # Why rules fail on an op, while that is being explained.
        self._reasons: list[Diagnostic] | None = None
        self._looks = 0
        self._invalid: Op | None = None
        run.referee = self

    def drive(self) -> None:
        run = self.run
        fired, optional, stuck = -1, True, list[Op]()
        while fired != len(run.firings):
            fired, stuck = len(run.firings), []
            for op in run.module.op.nested()[1:]:
                if op.live and self._concerns(op.name, optional):
                    if self.limit is not None and len(run.firings) >= self.limit:
                        self._stop_if_valid()
                    self._attempts = self.budget // 10
                    if not self._legalize(op, optional):
                        stuck.append(op)
                if op is self._invalid:
                    self._invalid = None
            # Ops that are neither legal nor illegal get one try. Later rounds are for ops that turned illegal.
            optional = False
        if stuck:
            raise _failure([reason for op in stuck for reason in self._explain(op)])
        left = resolve_casts(run)
        if left and run.stage.mode == "full":
            messages = [f"{self.title} has no cast {described(op)}" for op in left]
            raise _failure([Diagnostic(text, run.module.span(op)) for text, op in zip(messages, left, strict=True)])
        run.editor.verify_built()
        fault = self._fault()
        if fault is not None:
            raise ConversionError(f"{self.title} would leave invalid IR: {fault.message}", fault.span)

    def _lines_for(self, name: str) -> _Lines:
        lines = self._lines.get(name)
        if lines is None:
            lines = self._lines[name] = _Lines(self.run, name)
        return lines

    def _concerns(self, name: str, optional: bool) -> bool:
        """Whether an op of this kind can be illegal or, if `optional`, be rewritten all the same."""
        lines = self._lines_for(name)
        if lines.tests or lines.otherwise != _UNCOVERED:
            return bool(lines.tests) or lines.otherwise == _ILLEGAL
        return optional and lines.has_rules

    def _legality(self, op: Op) -> int:
        read, lines = self.run.read, self._lines_for(op.name)
        if read.types.casts and op in read.types.casts:
            return _LEGAL
        if not lines.tests:
            return lines.otherwise
        read.start(op)
        key = keys.add_root(self._verdicts, self._seen, op)
        if key is None:
            return self._test(lines, op)
        if key.note is NOTHING:
            first = Trail()
            read.recorder = recorder = Recorder(op, first, self._seen, self._seen.count)
            try:
                verdict = self._test(lines, op)
            finally:
                read.recorder = None
            key.note = _VARIES if recorder.spoiled or recorder.key is not first else verdict
            return verdict
        verdict = key.note
        return self._test(lines, op) if verdict == _VARIES else verdict

    def _test(self, lines: _Lines, op: Op) -> int:
        for verdict, test in lines.tests:
            try:
                if test(self.run.read, self.run.new, op):
                    return verdict
            except Declined:
                continue
        return lines.otherwise

    def _legalize(self, op: Op, optional: bool) -> bool:
        verdict = self._legality(op)
        if verdict == _LEGAL or (verdict == _UNCOVERED and not optional):
            return True
        return self.run.visit(op) or verdict == _UNCOVERED

    def accept(
        self, editor: Editor, rule: RuleInfo, root: Op, matched: tuple[Op, ...], bindings: Items, plan: Plan
    ) -> bool:
        run, situation = self.run, _Situation(rule, root)
        self._attempts -= 1
        if self._attempts < 0 or len(self._active) > MAX_DEPTH:
            raise Invalid("the rules it leads to never arrive at legal ops")
        for earlier in self._active:
            if situation.repeats(earlier):
                run.new.declined = Declined("it would lead back to itself")
                return False
        position, count = len(run.rewriter.entries), len(run.firings)
        editor.commit(rule, root, matched, bindings, plan)
        run.rewriter.touched.clear()
        self._active.append(situation)
        stuck = self._first_stuck(plan, root)
        self._active.pop()
        run.read.start(root)
        if stuck is None:
            return True
        reason = f"it leads to {stuck.name}, which is not legal and which no rule converts"
        run.new.declined = Declined(reason)
        run.rewriter.roll_back(position)
        del run.firings[count:]
        if self._reasons is not None and not self._active:
            self._reasons.append(note(f"rule '{rule.name}' was undone: {reason}", rule.span))
        return False

    def _first_stuck(self, plan: Plan, root: Op) -> Op | None:
        built: list[Op] = []
        for op in plan.built:
            if op.regions:
                built.extend(op.nested())
            else:
                built.append(op)
        for block in [] if plan.flow is None else plan.flow.blocks:
            built.extend([inner for op in block for inner in op.nested()])
        built.append(root)
        if len(self._active) == 1 and root.regions:
            # Copies of the ops in its regions are as much the input's as they were.
            self._attempts += _ATTEMPTS_PER_COPY * len(built)
        for op in built:
            if op.live and not self._legalize(op, True):
                return op
        return None

    def hear(self, reason: Declined) -> None:
        if self._reasons is not None and not self._active:
            self._reasons.append(note(f"a rule declined: {reason}"))

    def _explain(self, op: Op) -> list[Diagnostic]:
        """Try the op once more without templates, which do not keep their reasons."""
        where = "" if isinstance(op.loc, (int, tuple)) else f" at {op.loc}"
        reasons = [Diagnostic(f"{self.title} cannot make {op.name}{where} legal", self.run.module.span(op))]
        self._reasons, self._attempts, self.run.remembering = reasons, self.budget // 10, False
        self._legalize(op, False)
        return reasons

    def _stop_if_valid(self) -> None:
        """A function, its returns and its calls change type one by one, so not every state is a module."""
        if self._invalid is None and self._looks < _MAX_LOOKS:
            self._looks += 1
            fault = self._fault(self.run.editor.unverified)
            if fault is None:
                resolve_casts(self.run)
                raise LimitReached
            # An op that is still to come must have its turn before another look can help.
            self._invalid = fault.op if fault.op.live and self._legality(fault.op) != _LEGAL else None

    def _fault(self, also: Iterable[Op] = ()) -> OpError | None:
        """New types reach beyond the ops that were rebuilt: to their users, returns, calls and other branches."""
        module, registry = self.run.module, self.run.module.registry
        try:
            verify_each(module, [op for op in also if op.live])
            if self.run.editor.retyped:
                ops = module.op.nested()
                names = {op.name: op for op in ops}
                placed = {name for name, op in names.items() if needs_context(op, registry.get(name))}
                edited = {entry.op for entry in self.run.rewriter.entries[self.start :]}
                verify_each(module, [op for op in ops if op.regions or op.name in placed or op in edited])
        except OpError as fault:
            return fault
        return None


def _failure(diagnostics: list[Diagnostic]) -> ConversionError:
    return ConversionError(diagnostics[0].message, diagnostics[0].span, diagnostics[1:])
