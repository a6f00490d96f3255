"""Checks a rule set: first on its samples, then rule by rule with the solver and on generated programs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rewrite_engine.check.examining import Examination
from rewrite_engine.check.firing import Instance, instances_of
from rewrite_engine.check.lints import Rivals, unused_variables
from rewrite_engine.check.proving import example_of, program_of, proof_of
from rewrite_engine.check.report import Report, Verdict
from rewrite_engine.check.samples import check_sample, sample_parts, samples_beside
from rewrite_engine.check.sharing import can_share, shared
from rewrite_engine.check.tally import Tally
from rewrite_engine.diagnostics import Source
from rewrite_engine.engine.loading import Path, load_rules, read_source
from rewrite_engine.proofs.outcomes import Proof
from rewrite_engine.rules import model
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.shipped import is_shipped

SAMPLE_RUNS = 32


def check_rules(
    rules: RuleSet | Path,
    *,
    samples: Iterable[Path] = (),
    opt: Path | None = None,
    only: Iterable[str] = (),
    effort: float = 1,
    seed: int = 0,
    prove: bool = True,
    jobs: int = 1,
    progress: Callable[[str], None] = lambda text: None,
) -> Report:
    """Prove each rule or search it for a counterexample, and lint the set. The same arguments give the same report.

    `samples` are MLIR files on which the rules fire, read through the tool `opt` if one is named. `only` names the
    rules to check. `effort` scales the number of programs that each rule is tried on. `jobs` is the number of
    processes to fork for the work, and does not change the report.
    """
    ruleset = rules if isinstance(rules, RuleSet) else load_rules(rules)
    named = {ruleset.find(name).name for name in ([only] if isinstance(only, str) else only)}
    sources = _own_sources(ruleset)
    enabled = [info for info in ruleset.rules if info.span and info.name not in ruleset.disabled]
    chosen = [info for info in enabled if (info.name in named if named else info.span and info.span.source in sources)]
    spans = {info.span for info in chosen}
    instances = [instance for instance in instances_of(ruleset) if instance.info.span in spans]
    tally, rivals = Tally(ruleset, instances), Rivals(ruleset)
    own = {source.name for source in sources}
    lints = [] if named else list(unused_variables(file for file in ruleset.program.files if file.source.name in own))

    paths = [samples] if isinstance(samples, str | os.PathLike) else samples
    for part in sample_parts([*[os.fspath(path) for path in paths], *samples_beside(sources)]):
        progress(f"{part.name}:{part.first_line}")
        lints += check_sample(
            ruleset, read_source(part, [ruleset], opt), tally, max(1, round(SAMPLE_RUNS * effort)), seed
        )
    checker = _Checker(ruleset, tally, effort, seed, prove)
    families = list(tally.instances.values())
    ahead = None
    if jobs > 1 and len(families) > 1 and can_share():
        ahead = shared(lambda number: checker.apart(families[number]), len(families), jobs)
    proofs = {}
    for done, family in enumerate(families, 1):
        progress(f"[{done}/{len(families)}] {family[0].rule.name}")
        proof, programs = next(ahead) if ahead else (checker.proof(family), None)
        if programs is None:
            checker.test(family, proof, rivals)
        for instance, count in zip(family, programs or (), strict=False):
            tally.programs[instance.rule.key] = count
        proofs[family[0].info.span] = proof
    if ahead:
        ahead.close()
    verdicts = [_with_proof(tally.verdict(info), proofs[span]) for span, info in {i.span: i for i in chosen}.items()]
    return Report(verdicts, [*lints, *rivals.diagnostics()], 0 if named else len(enabled) - len(chosen))


class _Checker(NamedTuple):
    """A family is the instances of one rule."""

    ruleset: RuleSet
    tally: Tally
    effort: float
    seed: int
    proving: bool

    def proof(self, family: Sequence[Instance]) -> Proof:
        wanted = self.proving and not any(_is_former(instance.rule) for instance in family)
        return proof_of(self.ruleset, family) if wanted else Proof()

    def test(self, family: Sequence[Instance], proof: Proof, rivals: Rivals) -> None:
        """A proved rule is tested too, since tests reach past a proof's scope and the lints need their programs."""
        if any(self.tally.programs[instance.rule.key] for instance in family):
            rivals.note_reached(family[0].info)
        for instance in family:
            if _is_former(instance.rule):
                reason = "it matches another form of a known op, whose meaning only a sample with a reference can give"
                self.tally.note_miss(instance, reason)
                continue
            if instance.rule.name == "cast" and instance.stage.mode != "greedy":
                continue
            examination = Examination(self.ruleset, instance, self.tally, rivals, self.seed)
            examination.run(self.effort, bool(proof.scope))
            is_untried = proof.scope and not self.tally.programs[instance.rule.key]
            offered = example_of(self.ruleset, instance) if is_untried else proof.witness
            if offered and offered.number == instance.rule.number and (program := program_of(self.ruleset, offered)):
                examination.replay(program)

    def apart(self, family: Sequence[Instance]) -> tuple[Proof, list[int] | None]:
        """For another process: the proof, and how many programs each instance passed on.

        Whatever there is to report, and the rules of a conversion, which share their evidence, are left to the caller.
        """
        proof, rivals = self.proof(family), Rivals(self.ruleset)
        if family[0].stage.mode != "greedy" or proof.witness:
            return proof, None
        self.test(family, proof, rivals)
        quiet = self.tally.verdict(family[0].info).status == "passed" and not any(rivals.diagnostics())
        return proof, [self.tally.programs[instance.rule.key] for instance in family] if quiet else None


def _with_proof(verdict: Verdict, proof: Proof) -> Verdict:
    """A proof alone passes no rule, since it also holds for one whose source is never defined."""
    return verdict._replace(proved=proof.scope, unproved=proof.obstacle) if verdict.status == "passed" else verdict


def _is_former(rule: model.Rule) -> bool:
    """Whether the root is spelled as another op and is like none that runs. No valid program can be made up for it."""
    roots = [root.definition for root in model.roots(rule.source) if isinstance(root, model.Operation)]
    spelled = [root for root in roots if root and root.syntax and "." in root.syntax.spelled]
    return any(root.meaning.partition(".")[0] == root.name.partition(".")[0] for root in spelled)


def _own_sources(ruleset: RuleSet) -> list[Source]:
    """The files to check. Shipped rules that a user's file imports have been checked already."""
    own = [source for source in ruleset.sources if not is_shipped(source.name)]
    return own or ruleset.sources
