import os
import subprocess
import sys

import numpy as np
import pytest

from rewrite_engine import engine
from rewrite_engine.check import check_rules
from tests.check.wrong_rules import PAIRS
from tests.support import mlir_opt, rwr, shared

# The search must manage the pairs alone. The solver takes a minute over them, and has tests of its own.
ALL_PROOFS = bool(os.environ.get("RWR_ALL_PROOFS"))


def checked(text, **options):
    return check_rules(engine.parse_rules(text), **options)


@pytest.fixture(scope="module")
def refutations():
    report = checked("\n".join(f"rule {name}{wrong}" for name, (wrong, _) in PAIRS.items()), prove=ALL_PROOFS)
    return {verdict.rule: verdict for verdict in report.verdicts}


def outcome(text, inputs):
    try:
        return [(x.shape, x.tolist().__repr__()) for x in engine.run(engine.parse_module(text), "main", *inputs)]
    except engine.Error as error:
        return type(error)


@pytest.mark.parametrize("name", PAIRS)
def test_a_wrong_rule_is_refuted_by_a_counterexample_that_runs(name, refutations):
    assert refutations[name].status == "failed"
    found = refutations[name].counterexample
    before = outcome(found.before, found.inputs)
    assert isinstance(before, list) and before != outcome(found.after, found.inputs)


@pytest.mark.slow
def test_the_corrected_rules_pass():
    report = checked(
        "\n".join(f"rule {name}{right}" for name, (_, right) in PAIRS.items()),
        prove=ALL_PROOFS,
        effort=1 if ALL_PROOFS else 0.2,
    )
    assert report.passed == list(PAIRS), str(report)


def test_mlir_accepts_the_counterexamples(refutations):
    texts = [text for verdict in refutations.values() for text in verdict.counterexample[:2] if "hlo" not in text]
    assert mlir_opt("\n// -----\n".join(texts), "--split-input-file").count("func.func") == len(texts) > 50


def test_counterexamples_are_shrunk(refutations):
    assert str(refutations["signed_divide_to_shift"].counterexample).splitlines()[:6] == [
        "before:",
        "  func.func @main(%arg0: i32) -> i32 {",
        "    %0 = arith.constant 2 : i32",
        "    %1 = arith.divsi %arg0, %0 : i32",
        "    return %1 : i32",
        "  }",
    ]
    (array,) = refutations["permutations_in_the_wrong_order"].counterexample.inputs
    assert array.ndim == 3 and array.size <= 8 and np.count_nonzero(array) <= 2


def test_a_rule_is_tested_even_where_another_would_fire_first():
    report = checked("""
        rule first benefit 9: arith.subi($x, $x) => const(0)
        rule second: arith.subi($x, $x) => $x""")
    assert (report.passed, report.failed) == (["first"], ["second"])


def test_one_wrong_instance_fails_its_rule():
    report = checked("rule idempotent for $op in [arith.andi, arith.ori, arith.xori]: $op($x, $x) => $x")
    assert "arith.xori" in report.verdicts[0].counterexample.before


def test_a_rule_that_builds_an_invalid_op_fails():
    (verdict,) = checked("rule r: stablehlo.xor($x, $x) => stablehlo.subtract($x, $x)").verdicts
    assert verdict.status == "failed" and "invalid stablehlo.subtract" in verdict.reason
    assert "i1>" in verdict.counterexample.before


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("op toy.flip pure rule r: toy.flip(toy.flip($x)) => $x", "unsupported op 'toy.flip'"),
        ("op toy.neg pure rule r: arith.negf($x) => toy.neg($x)", "unsupported op 'toy.neg'"),
        ("rule r: arith.addi($x, const($c)) where $c * $c == 2 => $x", "stopped at: $c * $c == 2"),
        ("rule r: arith.divui($x @ const(1), const(0)) : i32 => $x", "undefined on every input"),
        ("op toy.flip pure rule r for $op in [arith.negf, toy.flip]: $op($op($x)) => $x", "2 instances (toy.flip)"),
        ('rule r: arith.negf(_) => error("never")', "no program was found"),
    ],
)
def test_what_was_not_exercised_is_unchecked(rules, reason):
    report = checked(rules, effort=0.2)
    assert report.unchecked == ["r"] and report.ok and reason in report.verdicts[0].reason


