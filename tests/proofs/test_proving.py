"""RWR_ALL_PROOFS=1 tries every wrong rule."""

import os
import re
import subprocess
import sys

import pytest

from rewrite_engine import engine
from rewrite_engine.check import check_rules
from rewrite_engine.check.firing import instances_of
from rewrite_engine.check.proving import proof_of
from tests.check.wrong_rules import PAIRS
from tests.support import rwr, shared

ALL = bool(os.environ.get("RWR_ALL_PROOFS"))

# Each is wrong only in a corner that the prover must model.
WRONG = {
    "poison_in_the_other_choice": "arith.select($p, $x, $y) where is_bool($x) and type_of($p) == type_of($x)"
    " => arith.ori(arith.andi($p, $x), arith.andi(arith.xori($p, const(true)), $y))",
    "poison_divisor": "arith.muli($x, const(0)) => arith.divui(const(0), arith.ori($x, const(1)))",
    "unused_division": "arith.addi($x, const(0)) => arith.select(const(true, i1), $x, arith.divui($x, $x))",
    "new_flag": """arith.addi($x, $y) => arith.addi($y, $x) {overflowFlags = ["nuw"]}""",
    "new_exactness": "arith.shrui($x, $y) => arith.shrui($x, $y) {isExact = true}",
    "new_free_sign": """arith.addf($x, $y) => arith.addf($y, $x) {fastmath = ["nsz"]}""",
    "new_licence": """arith.addf($x, $y) => arith.addf($y, $x) {fastmath = ["reassoc"]}""",
    "one_reassoc_of_two": """arith.addf(arith.addf($a, $b), $c) {fastmath = $f} where "reassoc" in $f"""
    " => arith.addf($a, arith.addf($b, $c))",
    "either_zero": 'arith.maximumf($x, $y) {fastmath = ["nnan"]} => arith.maxnumf($x, $y)',
    "named_width": "arith.addi($x, const($c)) where $c == 0 or bit_width($x) == 24 => $x",
    "floor_division": "arith.divsi(const($a), const($b)) => const($a / $b)",
    "one_power_of_many": "arith.divui($x, const($c)) : i32 where is_power_of_two($c) or $c == 0x30000000"
    " => arith.shrui($x, const(log2($c)))",
    "unknown_guard": "$r @ arith.addi($x, _) where use_count($r) == 3 => $x",
    "same_value": "arith.subi($x, $y) => if $x == $y then const(1) else arith.subi($x, $y)",
    "operand_order": "$r @ arith.addi($x, const(0)) => operands($r)[0]",
    "second_result": "arith.mului_extended($x, $y) => [arith.muli($x, $y), const(0, $x)]",
    "constant_of_unsigned": "arith.select(_, const(0), const(0)) => const(0)",
    "invalid_cast": "arith.trunci(arith.extsi($x)) => arith.trunci($x)",
    "scalar_condition": "stablehlo.select($p, $x, const(false)) where is_bool($x) => stablehlo.and($p, $x)",
    "total_order": """stablehlo.compare($x, $y) {comparison_direction = EQ, compare_type = TOTALORDER}"""
    " => stablehlo.compare($x, $y) {compare_type = none}",
    "open_quotient": "stablehlo.divide($x, $x) where is_integer($x) => const(1)",
    "reshape_for_transpose": "stablehlo.transpose($x) where is_static($x) => stablehlo.reshape($x)",
    "reversed_through_reshape": "stablehlo.reshape(stablehlo.reverse($x)) => stablehlo.reshape($x)",
    "clamped_start": "stablehlo.dynamic_slice(stablehlo.dynamic_update_slice(_, $u, $i), $j) : $t"
    " where type_of($u) == $t and $i != $j => $u",
    "third_piece": "stablehlo.concatenate($a, $b, $more...) => stablehlo.concatenate($a, $b, reverse($more + [$a])...)",
    "rank_six": "stablehlo.reverse($x) {dimensions = $d} where all([$n > 4 for $n in $d]) => $x",
    "stretched_operand": "tosa.add($x, const(0)) => tosa.identity($x)",
    "saturating_negation": "tosa.negate(tosa.negate($x, const(0), const(0)), const(0), const(0)) => $x",
}
RIGHT = {
    "flags": """arith.divui(arith.muli($x, $y) {overflowFlags = ["nuw"]}, $y) => $x""",
    "free_sign": """arith.addf($x, const(0.0)) {fastmath = ["nsz"]} => $x""",
    "bits_of_a_nan": "arith.bitcast(arith.bitcast($x : f32) : i32) : f32 => $x",
    "computed_constant": "arith.muli($x, const($c)) : i8 where is_power_of_two($c) => arith.shli($x, const(log2($c)))",
    "few_constants": "arith.remui($x, const($c)) : i32 where is_power_of_two($c) => arith.andi($x, const($c - 1))",
    "magnitude": "math.absf(arith.negf($x)) => math.absf($x)",
    "bound_below_the_limit": "arith.cmpi($x, const($c)) {predicate = sle} where bit_width($x) > 1"
    " and $c < limits($x).max => arith.cmpi($x, const($c + 1, $x)) {predicate = slt}",
    "one_exponential": "arith.select($c, math.exp($a), math.exp($b)) => math.exp(arith.select($c, $a, $b))",
    "sunk_tanh": "stablehlo.tanh(stablehlo.reverse($x) {dimensions = $d})"
    " => stablehlo.reverse(stablehlo.tanh($x)) {dimensions = $d}",
    "tosa_zero": "tosa.sub($x : $t, const(0)) : $t where is_static($t) => $x",
    "tosa_order": "tosa.logical_not(tosa.greater($a, $b)) where is_integer($a) => tosa.greater_equal($b, $a)",
    "update_then_slice": "stablehlo.dynamic_slice(stablehlo.dynamic_update_slice(_, $u : $t, $i), $i) : $t"
    " where is_static($t) => $u",
    "sunk_negation": "stablehlo.negate(stablehlo.reverse($x) {dimensions = $d}) where is_bool($x) or is_unsigned($x)"
    " => stablehlo.reverse(stablehlo.negate($x)) {dimensions = $d}",
}
SAMPLE = {
    "arith_simplify": ["merge_constant_operands", "drop_nearly_neutral_float", "drop_unused_extension"],
    "stablehlo_simplify": ["merge_transposes", "drop_zero_padding", "make_slice_static", "drop_empty_pieces"],
}


