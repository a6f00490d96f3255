import os
import random
import subprocess
import sys

import pytest

from rewrite_engine import engine
from rewrite_engine.ir.order import Order
from tests.support import case, fired, mlir_opt, rewrite

OPS = "op demo.old op demo.new op demo.dead_end op demo.orphan op demo.keep op demo.step\n"
WIDEN = """
  type f16 => f32
  cast $value : f16 to f32 => arith.extf($value)
  cast $value : f32 to f16 => arith.truncf($value)
"""
FALLBACK = f"""{OPS} conversion widen partial {{ {WIDEN}
  illegal demo.old, demo.dead_end, demo.orphan
  legal demo.new
  rule preferred benefit 2: demo.old($x) => demo.dead_end($x)
  rule fallback: demo.old($x) => demo.new($x)
}}"""
RETYPE = """
  legal $op @ _(_...) where has_legal_types($op)
  rule retype: $name($operands...) {$attributes...} => $name($operands...) {$attributes...}
"""
ONE = 'func.func @f(%x: i32) -> i32 {\n  %a = "demo.old"(%x) : (i32) -> i32\n  return %a : i32\n}'


def conversion(body, mode="partial"):
    return f"{OPS} conversion c {mode} {{ {body} }}"


def names(result):
    return [op.name for op in result.module.walk()][2:]


def failure(text, rules):
    """The error's text, after checking that the module is as it was."""
    module = engine.parse_module(text)
    before = module.to_text(generic=True, locations=True)
    uses = [(op, [result.users() for result in op.results]) for op in module.walk()]
    with pytest.raises(engine.Error) as caught:
        engine.apply(module, engine.parse_rules(rules))
    assert module.to_text(generic=True, locations=True) == before
    assert all(
        set(result.users()) == set(users) for op, each in uses for result, users in zip(op.results, each, strict=True)
    )
    return str(caught.value)


def test_a_dead_end_is_undone_without_residue():
    result = rewrite(case("conversion-rollback-and-casts", "fallback"), FALLBACK)
    assert names(result) == ["arith.extf", "demo.new", "demo.new", "arith.truncf", "demo.keep", "func.return"]
    assert "preferred" not in fired(result)
    assert '"demo.new"(%a) : (f32) -> f32' in str(result.module)


def test_a_failure_names_the_op_and_its_location():
    message = failure(case("conversion-rollback-and-casts"), FALLBACK)
    assert """cannot make demo.orphan at loc("orphan") legal""" in message
    assert "demo.old legal" not in message


def test_a_failure_names_every_op_and_the_rules_that_were_undone():
    text = ONE.replace("  return", '  "demo.orphan"() : () -> ()\n  return')
    message = failure(text, conversion("illegal demo  rule try: demo.old($x) => demo.dead_end($x)"))
    assert "cannot make demo.old legal" in message
    assert "cannot make demo.orphan legal" in message
    assert "rule 'try' was undone: it leads to demo.dead_end" in message


