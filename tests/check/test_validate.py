import pickle

import pytest

from rewrite_engine import engine
from tests.support import rwr, shared

# Each fires on the transformer export.
RIGHT = """
rule r_subtract: stablehlo.subtract($a, $b) where is_float($a) => stablehlo.add($a, stablehlo.negate($b))
rule r_same_type: stablehlo.convert($x) => $x
rule r_and: stablehlo.and($a, $b) where is_bool($a) => stablehlo.minimum($a, $b)
rule r_broadcasts:
  stablehlo.broadcast_in_dim(stablehlo.broadcast_in_dim($x) {broadcast_dimensions = $p}) {broadcast_dimensions = $q}
  => stablehlo.broadcast_in_dim($x) {broadcast_dimensions = [$q[$i] for $i in $p]}
rule r_splat: stablehlo.broadcast_in_dim(const($c)) => const($c)
rule r_square: chlo.square($x) => stablehlo.multiply($x, $x)
rule r_maximum: stablehlo.maximum($x, const(-inf)) => $x
rule r_exact_division: stablehlo.divide($x, const(32.0)) => stablehlo.multiply($x, const(0.03125))
rule r_less: stablehlo.compare($a, $b) {comparison_direction = LT}
  => stablehlo.compare($b, $a) {comparison_direction = GT}
rule r_reshape: stablehlo.broadcast_in_dim($x) {broadcast_dimensions = $d} : $t
  where size($x) == size($t) and rank($x) < rank($t) and $d == sort($d) => stablehlo.reshape($x)
"""
SUM = """
func.func @main(%a: f32, %b: f32, %n: i32) -> (f32, i32) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1 : i32
  %p = arith.muli %n, %one : i32
  %q = arith.mulf %a, %b : f32
  %s = arith.addf %q, %zero : f32
  return %s, %p : f32, i32
}
"""
TIMES_ONE = "rule times_one: arith.muli($x, const(1)) => $x\n"
PLUS_ZERO = "rule plus_zero: arith.addf($x, const(0.0)) => $x\n"


def validated(text, rules, **options):
    ruleset = engine.parse_rules(rules)
    return engine.apply(engine.parse_module(text, dialects=ruleset), ruleset, validate=True, **options)


def refused(text, rules):
    with pytest.raises(engine.ValidationError) as caught:
        validated(text, rules)
    return caught.value


@pytest.mark.parametrize("model", ["transformer", "transformer_train"])
def test_ten_right_rules_pass_on_the_transformer(model):
    result = validated(shared(f"corpus/jax/{model}.mlir").read_text(), RIGHT)
    assert len({firing.rule for firing in result.trace} - {"erase_unused"}) == 10


@pytest.mark.slow
@pytest.mark.parametrize("model", ["transformer", "transformer_train"])
@pytest.mark.parametrize(
    ("rule", "op"),
    [
        ("stablehlo.rsqrt($x) => stablehlo.sqrt($x)", "stablehlo.rsqrt"),
        ("stablehlo.and($x, $y) => stablehlo.or($x, $y)", "stablehlo.and"),
        ("stablehlo.divide($x, $y) => stablehlo.multiply($x, stablehlo.divide(const(1.0), $y))", "stablehlo.divide"),
    ],
)
def test_one_wrong_rule_among_ten_is_named_with_its_op(model, rule, op):
    text = shared(f"corpus/jax/{model}.mlir").read_text()
    guarded = rule.replace(" =>", " where $x is not const(1.0) =>")
    error = refused(text, f"{RIGHT}rule wrong benefit 2: {guarded}")
    assert error.rule == "wrong" and op in error.message
    assert op in text.splitlines()[error.span.line - 1]
    assert error.trace[error.firing].rule == "wrong"


def test_a_failure_restores_the_module_and_carries_the_trace_and_the_inputs():
    module = engine.parse_module(SUM)
    before = str(module)
    with pytest.raises(engine.ValidationError) as caught:
        engine.apply(module, engine.parse_rules(TIMES_ONE + PLUS_ZERO), validate=True)
    error = caught.value
    assert str(module) == before
    assert [firing.rule for firing in error.trace] == ["times_one", "plus_zero"]
    assert error.message == "rule 'plus_zero' changed what @main computes, at this arith.addf (firing 2)"
    assert "result 0 was 0.0 and is now -0.0" in str(error)
    assert str(engine.run(module, error.entry, *error.inputs)[0]) == "0.0"
    assert "plus_zero" in str(error.trace)
    assert pickle.loads(pickle.dumps(error)).rule == "plus_zero"


def test_a_pass_leaves_the_same_module_as_a_plain_run():
    plain = engine.apply(engine.parse_module(SUM), engine.parse_rules(TIMES_ONE))
    assert str(validated(SUM, TIMES_ONE).module) == str(plain.module)
    assert validated(SUM, TIMES_ONE + PLUS_ZERO, max_firings=1).stopped == "limit"