def proofs(rules, only=None):
    ruleset, families = engine.load_rules(rules) if isinstance(rules, str) else rules, {}
    for instance in instances_of(ruleset):
        if only is None or instance.rule.name in only:
            families.setdefault(instance.rule.name, []).append(instance)
    return {name: proof_of(ruleset, family) for name, family in families.items()}


def proof(text):
    return proofs(engine.parse_rules(f"rule r{text}"))["r"]


@pytest.mark.parametrize("name", WRONG)
def test_a_rule_that_is_wrong_in_a_corner_is_not_proved(name):
    found = proof(f": {WRONG[name]}")
    assert not found.scope and re.match("the solver found a case|it may build", found.obstacle)


@pytest.mark.parametrize("name", [name for name in PAIRS if ALL or "reciprocal" not in name])
def test_no_wrong_rule_is_proved(name):
    assert not proof(PAIRS[name][0]).scope


def test_no_shared_wrong_rule_is_proved():
    paths = sorted(shared("cases/wrong-rules").glob("*.rwr"))
    quick = [path for path in paths if ALL or "pow2" not in path.name]
    assert quick and not [path.name for path in quick if any(each.scope for each in proofs(str(path)).values())]


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rule_is_proved(name):
    found = proof(f": {RIGHT[name]}")
    assert found.scope, found.obstacle


