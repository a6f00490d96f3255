"""Proves rules, and lets the interpreter judge what the solver offers against one."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.check.firing import Instance
from rewrite_engine.check.programs import Program
from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.numerics.arrays import to_array
from rewrite_engine.proofs.outcomes import Proof, Witness
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.text.reader import read_module
from rewrite_engine.validation.inputs import Parameter


def proof_of(ruleset: RuleSet, instances: Sequence[Instance]) -> Proof:
    from rewrite_engine.proofs.proving import prove

    if instances[0].stage.mode != "greedy":
        return Proof(obstacle="it is part of a conversion")
    return prove([instance.rule for instance in instances], ruleset.program, ruleset.registry)


def example_of(ruleset: RuleSet, instance: Instance) -> Witness | None:
    from rewrite_engine.proofs.proving import example

    return example(instance.rule, ruleset.program, ruleset.registry)


def program_of(ruleset: RuleSet, witness: Witness) -> Program | None:
    """None if it is not valid, as it may be when the solver knew less than the verifier."""
    try:
        module = read_module(Source(witness.text, "<generated>"), ruleset.registry)
    except Error:
        return None
    (function,) = module.op.children()
    *_, root, _ = function.children()
    arguments = zip(function.regions[0].blocks[0].arguments, map(to_array, witness.arguments), strict=True)
    return Program(module, [root], [Parameter(each.type, array.shape, array) for each, array in arguments], (), (0, 0))