def test_the_output_is_the_same_under_every_hash_seed(tmp_path):
    (tmp_path / "r.rwr").write_text(FALLBACK)
    command = [sys.executable, "-m", "rewrite_engine", "apply", "-r", str(tmp_path / "r.rwr")]
    text = case("conversion-rollback-and-casts", "fallback")
    outputs = {
        subprocess.check_output(command, input=text, text=True, env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("lines", "legal"),
    [
        ("", True),
        ("illegal demo", False),
        ("illegal _  legal func, demo", True),
        ("legal _  illegal demo", False),
        ("legal demo.old  illegal demo", True),
        ("legal demo  illegal demo.old", False),
        ("legal demo.old($x) where is_integer($x)", True),
        ("legal demo.old($x) where is_float($x)  legal demo", False),
        ("illegal demo.old($x) where is_float($x)  illegal demo", True),
        ("illegal demo.old(_)  legal demo.old", False),
        ("legal demo.old($x) where bit_width(none) == 1", False),
    ],
)
def test_the_most_specific_lines_decide(lines, legal):
    if legal:
        assert not rewrite(ONE, conversion(lines)).changed
    else:
        assert "cannot make demo.old legal" in failure(ONE, conversion(lines))


def test_an_op_without_a_line_is_rewritten_if_possible_and_fails_only_a_full_conversion():
    rule = "rule renew: demo.old($x) => demo.new($x)"
    assert names(rewrite(ONE, conversion(rule)))[0] == "demo.new"
    assert not rewrite(ONE, conversion(f"legal demo.old {rule}")).changed
    assert "cannot make demo.old legal" in failure(ONE, conversion(f"legal func {rule}", "full"))
    assert fired(rewrite(ONE, conversion(f"legal func, demo.new {rule}", "full"))) == ["renew"]


def test_rules_chain_and_a_deep_dead_end_is_undone_whole():
    rules = """illegal demo  legal demo.new
      rule first benefit 2: demo.old($x) => demo.step(demo.orphan($x) : i32)
      rule second: demo.old($x) => demo.step($x)
      rule half_way: demo.orphan($x) => demo.new(demo.dead_end($x) : i32)
      rule last: demo.step($x) => demo.new($x)"""
    result = rewrite(ONE, conversion(rules))
    assert (fired(result), names(result)) == (["second", "last"], ["demo.new", "func.return"])


@pytest.mark.parametrize(
    "rules",
    [
        "rule there: demo.old($x) => demo.step($x)  rule back: demo.step($x) => demo.old($x)",
        "rule grow: demo.old($xs...) => demo.old($xs..., $xs[0])",
        "rule split: demo.old($x) => demo.old(demo.old($x) : i32)",
    ],
)
def test_rules_that_never_arrive_fail(rules):
    message = failure(ONE, conversion(f"illegal demo {rules}"))
    assert "cannot make demo.old legal" in message or "never arrive at legal ops" in message


def test_an_op_that_turns_illegal_gets_its_turn():
    text = ONE.replace("  return", '  "demo.keep"(%a) : (i32) -> ()\n  return')
    rules = """illegal $op @ demo.old(_) where has_one_use($op)
      rule drop: demo.keep(_) => []
      rule renew: demo.old($x) => demo.new($x)"""
    assert fired(rewrite(text, conversion(rules))) == ["drop", "renew"]


PROGRAM = """
memref.global "private" constant @table : memref<2xf16> = dense<[1.5, -0.0]>
func.func private @outside(f16) -> tuple<f16, i1>
func.func @twice(%x: f16) -> f16 {
  %y = arith.addf %x, %x fastmath<nnan> {weights = [0.25 : f16, {inner = 0.5 : f16}], kind = f16} : f16
  return %y : f16
}
func.func @main(%x: f16, %c: i1) -> (f16, tensor<2xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<2xf16>
  %tenth = arith.constant 0.1 : f16
  %pair = arith.constant dense<[0.1, 0x7C00]> : tensor<2xf16>
  cf.cond_br %c, ^late(%x : f16), ^late(%tenth : f16)
^early(%e: f16):
  %f = func.constant @twice : (f16) -> f16
  %g = func.call_indirect %f(%e) : (f16) -> f16
  %h = arith.addf %g, %d : f16
  return %h, %pair : f16, tensor<2xf16>
^late(%l: f16):
  %d = func.call @twice(%l) : (f16) -> f16
  %sum = scf.for %i = %c0 to %c1 step %c1 iter_args(%s = %d) -> f16 {
    %v = memref.load %table[%i] : memref<2xf16>
    %t = arith.addf %s, %v : f16
    scf.yield %t : f16
  }
  cf.br ^early(%sum : f16)
}
"""


def test_types_reach_signatures_calls_branches_regions_and_attributes():
    result = rewrite(PROGRAM, conversion(f"type f16 => f32 {RETYPE}", "full"))
    text = str(result.module)
    assert "f16" not in text
    assert "cast" not in text
    assert "fastmath<nnan>" in text
    assert "%tenth = arith.constant 0.0999755859 : f32" in text
    number, pair = engine.run(result.module, "main", 1.0, True)
    assert (number, pair.tolist()) == (9.0, [0.0999755859375, float("inf")])
    assert mlir_opt(text)


def test_a_block_with_several_predecessors_is_converted_once():
    text = """func.func @f(%x: i8, %c: i1) {
      cf.cond_br %c, ^next(%x : i8), ^next(%x : i8)
    ^next(%y: i8):
      "demo.keep"(%y) : (i8) -> ()
      return
    }"""
    rules = """type i8 => i16  type i16 => i32
      illegal cf.cond_br(_, _ : i8, _)
      rule branch: cf.cond_br($all...) => cf.cond_br($all...)"""
    assert "^next(%y: i16)" in str(rewrite(text, conversion(rules)).module)


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [("i8", "i32", "-3", "-3"), ("i32", "i8", "100", "100"), ("index", "i64", "7", "7"), ("f64", "f32", "0.5", "5.0")],
)
def test_a_constant_keeps_its_value(old, new, before, after):
    text = f"func.func @f() -> {old} {{\n%c = arith.constant {before} : {old}\nreturn %c : {old}\n}}"
    assert f"arith.constant {after}" in str(rewrite(text, conversion(f"type {old} => {new} {RETYPE}", "full")).module)


def test_a_constant_that_does_not_fit_fails():
    text = "func.func @f() -> i32 {\n%c = arith.constant 300 : i32\nreturn %c : i32\n}"
    assert "does not fit in i8" in failure(text, conversion(f"type i32 => i8 {RETYPE}", "full"))


