"""Faults of rules that need no meaning for their ops: unused variables, shadowing, cycles and losses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from rewrite_engine.check.firing import BUDGET, Instance, fire_alone, fire_first, run_whole
from rewrite_engine.check.hints import children
from rewrite_engine.check.programs import Program
from rewrite_engine.diagnostics import Diagnostic, Error, NoFixpointError, listed, note
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.attributes import UNIT, OpAttributes
from rewrite_engine.lang import tree
from rewrite_engine.rules.parse import File
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.stages import RuleInfo
from rewrite_engine.validation.losses import losses

# A stage that is still going after this many edits to one small program will not stop.
ENDLESS = 20 * BUDGET
ANNOTATION = "rwr.annotation"


def unused_variables(files: Iterable[File]) -> Iterator[Diagnostic]:
    """Variables that a rule, def or pattern names only once. A name that starts with `$_` is exempt."""
    for file in files:
        for item in file.all_items():
            if isinstance(item, tree.Rule | tree.Definition | tree.Cast | tree.TypeRule):
                places: dict[str, tree.Variable] = {}
                for name, count in _occurrences(item, places).items():
                    if count == 1 and not name.startswith("$_"):
                        message = f"{name} is never used; write _ or $_{name[1:]} if that is meant"
                        yield Diagnostic(message, places[name].span, "warning")


def _occurrences(node: Any, places: dict[str, tree.Variable]) -> Counter[str]:
    """Alternatives that each bind a variable count as one."""
    if isinstance(node, tree.Variable):
        return Counter([places.setdefault(node.name, node).name])
    counts = Counter[str]()
    for child in children(node):
        found = _occurrences(child, places)
        counts = counts | found if isinstance(node, tree.Binary) and node.operator == "|" else counts + found
    return counts


def _shown(program: Program | None) -> list[Diagnostic]:
    return [note(f"this program shows it:\n{program}")] if program else []


class Rivals:
    """Watches what the whole stage does with the programs that were built for its rules."""

    def __init__(self, ruleset: RuleSet) -> None:
        self.ruleset = ruleset
        keeping = [file for each in ruleset.program.files if each.keeps_annotations for file in each.with_imports()]
        self._keeping = {file.source for file in keeping}
        self._reached: set[RuleInfo] = set()
        self._beaten_by: dict[RuleInfo, dict[RuleInfo, None]] = {}
        self._losses: dict[RuleInfo, list[Diagnostic]] = {}
        self._endless: dict[frozenset[str], list[Diagnostic]] = {}

    def note_losses(self, recording: Recording) -> None:
        """See what the firings give up that the interpreter does not model."""
        for fired, message in losses(recording):
            self.warn(fired.rule, message)

    def warn(self, info: RuleInfo, message: str, program: Program | None = None) -> None:
        """A rule gets one warning at most."""
        if info not in self._losses:
            self._losses[info] = [Diagnostic(message, info.span, "warning"), *_shown(program)]

    def note_annotation(self, instance: Instance, program: Program) -> None:
        """Under `keep annotations`, see whether one on a root that is used outlives the firing."""
        root, info = program.roots[-1], instance.info
        if instance.rule.syntax.span.source not in self._keeping or instance.stage.mode != "greedy":
            return
        if not any(result.uses for result in root.results):
            return
        plain = root.attrs
        root.attrs = OpAttributes(plain.properties, plain.discardable | {ANNOTATION: UNIT})
        with suppress(Error):
            fired = fire_alone(self.ruleset, instance, program._replace(roots=[root]))
            if fired and not any(ANNOTATION in op.attrs.all for op in program.module.op.walk()):
                program.restore()
                self.warn(info, f"rule '{info.name}' loses the annotations of its {root.name}", program)
        program.restore()
        root.attrs = plain

    def is_shadowed(self, info: RuleInfo) -> bool:
        return info in self._beaten_by and info not in self._reached

    def note_reached(self, info: RuleInfo) -> None:
        self._reached.add(info)

    def note_winner(self, instance: Instance, program: Program) -> None:
        """See which rule the stage chooses for a program that this one matches."""
        if instance.info in self._reached or instance.stage.mode != "greedy":
            return
        try:
            recording = fire_first(self.ruleset, instance.stage, program)
        except Error:
            program.restore()
            return
        for winner in [fired.rule for fired in recording.firings]:
            if winner == instance.info:
                self._reached.add(winner)
            self._beaten_by.setdefault(instance.info, {})[winner] = None
        recording.journal.discard(0)

    def note_ending(self, instance: Instance, program: Program) -> None:
        """See whether the stage comes to an end on a program."""
        if instance.stage.mode != "greedy" or any(instance.info.name in names for names in self._endless):
            return
        for budget in (BUDGET, ENDLESS):
            try:
                run_whole(self.ruleset, instance.stage, program, budget).journal.discard(0)
            except NoFixpointError as error:
                if not error.cycle and budget != ENDLESS:
                    continue
                found = [item for item in error.diagnostics if not item.span or item.span.source.text]
                self._endless.setdefault(frozenset(error.rules), [*found, *_shown(program)])
            except Error:
                # The rule at fault gets its own verdict.
                pass
            return

    def diagnostics(self) -> Iterator[Diagnostic]:
        for info, winners in self._beaten_by.items():
            if self.is_shadowed(info):
                names = listed([f"'{winner.name}'" for winner in winners], "or")
                message = f"rule '{info.name}' is shadowed: {names} fired first on every program that it matched"
                yield Diagnostic(message, info.span, "warning")
                yield from (note(f"rule '{winner.name}' is here", winner.span) for winner in winners)
        for found in (*self._losses.values(), *self._endless.values()):
            yield from found
