"""What `approximate`, a stated tolerance, fast-math flags and the bits of a NaN allow, and what they do not."""

import pytest

from rewrite_engine import engine
from rewrite_engine.check import check_rules


def flagged(*flags):
    return "{fastmath = [" + ", ".join(f'"{flag}"' for flag in flags) + "]}"


def having(*flags, of="$f"):
    return " and ".join(f'"{flag}" in {of}' for flag in flags)


F, G = "{fastmath = $f}", "{fastmath = $g}"
REGROUP = f": arith.addf(arith.addf($a, $b) {F}, $c) {G} where %s => arith.addf($a, arith.addf($b, $c))"
FACTOR = f""": arith.addf(arith.mulf($a, $b) {F}, arith.mulf($a, $c) {F}) {F} where %s
    => arith.mulf($a, arith.addf($b, $c))"""
RECIPROCAL = f": arith.divf($x, $y) {F} where %s => arith.mulf($x, arith.divf(const(1.0), $y))"
FUSE = f": arith.addf(arith.mulf($a, $b) {F}, $c) {G} where %s => math.fma($a, $b, $c)"
EXP2 = f": math.exp($x) {F} where %s => math.exp2(arith.mulf($x, const(1.4426950408889634)))"
SCALE = " approximate%s: arith.mulf($x, const(2.0)) : %s => arith.mulf($x, const(%s))"
LOGISTIC = " approximate: stablehlo.logistic($x) where element_type($x) == %s => stablehlo.divide(%s)"
OVERFLOWING = "stablehlo.exponential($x), stablehlo.add(stablehlo.exponential($x), const(1.0))"
SAFE = "const(1.0), stablehlo.add(stablehlo.exponential(stablehlo.negate($x)), const(1.0))"
MINUS, NEGATED = "arith.subf(const(-0.0), $x)", "arith.negf($x)"
ORDERED = "stablehlo.compare(%s, $y) {compare_type = TOTALORDER}"

RIGHT = {
    "reassoc": REGROUP % f"{having('reassoc')} and {having('reassoc', of='$g')}",
    "reassoc_factors": FACTOR % having("reassoc", "nsz"),
    "reassoc_constants": f""": arith.mulf(arith.mulf($x, $a @ const(_)) {F}, $b @ const(_)) {F}
        where {having("reassoc")} => arith.mulf($x, arith.mulf($a, $b))""",
    "arcp": RECIPROCAL % having("arcp"),
    "arcp_constant": RECIPROCAL % f"{having('arcp')} and $y is const(_)",
    "contract": FUSE % f"{having('contract')} and {having('contract', of='$g')}",
    "contract_splits": f": math.fma($a, $b, $c) {F} where {having('contract')} => arith.addf(arith.mulf($a, $b), $c)",
    "afn": EXP2 % having("afn"),
    "nnan": f": arith.subf($x, $x) {F} where {having('nnan')} => const(0.0)",
    "ninf": f": arith.cmpf(_, const(inf)) {{predicate = oeq, fastmath = $f}} where {having('ninf')} => const(false)",
    "nsz": f": arith.addf($x, const(0.0)) {F} where {having('nsz')} => $x",
    "stated": SCALE % ("(0.02)", "f32", "2.02"),
    "last_bit": SCALE % ("", "bf16", "2.015625"),
    "safe_in_f16": LOGISTIC % ("f16", SAFE),
    "nan_sign": f": math.copysign($y, {MINUS}) => math.copysign($y, {NEGATED})",
    "nan_bits": f": arith.bitcast({MINUS} : f32) => arith.bitcast({NEGATED})",
    "nan_payload": """: arith.bitcast(arith.subf($x : f32, arith.negf($y))) => arith.bitcast(arith.addf($y, $x))""",
    "nan_order": f""": {ORDERED % "stablehlo.multiply($x, const(-1.0))"} where is_float($x)
        => stablehlo.compare(stablehlo.negate($x), $y)""",
}
WRONG = {
    "reassoc_on_one": REGROUP % having("reassoc"),
    "contract_regroups": REGROUP % f"{having('contract')} and {having('contract', of='$g')}",
    "factors_without_nsz": FACTOR % having("reassoc"),
    "reassoc_divides": RECIPROCAL % having("reassoc"),
    "arcp_cancels": f": arith.divf($x, $x) {F} where {having('arcp')} => const(1.0)",
    "contract_on_one": FUSE % having("contract"),
    "arcp_approximates": EXP2 % having("arcp"),
    "afn_at_the_edges": f": math.powf($x, const(0.5)) {F} where {having('afn')} => math.sqrt($x)",
    "reassoc_drops_zero": f": arith.addf($x, const(0.0)) {F} where {having('reassoc')} => $x",
    "unstated": SCALE % ("", "f32", "2.02"),
    "past_the_stated": SCALE % ("(0.005)", "f32", "2.02"),
    "stated_is_tighter": SCALE % ("(1e-6)", "f32", "2.0002"),
    "biased_in_bf16": SCALE % ("", "bf16", "2.125"),
    "nan_at_zero": " approximate(0.5): math.sqrt($x) => arith.mulf($x, math.rsqrt($x))",
    "nan_sign_freed": f": math.copysign($y, {NEGATED}) => math.copysign($y, {MINUS})",
    "nan_bits_freed": """: arith.bitcast($x : f32) where $x is not arith.mulf(_, _)
        => arith.bitcast(arith.mulf($x, const(1.0)))""",
    "nan_sign_of_an_input": f""": math.copysign($y, {NEGATED})
        => math.copysign($y, arith.select(math.isnan($x), $x, {NEGATED}))""",
} | {f"overflow_in_{type}": LOGISTIC % (type, OVERFLOWING) for type in ("f16", "bf16", "f32", "f64")}


