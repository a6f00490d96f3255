"""Collects the evidence for and against each rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from rewrite_engine.check.evidence import counterexample
from rewrite_engine.check.firing import Instance
from rewrite_engine.check.programs import matcher_on
from rewrite_engine.check.report import Counterexample, Verdict
from rewrite_engine.check.variants import Seed, seed_at
from rewrite_engine.diagnostics import Span, listed
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.errors import RunError, UndefinedBehavior
from rewrite_engine.rules import model
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.stages import RuleInfo
from rewrite_engine.sampling.domains import domain_of
from rewrite_engine.validation.changes import seek_firing
from rewrite_engine.validation.departures import Departure
from rewrite_engine.validation.showing import summary


class Tally:
    """A rule passes once each of its instances has fired in a comparison, and no comparison has blamed it."""

    def __init__(self, ruleset: RuleSet, instances: Iterable[Instance]) -> None:
        self.ruleset = ruleset
        self.instances: dict[Span | None, list[Instance]] = {}
        for instance in instances:
            self.instances.setdefault(instance.info.span, []).append(instance)
        self.programs = Counter[tuple[Span, int]]()
        # For each instance, the places in samples at which it fired.
        self.seeds: dict[tuple[Span, int], list[Seed]] = {}
        self._failures: dict[Span | None, tuple[str, Counterexample]] = {}
        self._obstacles: dict[Span | None, str] = {}
        self._misses: dict[tuple[Span, int], str] = {}

    def has_failed(self, info: RuleInfo) -> bool:
        return info.span in self._failures

    def fired_in(self, recording: Recording, index: int) -> list[Instance]:
        """The instance that made a firing: of those of its rule, the first that matches there."""
        info, root = recording.firings[index].rule, recording.firings[index].root
        instances = self.instances.get(info.span, [])
        if len(instances) < 2:
            return instances
        seek_firing(recording, index)
        matcher = matcher_on(recording.module, self.ruleset)
        fitting = [instance for instance in instances if matcher.holds(instance.rule.source, (), root)]
        # A conversion's clauses may mean nothing outside it.
        with suppress(Exception):
            fitting = [each for each in fitting if matcher.holds(each.rule.source, each.rule.clauses, root)] or fitting
        return fitting[:1]

    def is_excused(self, recording: Recording, departure: Departure) -> bool:
        """Whether an `asserting` rule has only added a cast that fails. Such a program shows nothing either way."""
        after, instances = departure.difference.after, self.instances.get(recording.firings[departure.firing].rule.span)
        failed_cast = (
            isinstance(after, UndefinedBehavior) and domain_of(recording.module.registry, after.op).is_checked_cast()
        )
        return bool(failed_cast and instances and instances[0].rule.syntax.asserting)

    def note_agreement(self, instances: Iterable[Instance]) -> None:
        self.programs.update({instance.rule.key for instance in instances})

    def note_sample(self, recording: Recording, index: int) -> None:
        """A firing on a sample has kept the results. One in a conversion is kept as it was before the conversion."""
        root = recording.firings[index].root
        for instance in self.fired_in(recording, index):
            starts = [start for stage, start in recording.stages if stage.mode != "greedy" and start <= index]
            seek_firing(recording, index if instance.stage.mode == "greedy" else starts[-1])
            if root.live and (seed := seed_at(root, recording.module.registry)):
                self.seeds.setdefault(instance.rule.key, []).append(seed)

    def note_departure(self, recording: Recording, firings: range, departure: Departure) -> None:
        own = [fired.rule for fired in recording.firings[firings.start : departure.firing + 1] if fired.rule.span]
        # The driver's own steps change nothing, unless the rule before them has left something unused that mattered.
        if own and not self.has_failed(own[-1]):
            shown = counterexample(recording, firings, departure)
            self.note_failure(own[-1], summary(shown.difference or departure.difference), shown)

    def note_failure(self, info: RuleInfo, reason: str, shown: Counterexample) -> None:
        self._failures.setdefault(info.span, (reason, shown))

    def note_obstacle(self, info: RuleInfo, error: RunError) -> None:
        undefined = "what it matches was undefined on every input; " * isinstance(error, UndefinedBehavior)
        self._obstacles.setdefault(info.span, undefined + error.message)

    def note_miss(self, instance: Instance, reason: str) -> None:
        self._misses[instance.rule.key] = reason

    def verdict(self, info: RuleInfo) -> Verdict:
        instances = self.instances[info.span]
        span, programs = instances[0].rule.syntax.name.span, sum(self.programs[each.rule.key] for each in instances)
        if info.span in self._failures:
            return Verdict(info.name, span, "failed", programs, *self._failures[info.span])
        missing = [instance for instance in instances if not self.programs[instance.rule.key]]
        if not missing:
            syntax = instances[0].rule.syntax
            allowances = ("approximate",) * syntax.approximate + ("asserting",) * syntax.asserting
            return Verdict(info.name, span, "passed", programs, allowances=allowances)
        reason = self._obstacles.get(info.span) if len(missing) == len(instances) else None
        reason = reason or self._misses.get(missing[0].rule.key) or self._obstacles.get(info.span)
        reason = reason or "it never fired in a program that could be compared"
        if len(missing) < len(instances):
            roots = [root for instance in missing for root in model.roots(instance.rule.source)]
            names = sorted(
                {root.definition.name for root in roots if isinstance(root, model.Operation) and root.definition}
            )
            which = f" ({listed(names)})" if names else ""
            reason = f"for {len(missing)} of its {len(instances)} instances{which}, {reason}"
        return Verdict(info.name, span, "unchecked", programs, reason)