def test_an_attribute_of_a_fixed_type_keeps_it():
    text = """func.func @f(%x: tensor<2xi64>) -> tensor<4xi64> {
      %y = tensor.concat dim(0) %x, %x : (tensor<2xi64>, tensor<2xi64>) -> tensor<4xi64>
      return %y : tensor<4xi64>
    }"""
    output = rewrite(text, conversion(f"type i64 => i32 {RETYPE}", "full")).module.to_text(generic=True)
    assert "<{dim = 0 : i64}> : (tensor<2xi32>, tensor<2xi32>)" in output


def test_without_a_cast_rule_partial_leaves_a_placeholder_and_full_fails():
    rules = "type i32 => i64  legal func, demo.new  rule renew: demo.old($x) => demo.new($x)"
    assert names(rewrite(ONE, conversion(rules))).count("builtin.unrealized_conversion_cast") == 2
    message = failure(ONE, conversion(rules, "full"))
    assert "no cast from i32 to i64" in message
    assert "no cast from i64 to i32" in message


def test_equal_casts_merge_within_a_block_and_not_across_blocks():
    use = '"demo.old"(%x) : (f16) -> ()\n'
    text = f"func.func @f(%x: f16, %c: i1) {{\nscf.if %c {{\n{use}}}\n{use}{use}return\n}}"
    assert names(rewrite(text, FALLBACK)).count("arith.extf") == 2


def test_a_signature_changed_without_its_returns_fails():
    rules = "type i32 => i64  rule sign: $f @ func.func() where not has_legal_types($f) => func.func()"
    assert "would leave invalid IR" in failure(ONE, conversion(rules))


def test_a_failing_conversion_undoes_the_stages_before_it():
    rules = f"{OPS} stage first {{ rule renew: demo.old($x) => demo.new($x) }} conversion c {{ illegal demo }}"
    assert "cannot make demo.new legal" in failure(ONE, rules)


def test_max_firings_stops_between_ops_and_builds_the_casts():
    result = rewrite(case("conversion-rollback-and-casts", "fallback"), FALLBACK, max_firings=1)
    assert result.stopped == "limit"
    assert names(result) == ["arith.extf", "demo.new", "arith.truncf", "demo.old", "demo.keep", "func.return"]


def test_rolling_back_does_not_number_the_block_again(monkeypatch):
    count = 300
    lines = "".join(f'%v{i + 1} = "demo.old"(%v{i}) : (f16) -> f16\n' for i in range(count))
    orders = []
    monkeypatch.setattr(Order, "__init__", lambda self, make=Order.__init__: orders.append(make(self)))
    result = rewrite(f"func.func @f(%v0: f16) -> f16 {{\n{lines}return %v{count} : f16\n}}", FALLBACK)
    assert fired(result).count("fallback") == count
    assert len(orders) < 5


@pytest.mark.parametrize("seed", range(30))
def test_converting_some_ops_of_a_random_program_keeps_its_value(seed):
    """Small whole numbers are exact in both types, so only a misplaced cast or a bad undo can show."""
    rng, lines, values = random.Random(seed), [], ["%x", "%y"]
    for i in range(12):
        a, b = rng.choices(values, k=2)
        kind = rng.choice(["maximumf", "minimumf", "subf", "if", "br"])
        if kind == "if":
            lines.append(f"%v{i} = scf.if %c -> f16 {{\nscf.yield {a} : f16\n}} else {{\nscf.yield {b} : f16\n}}")
        elif kind == "br":
            lines.append(f"cf.cond_br %c, ^b{i}({a} : f16), ^b{i}({b} : f16)\n^b{i}(%v{i}: f16):")
        else:
            lines.append(f"%v{i} = arith.{kind} {a}, {b} : f16")
        values.append(f"%v{i}")
    text = "func.func @f(%x: f16, %y: f16, %c: i1) -> f16 {\n" + "\n".join(lines) + "\nreturn %v11 : f16\n}"
    groups = ["arith.maximumf", "arith.minimumf", "arith.subf", "scf.if, scf.yield", "cf.cond_br"]
    chosen = ", ".join(rng.sample(groups, 3))
    rules = f"""{WIDEN} illegal demo
      rule detour benefit 9 for $name in [{chosen}]: $name($all...) => let _ = demo.dead_end() : [] => $name($all...)
      rule widen for $name in [{chosen}]: $op @ $name($all...) where not has_legal_types($op) => $name($all...)"""
    result = rewrite(text, conversion(rules))
    assert "detour" not in fired(result)
    assert "builtin.unrealized_conversion_cast" not in names(result)
    for flag in (False, True):
        assert engine.run(result.module, "f", 3, 5, flag) == engine.run(engine.parse_module(text), "f", 3, 5, flag)
