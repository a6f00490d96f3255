"""Watches one rule through a real run, by trying it with the reference matcher wherever the driver might.

The promise: a probe leaves no mark, so the run goes just as it does unwatched.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from rewrite_engine.diagnostics import Error
from rewrite_engine.drivers import apply as driver
from rewrite_engine.drivers.blame import reason_for
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.journal import Journal
from rewrite_engine.ir.labels import Labels
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.rules import model
from rewrite_engine.rules.reference import Miss, ReferenceMatcher
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.editing import Fired
from rewrite_engine.rules.runtime.running import Run
from rewrite_engine.rules.runtime.stages import RuleInfo, Stage
from rewrite_engine.rules.runtime.values import Refused
from rewrite_engine.text.module import Module
from rewrite_engine.trace.brief import Brief


class Attempt(NamedTuple):
    """The rule, tried at an op called `name` after `time` firings.

    With no `miss` it could fire, on the ops in `matched`. `seen` is the text of the op that the miss is about.
    """

    name: str
    time: int
    rule: model.Rule
    miss: Miss | None
    matched: tuple[Op, ...] = ()
    seen: str = ""


class Visit(NamedTuple):
    """An attempt during the run, with the firing before it and the one that the driver then made at the op."""

    attempt: Attempt
    previous: Fired | None
    chosen: RuleInfo | None


class Probe:
    """`instances` are the rule, or what its `for` makes of it. They belong to stage `index` of `ruleset`.

    Given `places`, it watches only the ops that have one of those as their `pos`.
    """

    def __init__(
        self, module: Module, ruleset: RuleSet, index: int, instances: Sequence[model.Rule], places: set[int] | None
    ) -> None:
        self.places = places
        self.module = module
        self.ruleset = ruleset
        self.index = index
        self.stage = ruleset.stages[index]
        self.instances = instances
        roots = [root for rule in instances for root in model.roots(rule.source)]
        self.root_names = list(dict.fromkeys(_root_name(root) for root in roots))
        self.visits: dict[Op, list[Visit]] = {}
        self.error: Error | None = None
        self._brief = Brief(module.registry)
        self._is_cast = instances[0] in ruleset.program.stages[index].casts
        self._matcher = self._matcher_beside(Rewriter(module.registry, Journal(module.op)))
        self._following: Run | None = None
        self._trying = False

    def fits(self, name: str) -> bool:
        """Whether an op of this name could be the rule's root."""
        definition = self.module.registry.get(name)
        constant = bool(definition and definition.constant)
        return name in self.root_names or "op" in self.root_names or (constant and "constant" in self.root_names)

    def watches(self, op: Op) -> bool:
        return (self.places is None or op.pos in self.places) and self.fits(op.name)

    def _matcher_beside(self, rewriter: Rewriter) -> ReferenceMatcher:
        """One with a run of its own, which follows this rewriter's edits and makes none."""
        stage = Stage("", "greedy", (), {}) if self._is_cast else self.stage
        run = Run(self.module, rewriter, [], self.ruleset.helpers, stage)
        run.new.labels = Labels(self.module.labels.count)
        return ReferenceMatcher(self.ruleset, run)

    def attempt(self, op: Op, time: int = 0, for_real: bool = False) -> Attempt:
        """Try each instance, and give the first that can fire or else the one that gets furthest."""
        matcher, name, misses = self._matcher, op.name, []
        for rule in self.instances:
            try:
                if for_real and matcher.fire(rule, op):
                    return Attempt(name, time, rule, None, matcher.run.firings[time].matched)
                for state, _ in () if for_real else matcher.plans(rule, op):
                    return Attempt(name, time, rule, None, state.matched)
            except Exception as error:
                text = str(error) if isinstance(error, Refused) else f"rule '{rule.name}' failed: {reason_for(error)}"
                matcher.miss = Miss("error", matcher.evaluator.place or rule.syntax.span, op, text, "", 1 << 30)
            assert matcher.miss
            misses.append((rule, matcher.miss))
        rule, miss = max(misses, key=lambda pair: pair[1].progress)
        culprit = miss.at.producer
        return Attempt(name, time, rule, miss, seen=self._brief.line(culprit) if culprit and culprit.live else "")

    def watch(self, rulesets: Sequence[RuleSet]) -> Recording:
        """Run the rule sets on the module, up to the end of the rule's stage."""
        watched, stage = copy(self.ruleset), self.stage
        hooked = stage._replace(cast_matcher=self._visit) if self._is_cast else stage._replace(matcher=self._visit)
        watched.stages = [*self.ruleset.stages[: self.index], hooked]
        recording = Recording(self.module, [*rulesets[: rulesets.index(self.ruleset)], watched])
        try:
            driver.apply(recording)
        except Error as error:
            self.error = error
        for visits in self.visits.values():
            # A conversion undoes firings that lead nowhere, and with them the visits made in between.
            visits[:] = [visit for visit in visits if _stands(visit, recording.firings)]
        return recording

    def _visit(self, run: Run, op: Op) -> bool:
        if self._trying or not self.watches(op):
            return run.match(op)
        time = len(run.firings)
        attempt = self._beside(run, op) if run.stage.mode == "greedy" else self._converting(run, op)
        visits = self.visits.setdefault(op, [])
        slot = len(visits)
        visits.append(Visit(attempt, run.firings[-1] if time else None, None))
        fired = run.match(op)
        if fired:
            visits[slot] = visits[slot]._replace(chosen=run.firings[time].rule)
        return fired

    def _beside(self, run: Run, op: Op) -> Attempt:
        if run is not self._following:
            self._following, self._matcher = run, self._matcher_beside(run.rewriter)
        return self.attempt(op, len(run.firings))

    def _converting(self, run: Run, op: Op) -> Attempt:
        """A conversion keeps a firing only if what it builds can be made legal, so it is made for real and undone."""
        if run is not self._following:
            self._following, self._matcher = run, ReferenceMatcher(self.ruleset, run)
        position, time, labels = len(run.rewriter.entries), len(run.firings), run.new.labels.count
        self._trying = True
        attempt = self.attempt(op, time, for_real=True)
        self._trying, run.new.labels.count = False, labels
        if len(run.rewriter.entries) > position:
            run.rewriter.roll_back(position)
            del run.firings[time:]
        return attempt


def _root_name(root: model.Pattern) -> str:
    if isinstance(root, model.Constant):
        return "constant"
    return root.definition.name if isinstance(root, model.Operation) and root.definition else "op"


def _stands(visit: Visit, firings: list[Fired]) -> bool:
    time = visit.attempt.time
    return time == 0 or (time <= len(firings) and firings[time - 1] is visit.previous)
