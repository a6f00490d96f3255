"""Says why a rule does not fire, from a real run of the rules on a copy of the module."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.diagnostics import Diagnostic, Error, RuleError, Span, listed, note, suggestion
from rewrite_engine.drivers.apply import adopt_declarations
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.ir.journal import Became, Presence, Retyped
from rewrite_engine.ir.ops import Argument, Op, Value
from rewrite_engine.rules import model
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.stages import ERASE_UNUSED, RuleInfo
from rewrite_engine.text.module import Module
from rewrite_engine.trace.brief import LINE, clip
from rewrite_engine.trace.copies import scratch_copy
from rewrite_engine.trace.findings import Explanation, Finding
from rewrite_engine.trace.probing import Attempt, Probe


def explain(
    module: Module, rulesets: Sequence[RuleSet], name: str, op: Op | str | None, line: int | None, limit: int
) -> Explanation:
    ruleset, index, instances = _find(rulesets, name)
    if name in ruleset.disabled:
        finding = Finding("disabled", "", instances[0].syntax.name.span, f"'{name}' is disabled")
        return Explanation(name, [finding], (), limit)
    with BulkWork():
        copy = scratch_copy(module)
        asked = _asked(module, copy, op, line)
        adopt_declarations(copy, *rulesets)
        # A new op stands where the one that it helped to replace did.
        probe = Probe(copy, ruleset, index, instances, None if asked is None else {each.pos for each in asked})
        names = {each: each.name for each in list(copy.walk())[1:]}
        initial = {each: probe.attempt(each) for each in names if probe.watches(each) or each in (asked or ())}
        judge = _Judge(probe, probe.watch(rulesets), initial)
    ops = [each for each in initial | probe.visits if each in initial or probe.visits[each]]
    if asked is not None:
        ops = [each for each in ops if each in asked or each not in names]
        ops = [each for each in ops if probe.visits.get(each) or probe.fits(names[each])] or ops[:1]
    findings = [judge.finding(each) for each in ops] or [_no_root(probe, set(names.values()))]
    failure = [note(f"the run then fails: {probe.error.message}", probe.error.span)] if probe.error else []
    return Explanation(name, findings, failure, limit)


def _find(rulesets: Sequence[RuleSet], name: str) -> tuple[RuleSet, int, list[model.Rule]]:
    for ruleset in rulesets:
        for index, stage in enumerate(ruleset.program.stages if any(rule.name == name for rule in ruleset) else ()):
            if instances := [rule for rule in (*stage.rules, *stage.casts) if rule.name == name]:
                return ruleset, index, instances
    raise RuleError(f"no rule is named '{name}'{suggestion(name, [r.name for each in rulesets for r in each])}")


def _asked(module: Module, copy: Module, op: Op | str | None, line: int | None) -> dict[Op, None] | None:
    """The copies of the ops that the question is about, or None for all."""
    if op is None and line is None:
        return None

    def wanted(each: Op) -> bool:
        named = op is None or each is op or any(op in (r.label, r.label.partition("#")[0]) for r in each.results)
        return named and (line is None or module.span(each).line == line)

    pairs = list(zip(module.walk(), copy.walk(), strict=True))[1:]
    found = {twin: None for each, twin in pairs if wanted(each)}
    if not found:
        what = "no op starts" if op is None else f"there is no op {op}"
        raise Error(f"{what} {'in' if line is None else f'on line {line} of'} {module.source.name}")
    return found


def _no_root(probe: Probe, present: set[str]) -> Finding:
    rule, wanted = probe.instances[0], listed(probe.root_names, "or")
    short = {name.rpartition(".")[2] for name in probe.root_names}
    near = sorted(name for name in present if name.rpartition(".")[2] in short)
    message = f"'{rule.name}' does not fire: there is no {wanted} for it to start from"
    message += f"; the module has {listed(near)}" if near else ""
    return Finding("absent", "", rule.source.span, message, check=rule.source.span, wanted=wanted)


class _Judge:
    """Finds the cause at each op from what the probe saw. `initial` has the attempts made before the run."""

    def __init__(self, probe: Probe, recording: Recording, initial: dict[Op, Attempt]) -> None:
        self.probe = probe
        self.module = probe.module
        self.recording = recording
        self.initial = initial
        self.name = probe.instances[0].name
        # The steps that edited each op, and whether each built or replaced it rather than changed an operand.
        self.edits: dict[Value, dict[int, bool]] = {}
        entries = recording.journal.entries
        starts = [fired.start for fired in recording.firings]
        for step, (start, end) in enumerate(zip(starts, [*starts[1:], len(entries)], strict=False), 1):
            for entry in entries[start:end]:
                steps = self.edits.setdefault(entry.value if isinstance(entry, Retyped) else entry.op, {})
                steps[step] = steps.get(step, False) or isinstance(entry, Presence | Became)

    def finding(self, op: Op) -> Finding:
        visits, initial = self.probe.visits.get(op, []), self.initial.get(op)
        for attempt, _, chosen in visits:
            if chosen and chosen.name == self.name:
                message = f"'{self.name}' fires at this {attempt.name}, as step {attempt.time + 1}"
                return Finding("fires", attempt.name, self.module.span(op), message)
        for step in self.edits.get(op, ()):
            fired = self.recording.firings[step - 1]
            if fired.rule.name == self.name and op in fired.matched[: fired.others]:
                message = f"'{self.name}' fires at this {op.name}, as one of the roots of step {step}"
                return Finding("fires", op.name, self.module.span(op), message)
        for attempt, _, chosen in visits:
            if attempt.miss is None:
                return self._lost(op, attempt, chosen)
        first = visits[0].attempt if visits else None
        if initial and initial.miss is None and (forestalled := self._forestalled(op, initial, first)):
            return forestalled
        if visits:
            return self._missed(op, visits[-1].attempt)
        assert initial
        return self._unvisited(op, initial)

    def _no(self, kind: str, op: Op, attempt: Attempt, reason: str, *notes: Diagnostic) -> Finding:
        message = f"'{self.name}' does not fire at this {attempt.name}: {reason}"
        return Finding(kind, attempt.name, self.module.span(op), message, notes)

    def _rule_at(self, step: int) -> RuleInfo:
        return self.recording.firings[step - 1].rule

    def _lost(self, op: Op, attempt: Attempt, winner: RuleInfo | None) -> Finding:
        if winner is None:
            return self._no("error", op, attempt, "it matches, but the run fails here")
        own = attempt.rule.benefit
        benefit = max(
            r.benefit for r in (*self.probe.stage.rules, *self.probe.stage.casts) if r.info.name == winner.name
        )
        why = "has a higher benefit" if benefit > own else "has the same benefit and comes first"
        notes = (
            note(f"'{winner.name}' has benefit {benefit}, and fires as step {attempt.time + 1}", _head(winner.span)),
            note(f"'{self.name}' has benefit {own}", _head(attempt.rule.syntax.span)),
        )
        finding = self._no("benefit", op, attempt, f"it matches, but '{winner.name}' {why}", *notes)
        return finding._replace(other=winner.name, found=str(own), wanted=f"more than {benefit}")

    def _removal(self, op: Op, after: int) -> int | None:
        """The first later step that replaces or erases the op, or that erases an op around it."""
        steps = [step for step, whole in self.edits.get(op, {}).items() if whole and step > after]
        around = op.parent
        while around and not steps:
            steps = [] if around.live else [*self.edits.get(around, ())][-1:]
            around = around.parent
        return steps[0] if steps else None

    def _removed_by(self, op: Op, step: int) -> str:
        rule, root = self._rule_at(step), self.recording.firings[step - 1].root
        if rule == ERASE_UNUSED:
            return f"step {step} erases it, because nothing uses it"
        return f"step {step}, '{rule.name}', {'replaces it' if root is op else 'leaves it unused, so it is erased'}"

    def _forestalled(self, op: Op, initial: Attempt, visit: Attempt | None) -> Finding | None:
        """The rule matches the input, so look for the firing that spoiled the match before its turn came."""
        removal = self._removal(op, 0)
        if removal and (visit is None or removal <= visit.time):
            rule = self._rule_at(removal)
            reason = f"it matches the input, but before its turn {self._removed_by(op, removal)}"
            return self._no("replaced", op, initial, reason, *_defined(rule))._replace(other=rule.name)
        edits = [(step, part) for part in (op, *initial.matched) for step in self.edits.get(part, ())]
        if visit is None or not edits or min(step for step, _ in edits) > visit.time:
            return None
        rule = self._rule_at(step := min(step for step, _ in edits))
        reason = f"it matches the input, but before its turn step {step}, '{rule.name}', changes the ops it matches"
        missed = self._missed(op, visit)
        after = note(f"after that: {_reason(visit)}", missed.check)
        finding = self._no("changed", op, initial, reason, *_defined(rule), after)
        return finding._replace(other=rule.name, check=missed.check, found=missed.found, wanted=missed.wanted)

    def _missed(self, op: Op, attempt: Attempt) -> Finding:
        miss = attempt.miss
        assert miss
        culprit = miss.at.producer
        at = self._place(miss.at)
        notes = [note("this is the check that fails" if miss.kind not in _LATE else "this is its result", miss.span)]
        notes += [note("the rule calls it here", miss.caller)] if miss.caller else []
        here = "this op is in the way" if miss.kind == "effect" else "this is what it found"
        made = [step for step in self.edits.get(culprit or miss.at, ()) if step <= attempt.time]
        if made and attempt.seen:
            left = f"step {made[-1]}, '{self._rule_at(made[-1]).name}', had made {'it' if culprit is op else 'this op'}"
            notes.append(note(f"{left} into: {attempt.seen}", None if culprit is op else at))
        elif culprit is not op:
            notes.append(note(here, at))
        if removal := self._removal(op, attempt.time):
            notes.append(note(f"later, {self._removed_by(op, removal)}"))
        finding = self._no(miss.kind, op, attempt, _reason(attempt), *notes)
        return finding._replace(check=miss.span, at=at, found=miss.found, wanted=miss.wanted, progress=miss.progress)

    def _place(self, value: Value) -> Span:
        if not isinstance(value, Argument):
            return self.module.span(value.producer or self.module.op)
        return Span(self.module.source, value.loc if isinstance(value.loc, int) else value.block.region.parent.pos)

    def _unvisited(self, op: Op, initial: Attempt) -> Finding:
        stage = self.probe.ruleset.program.stages[self.probe.index]
        reached = len(self.recording.stages) == sum(len(ruleset.stages) for ruleset in self.recording.rulesets)
        if stage.mode != "greedy" and reached and self.probe.fits(initial.name) and not self._removal(op, 0):
            for target in (initial.name, initial.name.partition(".")[0], ""):
                if lines := list(dict.fromkeys(entry.span for entry in stage.legality if entry.target == target)):
                    notes = [note("this line decides" if len(lines) == 1 else "this line has a say", s) for s in lines]
                    reason = f"the op is legal in conversion '{stage.name}', so no rule is tried"
                    return self._no("legal", op, initial, reason, *notes)._replace(check=lines[0], progress=1)
        if initial.miss:
            return self._missed(op, initial)
        why = "the run fails before its turn" if self.probe.error else "it is in a block that can never run"
        return self._no("unreached", op, initial, f"it matches the input, but {why}")


# The kinds of miss that come from building the result.
_LATE = ("result", "result_type")


def _reason(attempt: Attempt) -> str:
    miss = attempt.miss
    assert miss
    found, wanted = clip(miss.found, LINE), clip(" ".join(miss.wanted.split()), LINE)
    if miss.kind == "result_type":
        return f"the replacement has type {found}, but the op has type {wanted}"
    if miss.kind == "condition" and wanted:
        return f"{wanted} does not hold{'' if found == 'false' else f', since {found}'}"
    return f"wanted {wanted}, found {found}" if wanted else found


def _head(span: Span | None) -> Span | None:
    return span and Span(span.source, span.start)


def _defined(rule: RuleInfo) -> list[Diagnostic]:
    return [note(f"'{rule.name}' is here", _head(rule.span))] if rule.span else []