@pytest.mark.parametrize(
    "rule",
    [
        "arith.addi($x, const($c)) where $c == 48271 * 31 => $x",
        "arith.addi(arith.addi($x, const($a)), const($b)) where $a > 100 and $b == 7 - $a => $x",
        "arith.addi($x, _) : tensor<5x7xi13> => $x",
        "arith.addi($x, _) where bit_width($x) == 24 => $x",
        "arith.addf($x, $y) where $y is arith.negf(arith.mulf(_, const(2.5))) => $x",
        "arith.addi($x, $y) where is_constant($y) and $y is not const(_) => $x",
        "arith.addi($x @ arith.muli(_, _), _) where not has_one_use($x) => $x",
        "stablehlo.negate($x) where rank($x) == 5 => $x",
        "stablehlo.negate($x) where size($x) > 1000 => $x",
        "stablehlo.negate($x) : tensor<?x3xf32> => $x",
        """stablehlo.concatenate(stablehlo.slice($x) {limit_indices = [$end]},
                                 stablehlo.slice($x) {start_indices = [$at]})
           where $at == $end and is_static($x) => stablehlo.reverse($x) {dimensions = [0]}""",
    ],
)
def test_programs_are_found_for_narrow_rules(rule):
    assert checked(f"rule r: {rule}").failed == ["r"]


def test_asserting_excuses_a_failed_cast_and_nothing_else():
    rule = "rule r {}: mhlo.reshape($x) where not is_ranked($x) => {}"
    cast, doubled = "tensor.cast($x)", "tensor.cast(mhlo.add($x, $x))"
    assert "tensor.cast" in checked(rule.format("", cast)).verdicts[0].reason
    assert checked(rule.format("asserting", cast)).summary == "1 rule: 1 passed (1 asserting), 0 failed, 0 unchecked"
    assert checked(rule.format("asserting", doubled)).failed == ["r"]


def test_python_helpers_run():
    ruleset = engine.parse_rules(
        "rule r: arith.muli($x, const($c)) where odd($c) => $x", helpers={"odd": lambda n: n % 2}
    )
    assert check_rules(ruleset).failed == ["r"]


CALL = """
func.func private @identity(%x: i32) -> i32 { return %x : i32 }
func.func private @double(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}
func.func @main(%x: i32) -> i32 {
  %a = call @identity(%x) : (i32) -> i32
  %b = call @double(%a) : (i32) -> i32
  return %b : i32
}
"""


def test_samples_say_what_a_named_function_computes(tmp_path):
    rules = tmp_path / "calls.rwr"
    rules.write_text('rule skip: func.call($x) {callee = "identity"} => $x\nrule skip_any: func.call($x) => $x')
    (tmp_path / "given.mlir").write_text(CALL)
    assert check_rules(rules, effort=0.1).failed == ["skip", "skip_any"]
    report = check_rules(rules, samples=[tmp_path / "given.mlir"])
    assert (report.passed, report.failed) == (["skip"], ["skip_any"])
    assert "@double" in report.verdicts[1].counterexample.before
    (tmp_path / "samples").mkdir()
    (tmp_path / "given.mlir").rename(tmp_path / "samples" / "calls.mlir")
    assert str(check_rules(rules)) == str(report)


def test_a_conversion_that_changes_bits_is_refuted():
    report = checked("""conversion plain full {
      type ui8 => i8
      legal $op @ _(_...) where has_legal_types($op)
      rule retype: $name($operands...) {$attributes...} => $name($operands...) {$attributes...}
    }""")
    assert report.failed == ["retype"] and "ui8" in report.verdicts[0].counterexample.before


def test_imported_shipped_rules_are_left_out_unless_named():
    rules = "import cse\nrule r: arith.xori($x, $x) => const(0)"
    assert checked(rules).summary == "1 rule: 1 passed (1 proved), 0 failed, 0 unchecked; 1 imported rule left out"
    assert checked(rules, only=["merge_equal_ops"], effort=0.2).passed == ["merge_equal_ops"]


