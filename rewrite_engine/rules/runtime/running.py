"""Tries a stage's rules at one op.

The promise: the rule that fires, and its edits, are those that running each rule in turn would give. An index skips
the rules whose outline does not fit. A rule that has met this form before stamps its template, or is skipped if the
form alone made it fail.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Final, TypeAlias

from rewrite_engine.ir.ops import WIDE, Op
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.ir.types import Type
from rewrite_engine.rules.runtime import keys
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.editing import Editor, Fired
from rewrite_engine.rules.runtime.keys import Seen
from rewrite_engine.rules.runtime.planning import Plan
from rewrite_engine.rules.runtime.questions import DECLINED, Probe, Recorder, add_answer
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.stages import ANY_CONSTANT, ANY_OP, CompiledRule, Generated, RuleInfo, Stage
from rewrite_engine.rules.runtime.templates import Template, template_of
from rewrite_engine.rules.runtime.values import Data, Declined, Items

if TYPE_CHECKING:
    from rewrite_engine.text.module import Module

Needs: TypeAlias = tuple[tuple[str, ...] | None, ...]

# After learning so many things about forms, a run forgets them all.
_MAX_LESSONS: Final = 1 << 15
# So many tries may fail for reasons that no form shows before a rule's failures are no longer looked up.
_CREDIT: Final = 256
MIXED_TYPES: Final = "the operands of a matched op differ in the sizes that they leave open"
# The outcome for a form whose plan cannot be kept.
_UNREPEATABLE: Final = object()


class Referee:
    """Decides whether a plan is carried out, and hears why rules decline."""

    def accept(
        self, editor: Editor, rule: RuleInfo, root: Op, matched: tuple[Op, ...], bindings: Items, plan: Plan
    ) -> bool:
        editor.commit(rule, root, matched, bindings, plan)
        return True

    def hear(self, reason: Declined) -> None:
        pass


class Candidate:
    """A rule within one run, with what it has done for each form so far. Its matcher calls `fire`."""

    def __init__(self, run: Run, rule: CompiledRule) -> None:
        self.run = run
        self.new = run.new
        self.info = rule.info
        self.match = rule.match
        self.build = rule.build
        self.members = rule.members
        self.inputs = list(rule.inputs)
        self.at_hand = rule.at_hand
        self._regions = rule.regions
        self._sieve = rule.sieve
        self._type_test = rule.type_test
        self._types: dict[Type, bool] = {}
        self.credit = _CREDIT if rule.shallow else 0

    def may_apply(self, read: Reader, op: Op) -> bool:
        """A quick test that saves running the matcher."""
        if len(op.regions) + len(op.successors) < self._regions:
            return False
        if self._type_test is not None and op.outputs is None:
            fits = self._types.get(op.type)
            if fits is None:
                try:
                    fits = bool(self._type_test(read, op.type))
                except Exception:
                    # The rule itself must meet this, so that it gets the blame.
                    fits = True
                self._types[op.type] = fits
            if not fits:
                return False
        return self._sieve is None or bool(self._sieve(read, op))

    def decline(self, reason: Declined) -> None:
        self.run.referee.hear(reason)

    def fire(self, matched: tuple[Op, ...], bindings: Items) -> bool:
        run = self.run
        read, root = run.read, run.read.root
        if closes_cycle(root, matched):
            read.looked_around = True
            return False
        read.matched = matched
        seen = run.seen
        key = run.root_form() if run.remembering and not self.new.pending else None
        key = None if key is None else key.then(self)
        at_hand = seen.count
        for index in range(len(self.inputs)):
            key = None if key is None else keys.add(key, seen, bindings[self.inputs[index]])
            if index < self.at_hand:
                at_hand = seen.count
        plan = self._work_out(bindings) if key is None else self._recall(key, seen, at_hand, bindings)
        if plan is None:
            return False
        accepted = run.referee.accept(run.editor, self.info, root, matched, bindings, plan)
        read.looked_around = True
        return accepted

    def _recall(self, key: Trail, seen: Seen, at_hand: int, bindings: Items) -> Plan | None:
        outcome, count = key.note, seen.count
        last: Trail | None = key
        while last is not None and isinstance(outcome, Probe):
            last = self._ask_again(last, outcome, seen)
            outcome = _UNREPEATABLE if last is None else last.note
        if isinstance(outcome, Template):
            return outcome.stamp(self.new, seen)
        if outcome is _UNREPEATABLE:
            return self._work_out(bindings)
        seen.count = count
        return self._record(Recorder(self.run.read.root, key, seen, at_hand), bindings)

    def _ask_again(self, key: Trail, probe: Probe, seen: Seen) -> Trail | None:
        try:
            answer = self.run.read.answer(probe.question, keys.thawed(probe.arguments, seen))
        except Declined:
            answer = DECLINED
        except Exception:
            # The rule itself must meet this, so that it gets the blame.
            return None
        return add_answer(key, seen, answer)

    def _record(self, recorder: Recorder, bindings: Items) -> Plan | None:
        read, new = self.run.read, self.new
        first, read.recorder = new.labels.count, recorder
        try:
            plan = self._build(bindings)
            template = None if recorder.spoiled else template_of(plan, new, recorder.seen, first)
        finally:
            read.recorder = None
            new.clear()
        recorder.key.note = _UNREPEATABLE if template is None else template
        return plan

    def _work_out(self, bindings: Items) -> Plan | None:
        self.run.read.looked_around = True
        try:
            return self._build(bindings)
        finally:
            self.new.clear()

    def _build(self, bindings: Items) -> Plan | None:
        new = self.new
        new.declined = None
        self.run.count_lesson()
        try:
            if mixes_types(new):
                new.read.spoil()
                raise Declined(MIXED_TYPES)
            plan: Plan | None = self.build(new.read, new, *self.members, *[bindings[index] for index in self.inputs])
        except Declined as reason:
            plan, new.declined = None, reason.with_traceback(None)
        if plan is None and new.declined is not None:
            self.decline(new.declined)
        return plan


def closes_cycle(root: Op, matched: tuple[Op, ...]) -> bool:
    """Whether the match uses its own root, as ops may in a graph region. No rule means to rewrite such a loop."""
    if root.uses == 1 and isinstance(root.links, Op):
        return root.links is root or any(op is root.links for op in matched)
    if _uses(root, root):
        return True
    for op in matched:  # noqa: SIM110
        if _uses(op, root):
            return True
    return False


def mixes_types(new: Draft) -> bool:
    """Rules count on the operands of an op like `arith.addi` having one type. Only a conversion must take any."""
    read = new.read
    return not new.converting and (_mixes_types(read, read.root) or any(_mixes_types(read, op) for op in read.matched))


def _mixes_types(read: Reader, op: Op) -> bool:
    if all(value.type is op.operands[0].type for value in op.operands):
        return False
    definition = read.registry.get(op.name)
    return definition is not None and definition.mixes_types(op)


def _uses(user: Op, op: Op) -> bool:
    if (op.uses or op.outputs) and len(user.operands) <= WIDE:
        for value in user.operands:
            if value is op or (op.outputs and value.producer is op):
                return True
    return False


def _is_among(candidate: Candidate, others: list[Candidate]) -> bool:
    for other in others:  # noqa: SIM110
        if other is candidate:
            return True
    return False


class _Choice:
    """The rules that fit an op as far as its operands before `position`, each with what its outline needs."""

    def __init__(self, fitting: list[tuple[Candidate, Needs]], position: int) -> None:
        self.fitting = fitting
        self.position = position
        self.is_final = all(len(needs) <= position for _, needs in fitting)
        self.candidates = list(dict.fromkeys([candidate for candidate, _ in fitting]))
        self.narrowed: dict[str, _Choice] = {}

    def narrow(self, name: str, is_constant: bool) -> _Choice:
        fitting = []
        for candidate, needs in self.fitting:
            names = needs[self.position] if self.position < len(needs) else None
            if names is None or name in names or (is_constant and ANY_CONSTANT in names):
                fitting.append((candidate, needs))
        choice = self.narrowed[name] = _Choice(fitting, self.position + 1)
        return choice


class Run:
    """One stage's rules on one module. Without `remembering`, every firing is worked out afresh."""

    def __init__(
        self,
        module: Module,
        rewriter: Rewriter,
        firings: list[Fired],
        helpers: Mapping[str, Callable[..., Data]],
        stage: Stage,
    ) -> None:
        self.module = module
        self.rewriter = rewriter
        self.firings = firings
        self.stage = stage
        self.read = Reader(module, rewriter, helpers)
        self.new = Draft(self.read, module.labels, stage)
        self.editor = Editor(rewriter, self.new, firings)
        self.referee = Referee()
        self.seen = Seen()
        self.remembering = True
        self.read.types.rules = [_TypeRule(self.new, rule).convert for rule in stage.types]
        self._matcher = stage.matcher
        self._choices: dict[str, _Choice] = {}
        self._candidates: dict[int, Candidate] = {}
        self._forms = Trail()
        self._lessons = 0
        # The form of the root and how much of `seen` it fills, as of this count of the reader's starts.
        self._form: Trail | None = None
        self._form_count = self._formed = 0

    def visit(self, op: Op) -> bool:
        """Fire the first rule that applies at an op, and say whether one did. If none did, no label is used up."""
        candidates = self._candidates_for(op)
        if not candidates and self._matcher is None:
            return False
        self.read.start(op)
        labels = self.new.labels
        count = labels.count
        if self._try(candidates, op, self.remembering) if self._matcher is None else self._matcher(self, op):
            return True
        labels.count = count
        return False

    def match(self, op: Op) -> bool:
        """What `visit` does in a stage without a `matcher`, for one that only looks on."""
        return self._try(self._candidates_for(op), op, False)

    def _candidates_for(self, op: Op) -> list[Candidate]:
        choice = self._choice(op.name)
        while not choice.is_final:
            name = op.operands[choice.position].name if choice.position < len(op.operands) else ""
            narrowed = choice.narrowed.get(name)
            choice = choice.narrow(name, bool(self.read.holder(name))) if narrowed is None else narrowed
        return choice.candidates

    def _try(self, candidates: list[Candidate], op: Op, skipping: bool) -> bool:
        read = self.read
        for candidate in candidates:
            if not candidate.may_apply(read, op):
                continue
            failures = self._failures(op) if skipping and candidate.credit > 0 else None
            if failures is not None and _is_among(candidate, failures):
                candidate.credit += 1
                continue
            read.looked_around = False
            if candidate.match(read, candidate, op):
                return True
            if failures is not None and read.looked_around:
                candidate.credit -= 1
            elif failures is not None:
                failures.append(candidate)
            if self.new.pending or self.new.loose:
                self.new.clear()
        return False

    def root_form(self) -> Trail | None:
        """The key of the root, with which `seen` starts afresh."""
        if self._formed != self.read.starts:
            self._form = keys.add_root(self._forms, self.seen, self.read.root)
            self._form_count, self._formed = self.seen.count, self.read.starts
        self.seen.count = self._form_count
        return self._form

    def _failures(self, root: Op) -> list[Candidate] | None:
        """The shallow rules that have failed at a root of this form, with these constants, and read nothing else."""
        key = self.root_form()
        if key is None:
            return None
        for index, value in enumerate(root.operands):
            if isinstance(value, Op) and len(value.operands) == 0:
                key = key.then(index).then(value.name).then(value.attrs)
        if key.note is NOTHING:
            key.note = []
            self.count_lesson()
        failures: list[Candidate] = key.note
        return failures

    def count_lesson(self) -> None:
        self._lessons += 1
        if self._lessons > _MAX_LESSONS:
            self._forms, self._lessons = Trail(), 0

    def has_rules(self, name: str) -> bool:
        return self._matcher is not None or bool(self._choice(name).fitting)

    def _choice(self, name: str) -> _Choice:
        choice = self._choices.get(name)
        if choice is None:
            roots = (name, ANY_OP, ANY_CONSTANT if self.read.holder(name) else ANY_OP)
            fitting: list[tuple[Candidate, Needs]] = []
            for index, rule in enumerate(self.stage.rules):
                for root, needs in rule.outlines:
                    if root in roots:
                        if index not in self._candidates:
                            self._candidates[index] = Candidate(self, rule)
                        fitting.append((self._candidates[index], needs))
            choice = self._choices[name] = _Choice(fitting, 0)
        return choice


class _TypeRule:
    def __init__(self, new: Draft, function: Generated) -> None:
        self.new = new
        self.function = function

    def convert(self, type: Type) -> Data:
        """What it asks is the same for every firing, and so is no part of any one's record."""
        read = self.new.read
        recorder, read.recorder = read.recorder, None
        try:
            return self.function(read, self.new, type)
        finally:
            read.recorder = recorder