@pytest.mark.parametrize("name", SAMPLE)
def test_some_shipped_rules_are_proved(name):
    assert sorted(rule for rule, found in proofs(name, SAMPLE[name]).items() if found.scope) == sorted(SAMPLE[name])


@pytest.mark.slow
def test_all_of_arith_simplify_is_proved():
    unproved = {name for name, found in proofs("arith_simplify").items() if not found.scope}
    assert unproved == {rule.name for name in ("fold", "cse") for rule in engine.load_rules(name)}


@pytest.mark.slow
def test_two_thirds_of_stablehlo_simplify_are_proved():
    found = proofs("stablehlo_simplify")
    assert 3 * len([each for each in found.values() if each.scope]) >= 2 * len(found)


@pytest.mark.parametrize(
    ("rule", "guard", "loose"),
    [
        ("stablehlo.scatter($x, _, $u) where rank($x) == 1 and {} => $x", "0 in shape($u)", "1 in shape($u)"),
        ("stablehlo.sort($x) {{dimension = $d}} where {} => $x", "shape($x)[$d] == 1", "shape($x)[$d] == 2"),
        (
            "stablehlo.reduce($x, $z) {{dimensions = [0]}} : $t where rank($x) == 1 and {} => $z",
            "shape($x) == [0]",
            "shape($x) == [1]",
        ),
    ],
)
def test_an_op_whose_region_never_runs_is_proved_as_the_interpreter_runs_it(rule, guard, loose):
    rules = engine.parse_rules(f"rule right: {rule.format(guard)}\nrule wrong: {rule.format(loose)}")
    report = check_rules(rules, effort=0.2)
    assert (report.proved, report.failed) == (["right"], ["wrong"]) and not proofs(rules, ["wrong"])["wrong"].scope


@pytest.mark.slow
def test_the_solver_finds_a_program_for_a_proved_rule_that_chance_never_fires():
    rules = engine.parse_rules("""
        rule narrow: arith.addi(arith.addi($x : i32, const($a)), const($b))
          where $a - $b == 1234567 and $a + $b == 7654321 => arith.addi($x, const(7654321))""")
    assert check_rules(rules, effort=0.2, prove=False).unchecked == ["narrow"]
    assert check_rules(rules, effort=0.2).proved == ["narrow"]


MEANINGS = """
op toy.square (x: T) -> (result: T) pure means arith.mulf($x, $x)
op toy.twice (x: T) -> (result: T) pure means arith.addi($x, $x)
op toy.four (x: T) -> (result: T) pure means toy.twice(toy.twice($x))
op toy.mean (a: i32, b: i32) -> (result: i32) pure means arith.shrui(arith.addi($a, $b), const(1))
op toy.shift (x: T is signless) {by: i64} -> (result: T) pure means arith.shli($x, const($by))
op toy.narrow (x: T) -> (result: T) pure means where bit_width($x) == 32 => arith.addi($x, $x)
op toy.flip (x: tensor) -> (result: tensor) pure means stablehlo.transpose($x) {permutation = [1, 0]}
"""


@pytest.mark.parametrize(
    ("rule", "is_right"),
    [
        ("toy.square(math.absf($x)) where bit_width($x) == 16 => toy.square($x)", True),
        ("arith.addi($x, $x) => toy.twice($x)", True),
        ("toy.four($x) where bit_width($x) > 2 => arith.shli($x, const(2))", True),
        ("toy.mean($a, $b) => toy.mean($b, $a)", True),
        ("toy.shift($x) {by = 0} => $x", True),
        ("toy.narrow($x) => arith.addi($x, $x)", True),
        ("toy.flip(toy.flip($x)) where is_bool($x) => $x", True),
        ("arith.addf($x, $x) => toy.twice($x)", False),
        ("toy.mean($a, $a) => $a", False),
        ("toy.shift($x) {by = $n} where $n < 2 => $x", False),
        ("toy.flip($x) => $x", False),
    ],
)
def test_an_op_is_covered_by_its_meaning(rule, is_right):
    found = proof(f": {rule}{MEANINGS}")
    assert bool(found.scope) == is_right, found.obstacle