def test_the_first_of_firings_that_hide_each_other_is_named():
    body = "".join(f"%v{i + 1} = arith.negf %v{i} : f32\n" for i in range(5))
    error = refused(f"func.func @f(%v0: f32) -> f32 {{\n{body}return %v5 : f32 }}", "rule drop: arith.negf($x) => $x")
    assert error.firing == 0


def test_only_approximate_rules_get_a_tolerance():
    text = SUM.replace("%q, %zero", "%q, %a")
    rule = "rule fuse {}: arith.addf(arith.mulf($a, $b), $c) => math.fma($a, {})"
    assert refused(text, rule.format("", "$b, $c")).rule == "fuse"
    assert validated(text, rule.format("approximate", "$b, $c")).changed
    assert refused(text, rule.format("approximate", "$c, $b")).rule == "fuse"


def test_an_approximate_rule_does_not_excuse_an_exact_one():
    fuse = "rule fuse approximate: arith.mulf($a, $b) => math.fma($a, $b, const(-0.0))\n"
    assert refused(SUM, fuse + PLUS_ZERO).rule == "plus_zero"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (SUM.replace("%n: i32", "%n: i32, %t: tensor<99999x99999xf32>"), "past the limit"),
        (
            SUM.replace("return %s, %p", "%z = arith.subi %p, %p : i32\n%d = arith.divui %p, %z : i32\nreturn %s, %d"),
            "by zero",
        ),
        ('%c = arith.constant 1 : i32\n%p = arith.muli %c, %c : i32\n"toy.use"(%p) : (i32) -> ()', "not in a function"),
    ],
)
def test_what_cannot_be_run_does_not_pass(text, reason):
    error = refused(text, TIMES_ONE)
    assert error.message.startswith("cannot validate: ") and reason in error.message
    assert error.rule is None and error.span


def test_functions_that_no_firing_can_affect_need_not_run():
    assert validated(SUM + 'func.func @other() { "toy.launch"() : () -> ()\n return }', TIMES_ONE).changed


def test_a_private_function_is_run_through_its_callers():
    text = SUM.replace("func.func @main", "func.func private @inner")
    caller = """func.func @outer(%a: f32, %n: i32) -> f32 {
      %one = arith.constant 1.0 : f32
      %r:2 = call @inner(%a, %one, %n) : (f32, f32, i32) -> (f32, i32)
      return %r#0 : f32 }"""
    assert refused(text + caller, PLUS_ZERO).entry == "outer"
    assert refused(text, PLUS_ZERO).entry == "inner"


def test_writes_to_memory_are_results_too():
    text = """func.func @f(%m: memref<?xi32>, %v: i32) {
      %c0 = arith.constant 0 : index
      memref.store %v, %m[%c0] : memref<?xi32>
      return }"""
    assert "argument 0 at [0] was" in str(refused(text, "rule drop: memref.store(_...) => []"))


def test_a_loop_that_no_longer_ends_is_a_difference():
    text = """func.func @f(%n: i8) -> i8 {
      %one = arith.constant 1 : i8
      %r = scf.while (%i = %n) : (i8) -> i8 {
        %more = arith.cmpi ne, %i, %one : i8
        scf.condition(%more) %i : i8
      } do { ^bb0(%i: i8):
        %next = arith.subi %i, %one : i8
        scf.yield %next : i8
      }
      return %r : i8 }"""
    assert "it now fails" in str(refused(text, "rule stall: arith.subi($x, const(1)) => $x"))


def test_a_conversion_is_compared_by_bits():
    text = """func.func @f(%a: tensor<4xui8>, %b: tensor<4xui8>) -> tensor<4xui8> {
      %r = stablehlo.%s %a, %b : tensor<4xui8>
      return %r : tensor<4xui8> }"""
    rules = """conversion plain full {
      type ui8 => i8
      legal $op @ _(_...) where has_legal_types($op)
      rule retype: $name($operands...) {$attributes...} => $name($operands...) {$attributes...}
    }"""
    assert "ui8" not in str(validated(text.replace("%s", "add"), rules).module)
    assert "stablehlo.maximum" in refused(text.replace("%s", "maximum"), rules).message


def test_the_command_fails_without_writing_and_saves_the_trace(tmp_path):
    (tmp_path / "r.rwr").write_text(TIMES_ONE + PLUS_ZERO)
    done = rwr("apply", "--validate", "-r", "r.rwr", "-o", "out.mlir", "--trace", "t.jsonl", stdin=SUM, cwd=tmp_path)
    assert done.returncode == 1 and done.stderr.startswith("<stdin>:7:3: error: rule 'plus_zero' changed")
    assert not (tmp_path / "out.mlir").exists()
    assert "plus_zero" in (tmp_path / "t.jsonl").read_text()