def checked(text, **options):
    return check_rules(engine.parse_rules(text), prove=False, **options)


@pytest.mark.parametrize("name", RIGHT)
def test_what_is_allowed_passes(name):
    report = checked(f"rule {name}{RIGHT[name]}", effort=0.15)
    assert report.passed == [name] and not report.lints, str(report)


@pytest.mark.parametrize("name", WRONG)
def test_what_is_not_allowed_fails(name):
    assert checked(f"rule {name}{WRONG[name]}").failed == [name]


def test_the_solver_and_the_tests_agree_on_flags():
    rules = "\n".join(f"rule {name}{RIGHT[name]}" for name in ("reassoc", "arcp"))
    report = check_rules(engine.parse_rules(rules), effort=0.1)
    assert report.passed == ["reassoc", "arcp"], str(report)


@pytest.mark.parametrize("tolerance", ["0", "1.5", "-0.1", "x", "", "1e999"])
def test_a_tolerance_is_a_fraction(tolerance):
    with pytest.raises(engine.RuleError, match=r"1:20: .*a tolerance above 0 and below 1"):
        engine.parse_rules(f"rule r approximate({tolerance}): arith.negf($x) => $x")


BARRIER = "stablehlo.optimization_barrier"


@pytest.mark.parametrize(
    ("rule", "warning"),
    [
        (
            """stablehlo.dot_general($a, $b) {precision_config = ["HIGHEST", "HIGHEST"]}
            => stablehlo.dot_general($a, $b) {precision_config = none}""",
            "loses precision_config: it builds a product with DEFAULT from one with HIGHEST",
        ),
        (
            "stablehlo.dot_general($a, $b) {algorithm} => stablehlo.dot_general($a, $b) {algorithm = none}",
            "loses the algorithm",
        ),
        (f"stablehlo.negate({BARRIER}(stablehlo.negate($x))) => $x", "loses a barrier"),
        (f"stablehlo.abs(stablehlo.negate($b @ {BARRIER}(_))) where is_float($b) => stablehlo.abs($b)", None),
        (f"{BARRIER}($b @ {BARRIER}(_)) => $b", None),
        (f"arith.subf($x, arith.negf($y)) => arith.addf($x, $y) {flagged('reassoc')}", "it adds reassoc"),
    ],
)
def test_losses_that_no_run_shows_get_a_warning(rule, warning):
    report = checked(f"rule r: {rule}", effort=0.3)
    assert report.passed == ["r"], str(report)
    assert [warning in lint.message for lint in report.lints] == [True] * bool(warning)
