"""The sets for models, held to XLA."""

import math
import operator
import os
import runpy
from functools import cache, reduce
from itertools import pairwise

import numpy as np
import pytest

from rewrite_engine import engine
from tests.patterns.simplifying import count_ops, simplified
from tests.support import library, shared

jax = library("jax")
bridge = library("rewrite_engine.jax")
rewrite = bridge.rewrite
programs = library("tests.patterns.algebra_programs")


def drawn(shapes):
    rng = np.random.default_rng(1)
    return [np.float32(rng.standard_normal(shape) / 2) for shape in shapes]


def fired(function, arguments, rules="stablehlo_optimize"):
    """Checks that XLA gives the same values for the rewritten function."""
    faster = rewrite(function, rules)
    results = zip(jax.tree.leaves(faster(*arguments)), jax.tree.leaves(jax.jit(function)(*arguments)), strict=True)
    for found, expected in results:
        np.testing.assert_allclose(found, expected, atol=1e-4 * np.abs(expected).max(), rtol=0)
    return {firing.rule for firing in faster.traces[0]}


@pytest.mark.parametrize("name", programs.FIRING)
def test_the_rule_fires_and_keeps_the_values(name):
    rule, function, shapes = programs.FIRING[name]
    assert rule in fired(function, drawn(shapes))


@pytest.mark.parametrize("name", programs.IDLE)
def test_what_would_not_gain_stays(name):
    function, shapes = programs.IDLE[name]
    own = {rule.name for rule in engine.load_rules("stablehlo_optimize") if rule.approximate}
    assert fired(function, drawn(shapes)).isdisjoint(own)


def test_the_naive_programs_keep_their_values():
    for name, function, arguments in runpy.run_path(str(shared("bench/naive_programs.py")))["programs"]():
        assert fired(function, arguments) - {rule.name for rule in engine.load_rules("stablehlo_simplify")}, name


@pytest.mark.parametrize(
    ("name", "peer"), [("transformer", 226), ("transformer_train", 631), ("resnet", 133), ("resnet_train", 418)]
)
def test_a_model_keeps_its_values_in_no_more_ops_than_enzyme_leaves(name, peer):
    """The peer's counts are those of `tests.benchmarks.xla`, with enzyme-ad 0.0.16."""
    text = shared(f"corpus/jax/{name}.mlir").read_text()
    output = simplified(text, "stablehlo_optimize")
    assert count_ops(output) <= peer
    before, after = (bridge.to_exported(engine.parse_module(each)) for each in (text, output))
    shapes = [each.shape for each in before.in_avals]
    inputs = [x.astype(each.dtype) for x, each in zip(drawn(shapes), before.in_avals, strict=True)]
    for found, expected in zip(after.call(*inputs), before.call(*inputs), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RWR_ALGEBRA_SEEDS", "8"))))
def test_random_programs_keep_their_values(seed):
    program, shapes = programs.random_program(seed)
    fired(program, drawn(shapes))


@pytest.mark.parametrize("seed", range(6))
def test_a_long_chain_takes_its_best_order(seed):
    sizes = np.random.default_rng(seed).choice([8, 50, 300, 2000], 9).tolist()

    def cost(m, k, n):
        return 2 * m * k * n + 16 * (m * k + k * n + m * n)

    @cache
    def least(i, j):
        ways = (least(i, k) + least(k, j) + cost(sizes[i], sizes[k], sizes[j]) for k in range(i + 1, j))
        return min(ways, default=0)

    factors = [jax.ShapeDtypeStruct(shape, np.float32) for shape in pairwise(sizes)]
    module = engine.parse_module(jax.jit(lambda *factors: reduce(operator.matmul, factors)).lower(*factors))
    engine.apply(module, "stablehlo_optimize")
    products = [op for op in module.walk() if op.name == "stablehlo.dot_general"]
    sides = [[value.type.size for value in (*op.operands, *op.results)] for op in products]
    found = sum(2 * math.isqrt(math.prod(each)) + 16 * sum(each) for each in sides)
    assert least(0, 8) <= found <= 1.25 * least(0, 8)  # a smaller gain than a fifth is not taken


def test_a_new_product_keeps_the_strictest_precision():
    def chain(a, b, x):
        return jax.numpy.dot(a, b, precision="highest") @ x

    module = engine.parse_module(jax.jit(chain).lower(*drawn([(64, 2), (2, 48), (48, 4)])))
    assert engine.apply(module, "stablehlo_optimize").changed
    assert str(module).count("[HIGHEST, HIGHEST]") == 2


@pytest.mark.parametrize(("rules", "error", "share"), [("stablehlo_bf16", 0.01, 0.55), ("stablehlo_int8", 0.02, 0.35)])
def test_narrow_weights_are_smaller_and_close(rules, error, share):
    kernel, matrix = drawn([(3, 3, 8, 32), (32, 128)])

    def model(x):
        x = jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
        return jax.nn.relu(x) @ matrix

    [x] = drawn([(2, 6, 6, 8)])
    expected = model(x)
    assert 0 < np.linalg.norm(rewrite(model, rules)(x) - expected) < error * np.linalg.norm(expected)
    module = engine.parse_module(jax.export.export(jax.jit(model))(x))
    before = len(str(module))
    engine.apply(module, [rules, "stablehlo_simplify"])
    assert len(str(module)) < share * before
    assert not engine.apply(module, rules).changed
