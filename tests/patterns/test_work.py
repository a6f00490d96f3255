"""The shipped sets do work in proportion to their input. Work is counted in calls, not timed."""

import cProfile
import gc

import pytest

from rewrite_engine import engine
from tests.patterns.simplifying import shipped

T, ROW = "tensor<4xf32>", "tensor<1x4xf32>"


def function(lines):
    return f"func.func @main(%x: {T}, %p: tensor<i1>) {{\n" + "\n".join(lines) + "\nreturn\n}"


def used(label, text, type=T):
    return f'{label} = {text}\n"t.use"({label}) : ({type}) -> ()'


def users_of_a_reshape(n):
    constants = [f"%c{i} = stablehlo.constant dense<{i}.5> : {ROW}" for i in range(n)]
    sums = [used(f"%v{i}", f"stablehlo.add %r, %c{i} : {ROW}", ROW) for i in range(n)]
    return function([f"%r = stablehlo.reshape %x : ({T}) -> {ROW}", *constants, *sums])


def lanes_that_feed_each_other(n):
    types, lanes = ", ".join([T] * n), ", ".join(f"%a{i} = %x" for i in range(n))
    head = f"%w:{n} = stablehlo.while({lanes}) : {types} cond {{ stablehlo.return %p : tensor<i1> }} do {{"
    steps = [f"%s{i} = stablehlo.sine %a{min(i + 1, n - 1)} : {T}" for i in range(n)]
    end = f"stablehlo.return {', '.join(f'%s{i}' for i in range(n))} : {types} }}"
    return function([head, *steps, end, used("%y", f"stablehlo.sine %w#0 : {T}")])


def chain_of_converts(n):
    types = [f"tensor<4x{('f32', 'f16', 'bf16')[i % 3]}>" for i in range(n + 1)]
    lines = [f"%v0 = stablehlo.sine %x : {T}"]
    for i, type in enumerate(types[1:], 1):
        lines.append(f"%v{i} = stablehlo.convert %v{i - 1} : ({types[i - 1]}) -> {type}")
        lines.append(used(f"%a{i}", f"stablehlo.add %v{i}, %v{i} : {type}", type))
    return function(lines)


def gelus_that_share_a_factor(n):
    lines = [f"%{name} = stablehlo.constant dense<{c}> : {T}" for name, c in [("h", 0.5), ("o", 1.0), ("q", 0.5**0.5)]]
    lines += [f"%z = stablehlo.multiply %x, %q : {T}", f"%e = chlo.erf %z : {T} -> {T}"]
    lines += [f"%f = stablehlo.add %e, %o : {T}", f"%k = stablehlo.multiply %x, %h : {T}"]
    return function(lines + [used(f"%g{i}", f"stablehlo.multiply %k, %f {{t.id = {i}}} : {T}") for i in range(n)])


def views_of_an_argument(n):
    return function([used(f"%r{i}", f"stablehlo.reshape %x : ({T}) -> {ROW}", ROW) for i in range(n)])


def work(text, name):
    module, ruleset = engine.parse_module(text), shipped(name)
    # Finalizers would count as calls.
    gc.collect()
    with cProfile.Profile() as profile:
        engine.apply(module, ruleset)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (users_of_a_reshape, "stablehlo_simplify"),
        (lanes_that_feed_each_other, "stablehlo_simplify"),
        (chain_of_converts, "stablehlo_fuse"),
        (gelus_that_share_a_factor, "stablehlo_fuse"),
        (views_of_an_argument, "hlo_to_memref"),
    ],
)
def test_four_times_the_input_takes_about_four_times_the_work(make, name):
    work(make(4), name)
    assert work(make(560), name) < 5 * work(make(140), name)
