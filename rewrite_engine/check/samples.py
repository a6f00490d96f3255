"""Checks the firings that a rule set makes on sample modules."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from rewrite_engine.check.firing import verify_context
from rewrite_engine.check.tally import Tally
from rewrite_engine.diagnostics import Diagnostic, Error, Source
from rewrite_engine.drivers import apply as driver
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.errors import RunError
from rewrite_engine.rules.imports import read_rule_file
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.shipped import path_of
from rewrite_engine.text.module import Module
from rewrite_engine.text.reader import split_source
from rewrite_engine.validation.baseline import Baseline
from rewrite_engine.validation.changes import seek_firing
from rewrite_engine.validation.departures import baselines_for, departure_from, interpreter_after
from rewrite_engine.validation.entries import holder
from rewrite_engine.validation.inputs import Style
from rewrite_engine.validation.licence import Licence

# How many firings of one rule in one function are compared.
FIRINGS_PER_FUNCTION = 3
SAME_AS = "rwr.same_as"
# A reference is another way to compute the same thing, and so may round and overflow in other places.
REFERENCE_LICENCE = Licence(bounds=(1e-5, 1e-5))
REFERENCE_STYLES: tuple[Style, ...] = ("plain", "positive", "special")


def samples_beside(sources: Sequence[Source]) -> list[str]:
    """The samples of `x.rwr` are `samples/x.mlir`, beside that file or beside the first, which imports it."""
    paths = [
        os.path.join(os.path.dirname(path_of(beside.name)), "samples", f"{PurePath(source.name).stem}.mlir")
        for source in sources
        for beside in (source, sources[0])
    ]
    return list(filter(os.path.isfile, paths))


def sample_parts(paths: Iterable[str]) -> list[Source]:
    return [part for path in dict.fromkeys(paths) for part in split_source(read_rule_file(path))]


def check_sample(ruleset: RuleSet, module: Module, tally: Tally, runs: int, seed: int) -> list[Diagnostic]:
    """Gives the error, if the rules fail on the sample."""
    recording = Recording(module, [ruleset])
    try:
        driver.apply(recording)
        verify_context(recording)
    except Error as error:
        return error.diagnostics
    if not any(fired.rule.span in tally.instances for fired in recording.firings):
        return []
    references = _references(recording)
    for firings in [range(len(recording.firings))] if references else _comparisons(recording, tally):
        try:
            baselines = [_baseline(recording, *pair, runs, abs(seed)) for pair in references.items()]
            baselines = baselines or baselines_for(recording, firings, runs, abs(seed))
            departure = departure_from(recording, firings, baselines)
        except RunError as error:
            for index in firings:
                tally.note_obstacle(recording.firings[index].rule, error)
            continue
        if departure and tally.is_excused(recording, departure):
            continue
        if departure:
            tally.note_departure(recording, firings, departure)
        else:
            tally.note_agreement([instance for index in firings for instance in tally.fired_in(recording, index)])
            for index in () if references else firings:
                tally.note_sample(recording, index)
    return []


def _references(recording: Recording) -> dict[str, str]:
    """The functions that name another to say what they compute, since their own ops have no meaning."""
    functions = interpreter_after(recording, 0, lenient=True).functions
    return {name: str(op.attrs.all[SAME_AS].plain()) for name, op in functions.items() if SAME_AS in op.attrs.all}


def _baseline(recording: Recording, name: str, reference: str, runs: int, seed: int) -> Baseline:
    old = interpreter_after(recording, 0, lenient=True)
    if old.function(reference).attrs.all["function_type"] is not old.functions[name].attrs.all["function_type"]:
        raise RunError(f"@{name} and its reference @{reference} have different types")
    old.functions[name] = old.function(reference)
    return Baseline(old, [name, reference], runs, REFERENCE_LICENCE, seed=seed, styles=REFERENCE_STYLES)


def _comparisons(recording: Recording, tally: Tally) -> Iterator[range]:
    """Each firing of a greedy stage on its own, and each conversion as a whole."""
    starts = [start for _, start in recording.stages]
    seen = Counter[object]()
    for (stage, _), (start, end) in zip(recording.stages, pairwise([*starts, len(recording.firings)]), strict=True):
        wanted = [index for index in range(start, end) if recording.firings[index].rule.span in tally.instances]
        if wanted and stage.mode != "greedy":
            yield range(start, end)
            continue
        for index in wanted:
            info, root = recording.firings[index].rule, recording.firings[index].root
            seek_firing(recording, index)
            key = (holder(root), *[instance.rule.key for instance in tally.fired_in(recording, index)])
            seen[key] += 1
            if seen[key] <= FIRINGS_PER_FUNCTION and not tally.has_failed(info):
                yield range(index, index + 1)