def lints(text):
    return [(lint.severity, lint.message.splitlines()[0]) for lint in checked(text).lints if lint.severity != "note"]


def test_unused_variables_are_reported_where_they_are_bound():
    report = checked("""def first($a, $b) = $a
        rule r: arith.ori(arith.andi($x, $y) | arith.minui($x, $y), $x) {$_attrs...} let $n = 1 => first($x, $x)""")
    assert [(lint.span.text, lint.span.line) for lint in report.lints] == [("$b", 1), ("$y", 2), ("$n", 2)]


def test_shadowing_is_reported_for_ops_without_a_meaning():
    general = "op toy.scale pure\nrule general benefit {}: toy.scale($x, _) => $x\n"
    special = "rule special: toy.scale($x, const(1)) => $x"
    message = "rule 'special' is shadowed: 'general' fired first on every program that it matched"
    assert lints(general.format(5) + special) == [("warning", message)]
    assert lints(general.format(1) + special) == []


def test_a_rule_that_is_reached_only_on_rare_programs_is_not_shadowed():
    assert not lints("""
        rule most benefit 9: arith.xori($x, $x) where bit_width($x) != 16 or not is_vector($x) => const(0)
        rule rest: arith.xori($x, $x) => const(0)""")


def test_rules_that_undo_each_other_are_an_error():
    rules = """op toy.a pure op toy.b pure
        rule there: toy.a($x) => toy.b($x)
        rule back: toy.b($x) => toy.a($x)"""
    assert lints(rules) == [("error", "rules undo each other in a cycle: there -> back -> there")]
    assert not checked(rules).ok


def test_rules_in_different_stages_do_not_undo_each_other():
    assert not lints("""
        stage down { rule split: arith.subf($a, $b) => arith.addf($a, arith.negf($b)) }
        stage up { rule join: arith.addf($a, arith.negf($b)) => arith.subf($a, $b) }""")


def test_endless_growth_is_an_error():
    ((severity, message),) = lints("rule grow: math.absf($x) => math.absf(arith.negf($x))")
    assert severity == "error" and "did not converge: 'grow'" in message


def test_exit_statuses(tmp_path):
    (tmp_path / "toy.rwr").write_text("op toy.flip pure\nrule r: toy.flip(toy.flip($x)) => $x")
    done = rwr("check", "toy.rwr", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 rule: 0 passed, 0 failed, 1 unchecked")
    assert rwr("check", "toy.rwr", "--strict", cwd=tmp_path).returncode == 1
    assert rwr("check", "toy.rwr", "--effort", "0", cwd=tmp_path).returncode == 2
    for words in (["--rule", "q"], ["--sample", "absent.mlir"]):
        done = rwr("check", "toy.rwr", *words, cwd=tmp_path)
        assert done.returncode == 1 and done.stderr.startswith("error: ")


@pytest.mark.slow
def test_the_output_is_the_same_under_every_hash_seed(tmp_path):
    path = tmp_path / "wrong.rwr"
    path.write_text("\n".join(f"rule {name}{wrong}" for name, (wrong, _) in list(PAIRS.items())[::4]))
    command = [sys.executable, "-m", "rewrite_engine", "check", path]
    runs = [subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONHASHSEED": s}) for s in "12"]
    assert runs[0].returncode == 1 and runs[0].stdout == runs[1].stdout and b"is wrong" in runs[0].stdout


@pytest.mark.parametrize("name", ["approx_logistic_overflow", "tensor_slice_same_type"])
def test_overflow_and_dynamic_sizes_refute_a_rule(name):
    assert check_rules(shared(f"cases/wrong-rules/{name}.rwr"), prove=False).failed == ["r"]


@pytest.mark.parametrize(
    ("flagged", "passes"), [("$f + $g", False), ("$g", False), ("[$x for $x in $f if $x in $g]", True)]
)
def test_contract_allows_an_fma_where_both_ops_have_it(flagged, passes):
    rule = f"""rule r: arith.addf(arith.mulf($a, $b) {{fastmath = $f}}, $c) {{fastmath = $g}}
      where "contract" in {flagged} => math.fma($a, $b, $c)"""
    assert bool(checked(rule, prove=False).passed) == passes
