import os
import random

import networkx as nx
import pytest

from rewrite_engine import engine
from rewrite_engine.drivers.apply import BUDGET, adopt_declarations
from rewrite_engine.drivers.greedy import Greedy
from rewrite_engine.ir.journal import Journal
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.rules.reference import ReferenceMatcher
from rewrite_engine.rules.runtime.compiled import ANY_OP
from rewrite_engine.rules.runtime.run import Run
from tests.drivers.random_programs import IDENTITIES, random_arithmetic, random_module, random_rules
from tests.support import fired

SEEDS = range(int(os.environ.get("RWR_SEEDS", "60")))


def by_reference(module, ruleset):
    """Sweep the whole module with the plain matcher, and give the names of the rules that fired."""
    adopt_declarations(module, ruleset)
    run = Run(module, Rewriter(module.registry, Journal()), [], {})
    matcher, rules = ReferenceMatcher(ruleset, run), ruleset.program.stages[0].rules
    stage = ruleset.stages[0]._replace(matchers={ANY_OP: lambda _, op: any(matcher.fire(rule, op) for rule in rules)})
    Greedy(run, stage, None, BUDGET).drive()
    return [rule.name for rule, *_ in run.firings]


def edges(module):
    graph = module.graph
    number = {node: index for index, node in enumerate(graph)}
    assert len(graph) == len(number)
    forward = sorted(
        (number[a], number[b], key, data["result"]) for a, b, key, data in graph.edges(keys=True, data=True)
    )
    assert [edge[:3] for edge in forward] == sorted((number[a], number[b], k) for a, b, k in graph.in_edges(keys=True))
    return [data for _, data in graph.nodes(data=True)], forward


def check_run(text, ruleset):
    module, twin = engine.parse_module(text), engine.parse_module(text)
    graph, before = module.graph, str(module)
    assert len(graph) > 2
    result = engine.apply(module, ruleset)
    after = module.to_text(locations=True)

    assert by_reference(twin, ruleset) == fired(result), "the two matchers choose alike"
    assert twin.to_text(locations=True) == after
    assert [op.uses for op in module.walk()] == [op.uses for op in twin.walk()]

    fresh = engine.parse_module(after)
    assert edges(module) == edges(fresh), "the live graph is that of the printed text"
    assert nx.is_directed_acyclic_graph(graph)
    assert by_reference(fresh, ruleset) == [], "a full rescan finds nothing"

    module.journal.seek(0)
    assert str(module) == before, "the journal undoes everything"
    assert edges(module) == edges(engine.parse_module(text))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_rules_on_random_graphs(seed):
    rng = random.Random(seed)
    ruleset = engine.parse_rules(random_rules(rng))
    for _ in range(4):
        check_run(random_module(rng), ruleset)


@pytest.mark.parametrize("seed", SEEDS)
def test_simple_rules_edit_as_the_rewriter_does(seed):
    check_run(random_arithmetic(random.Random(seed)), engine.parse_rules(IDENTITIES))
