"""The search alone, without the solver, on the rules in `rules/`. With RWR_CHECK_EFFORT set, it takes all of them."""

import os
from pathlib import Path

import pytest

from rewrite_engine import engine
from rewrite_engine.check import check_rules
from tests.support import mlir_opt

FOLDER = Path(__file__).parent / "rules"
STRIDE = 1 if os.environ.get("RWR_CHECK_EFFORT") else 14
EFFORT = float(os.environ.get("RWR_CHECK_EFFORT", "0.2"))
# These need the solver. The search never finds the one input of the first, and the shapes of the
# others only on some seeds.
NEEDLES = {"never_this_hash", "reverse_twice", "broadcast_as_reshape"}


def some_rules(pattern):
    files = sorted(FOLDER.glob(pattern))
    return [(file.name, rule.name) for file in files for rule in engine.load_rules(file)][STRIDE - 1 :: STRIDE]


def verdict(file, name, prove=False, **options):
    return check_rules(FOLDER / file, only=[name], prove=prove, **options).verdicts[0]


@pytest.mark.parametrize(("file", "name"), some_rules("*wrong.rwr"))
def test_a_wrong_rule_is_refuted(file, name):
    assert verdict(file, name, prove=name in NEEDLES).status == "failed"


@pytest.mark.parametrize(("file", "name"), some_rules("*right.rwr"))
def test_a_right_rule_passes(file, name):
    assert verdict(file, name, effort=EFFORT).status == "passed"


@pytest.mark.parametrize("name", ["loop_without_results", "unused_call", "overwritten_store"])
def test_a_counterexample_with_effects_is_a_whole_module(name):
    found = verdict("wrong.rwr", name).counterexample
    runs = []
    for text in found.before, found.after:
        inputs = [array.copy() for array in found.inputs]
        results = engine.run(engine.parse_module(mlir_opt(text)), "main", *inputs)
        runs.append([array.tobytes() for array in (*results, *inputs)])
    assert runs[0] != runs[1]


def sampled(tmp_path, rules, sample, **options):
    (tmp_path / "sample.mlir").write_text(sample)
    return check_rules(engine.parse_rules(rules), samples=tmp_path / "sample.mlir", prove=False, **options)


@pytest.mark.parametrize("seed", range(4))
def test_a_sample_of_one_scalar_shows_double_rounding(tmp_path, seed):
    rules = 'rule r: arith.truncf(arith.truncf($x) {"only.here" = [7, "a"]}) => arith.truncf($x)'
    sample = """
        func.func @main(%x: f64) -> f16 {
          %0 = scf.execute_region -> f16 {
            %1 = arith.truncf %x {only.here = [7, "a"]} : f64 to f32
            %2 = arith.truncf %1 : f32 to f16
            scf.yield %2 : f16
          }
          return %0 : f16
        }
    """
    (found,) = sampled(tmp_path, rules, sample, seed=seed).verdicts
    assert found.status == "failed" and "execute_region" in found.counterexample.before


@pytest.mark.parametrize(("guard", "status"), [("", "failed"), ("where $c == 1", "passed")])
def test_a_near_miss_of_a_sample_shows_a_missing_guard(tmp_path, guard, status):
    rules = (
        f'rule r: arith.muli($x, const($c)) {{"only.here" = [[7], "a"]}} where name_of($x) == math.ctpop {guard} => $x'
    )
    sample = """
        func.func @f(%x: i32) -> i32 {
          %one = arith.constant 1 : i32
          %0 = math.ctpop %x : i32
          %1 = arith.muli %0, %one {only.here = [[7], "a"]} : i32
          return %1 : i32
        }
    """
    (found,) = sampled(tmp_path, rules, sample, effort=0.3).verdicts
    assert found.status == status


def test_a_rule_may_not_take_away_what_another_op_needs(tmp_path):
    rules = 'rule r: func.func() {sym_visibility = "private"} => []'
    sample = """
        func.func private @g() { return }
        func.func @f() { return }
    """
    assert sampled(tmp_path, rules, sample, effort=0.1).passed
    called = sampled(tmp_path, rules, sample.replace("@f() {", "@f() { call @g() : () -> ()\n"), effort=0.1)
    assert not called.ok and "invalid" in str(called)


@pytest.mark.parametrize(("guard", "warnings"), [("", 1), ("where not is_annotated($root)", 0)])
def test_a_lost_annotation_is_a_lint_where_annotations_are_kept(guard, warnings):
    rule = f"rule r: $root @ arith.mului_extended($x, const(0)) {guard} => [const(0, $x), const(0, results($root)[1])]"
    report = check_rules(engine.parse_rules(f"keep annotations\n{rule}"), prove=False, effort=0.1)
    assert report.passed and ["annotations" in lint.message for lint in report.lints].count(True) == warnings
    assert not check_rules(engine.parse_rules(rule), prove=False, effort=0.1).lints


@pytest.mark.parametrize(("encoding", "status"), [('"other"', "failed"), ("#sparse", "passed")])
def test_an_absent_entry_has_no_sign(tmp_path, encoding, status):
    rules = "rule r: arith.negf($zero @ arith.subf($x, $x)) where encoding($x) != none => $zero"
    sample = f"""
        #sparse = #sparse_tensor.encoding<{{map = (i) -> (i : compressed)}}>
        !t = tensor<4xf32, {encoding}>
        func.func @f(%x: !t) -> !t {{
          %0 = arith.subf %x, %x : !t
          %1 = arith.negf %0 : !t
          return %1 : !t
        }}
    """
    assert sampled(tmp_path, rules, sample, effort=0.05).verdicts[0].status == status