def test_a_rare_fault_is_found_through_a_meaning():
    rule = "rule r: arith.cmpi(toy.twice(arith.muli($x, $x)) : i32, const(0xD83452)) {predicate = eq} => const(false)"
    assert check_rules(engine.parse_rules(rule + MEANINGS), effort=0.2).failed == ["r"]


def test_the_scope_is_stated():
    assert proof(": arith.negf(arith.negf($x)) => $x").scope == "f16, bf16, f32, f64; any shape"
    assert proof(": stablehlo.reverse($x) {dimensions = []} where is_unsigned($x) => $x").scope == (
        "ui8, ui32; ranks 0 to 4 of any sizes"
    )


@pytest.mark.parametrize(
    ("rule", "obstacle"),
    [
        ("math.log(math.exp($x)) => $x", "there is no exact model of math.log"),
        ("stablehlo.sine($x) => stablehlo.cosine($x)", "there is no exact model of stablehlo.cosine"),
        ("stablehlo.power($x, $y) => stablehlo.power($y, $x)", "there is no exact model of stablehlo.power"),
        (
            'stablehlo.tanh($x) => stablehlo.tanh($x) {result_accuracy = "rough"}',
            "there is no exact model of the attribute 'result_accuracy'",
        ),
        ("arith.addi($x, _) where is_vector($x) => $x", "it fires on none of the types and shapes that proofs cover"),
        ("arith.addi($x, const($c)) where f($c) => $x\ndef f($n) = $n == 0 or f($n * 2)", "it computes too much"),
    ],
)
def test_what_is_not_modelled_is_not_proved(rule, obstacle):
    assert proof(f": {rule}")[:2] == ("", obstacle)


def test_a_fault_that_tests_miss_is_found_and_replayed():
    rules = engine.parse_rules(
        "rule r: arith.divui($x, const(5)) : i32 => arith.mului_extended($x, const(0x33333334))#1"
    )
    rare = engine.parse_rules(
        "rule r: arith.cmpi(arith.muli($x, $x) : i32, const(0x6C1A29)) {predicate = eq} => const(false)"
    )
    assert check_rules(rare, prove=False).passed == ["r"]
    for each in rules, rare:
        found = check_rules(each).verdicts[0].counterexample
        before, after = (engine.run(engine.parse_module(text), "main", *found.inputs)[0] for text in found[:2])
        assert (before != after).any()


@pytest.mark.slow
def test_the_report_is_the_same_in_any_number_of_processes(tmp_path):
    (tmp_path / "mine.rwr").write_text("""
        rule proved: arith.subi($x, $x) => const(0)
        rule tested: math.cos(arith.negf($x)) => math.cos($x)
        rule wrong: arith.addf($x, const(0.0)) => $x
    """)
    alone, together = (rwr("check", "mine.rwr", "-v", "-j", jobs, cwd=tmp_path) for jobs in "13")
    assert alone.stdout == together.stdout and alone.returncode == together.returncode == 1
    lines = alone.stdout.splitlines()
    assert lines[0].endswith("programs, and is proved for i1, i7, i8, i16, i32, i64, i128, index; any shape")
    assert lines[1].endswith("programs; not proved: there is no exact model of math.cos")
    assert lines[-1] == "3 rules: 2 passed (1 proved), 1 failed, 0 unchecked"
    assert rwr("check", "mine.rwr", "-j", "0", cwd=tmp_path).returncode == 2


def test_only_a_proof_loads_the_solver():
    code = """
import sys
from rewrite_engine import check, engine
report = check.check_rules(engine.parse_rules("rule r: arith.subi($x, $x) => const(0)"), prove=False, effort=0.1)
assert report.passed == ["r"] and not report.proved and "z3" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
