"""Attributes in rules: each way to spell one, and the form that a computed one takes."""

import pytest

from rewrite_engine import engine
from tests.support import fired, mlir_opt, rewrite

ARITH = """func.func @f(%x: i32, %y: i32, %g: f32) -> (i32, i32, f32, i1, i1, i32) {
  %0 = arith.addi %x, %y overflow<nsw> : i32
  %1 = arith.subi %x, %y overflow<nsw, nuw> : i32
  %2 = arith.addf %g, %g fastmath<fast> : f32
  %3 = arith.cmpi slt, %x, %y : i32
  %4 = arith.cmpf true, %g, %g : f32
  %5 = arith.constant 2 : i32
  %6 = arith.muli %x, %5 : i32
  return %0, %1, %2, %3, %4, %6 : i32, i32, f32, i1, i1, i32
}"""
DOT = """func.func @f(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.transpose %a, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.dot_general %0, %a, contracting_dims = [1] x [0], precision = [HIGH, HIGH]
    : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}"""
DIMENSIONS = "#stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>"


def open_op(attribute):
    return f'func.func @f() -> i32 {{\n%0 = "t.a"() {{k = {attribute}}} : () -> i32\nreturn %0 : i32\n}}'


def matches(text, source):
    try:
        rewrite(text, f'op t.a pure\nrule r: {source} => error("matched")')
    except engine.Error as error:
        assert error.message == "matched"
        return True
    return False


@pytest.mark.parametrize(
    ("text", "source", "hit", "miss"),
    [
        (ARITH, "arith.addi(_, _) {overflowFlags = X}", "nsw", "nuw"),
        (ARITH, "arith.addi(_, _) {overflowFlags = X}", "#arith.overflow<nsw>", "#arith.overflow<none>"),
        (ARITH, "arith.subi(_, _) {overflowFlags = X}", '["nuw", "nsw"]', '"nsw"'),
        (ARITH, "arith.subi(_, _) {overflowFlags = X}", "[nsw, $_]", "[nuw, $_]"),
        (ARITH, "arith.muli(_, _) {overflowFlags = X}", "none", "nsw"),
        (ARITH, "arith.addf(_, _) {fastmath = X}", "fast", "[nnan]"),
        (ARITH, "arith.cmpi(_, _) {predicate = X}", "2 : i64", "3"),
        (ARITH, "arith.cmpf(_, _) {predicate = X}", "true", "false"),
        (ARITH, "arith.constant() {value = X}", "2 : i32", "2 : i64"),
        (ARITH, "arith.constant() {value = X}", "$v : (i8 | i32)", "$v : f32"),
        (DOT, "stablehlo.transpose(_) {permutation = X}", "array<i64: 1, 0>", "array<i64: 0, 1>"),
        (DOT, "stablehlo.transpose(_) {permutation = $p} where $p == X", "array<i64: 1, 0>", "array<i64: 0, 1>"),
        (DOT, "stablehlo.dot_general(_, _) {precision_config = X}", "[HIGH, _]", "[HIGHEST, _]"),
        (DOT, "stablehlo.dot_general(_, _) {dot_dimension_numbers = X}", DIMENSIONS, DIMENSIONS.replace("1", "0")),
        (open_op("unit"), "t.a() {k = X}", "unit", "none"),
        (open_op("dense<[1, 0]> : tensor<2xi64>"), "t.a() {k = X}", "[1, 0]", "[0, 1]"),
        (open_op("dense<[1, 0]> : tensor<2xi64>"), "t.a() {k = dense<X> : tensor<2xi64>}", "[1, 0]", "1"),
        (open_op("dense<[1, 0]> : tensor<2xi64>"), "t.a() {k = $k} where elements($k) == X", "[1, 0]", "[]"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_spelling_matches_its_attribute_and_no_other(text, source, hit, miss):
    assert matches(text, source.replace("X", hit))
    assert not matches(text, source.replace("X", miss))


@pytest.mark.parametrize(
    ("before", "computed", "after"),
    [
        ("3 : i32", "$k + 1", "4 : i32"),
        ("3 : i8", "$k + 200", "203 : i64"),
        ("3 : i32", "true", "true"),
        ("3 : i32", "4 : i64", "4 : i64"),
        ("3 : i32", "-0.5 : f16", "-5.000000e-01 : f16"),
        ("0.25 : f32", "$k * 2", "5.000000e-01 : f32"),
        ("array<i64: 4, 5>", "reverse($k)", "array<i64: 5, 4>"),
        ("array<i64: 4, 5>", '["a"]', '["a"]'),
        ("[1 : i32, 2 : i32]", "reverse($k)", "[2 : i32, 1 : i32]"),
        ("dense<[1, 0]> : tensor<2xi64>", "[$k[$i] for $i in $k]", "dense<[0, 1]> : tensor<2xi64>"),
        ("dense<[1, 0]> : tensor<2xi64>", "$k", "dense<[1, 0]> : tensor<2xi64>"),
        ("@f", '"g"', "@g"),
    ],
)
def test_an_undeclared_attribute_keeps_the_form_of_the_roots(before, computed, after):
    rules = f"op t.a pure op t.b pure rule r: t.a() {{k = $k}} => t.b() {{k = {computed}}}"
    assert f'"t.b"() {{k = {after}}}' in str(rewrite(open_op(before), rules).module)


def test_another_dialect_does_not_take_the_roots_form():
    rules = "op t.a pure op u.b pure rule r: t.a() {k = $k} => u.b() {k = $k + 1}"
    assert "{k = 4 : i64}" in str(rewrite(open_op("3 : i32"), rules).module)


@pytest.mark.parametrize("value", ["false", "1 > 2", "none"])
def test_false_drops_a_unit_attribute(value):
    rules = f"op t.a {{k: unit}} -> (r: i32) pure rule r: t.a() {{k}} => t.a() {{k = {value}}}"
    result = rewrite(open_op("unit"), rules)
    assert fired(result) == ["r"]
    assert '"t.a"() : () -> i32' in str(result.module)


def test_built_flags_and_enums_are_what_mlir_reads():
    rules = """rule a: arith.addf($a, $b) => arith.mulf($a, $b) {fastmath = fast}
               rule b: arith.cmpi($a, $b) {predicate = 2} => arith.cmpi($b, $a) {predicate = 4}"""
    text = mlir_opt(rewrite(ARITH, rules).module.to_text(generic=True))
    assert "fastmath<fast>" in text.partition("arith.mulf")[2]
    assert "arith.cmpi sgt, %arg1, %arg0" in text


NESTED = '"t.a"() {xs = [1 : i32, @f, 2.5 : f16, unit, [3 : i8], array<i32: 4>], s = {k = 5 : i8, f = @f}} : () -> ()'


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("xs = $xs + [7]", "xs = [1 : i32, @f, 2.500000e+00 : f16, unit, [3 : i8], array<i32: 4>, 7]"),
        ("ys = [$xs[1], $xs[0], $xs[4] + $xs[4]]", "ys = [@f, 1 : i32, [3 : i8, 3 : i8]]"),
        ("t = {$s..., n = 1}", "t = {f = @f, k = 5 : i8, n = 1 : i64}"),
        ('s = {$s..., k = $s["k"] + 1}', "s = {f = @f, k = 6 : i8}"),
        ('n = $s["k"], f = $xs[1]', "{f = @f, n = 5 : i8}"),
    ],
)
def test_the_items_of_a_list_or_a_struct_keep_their_types(result, expected):
    rules = f"op t.a\nop t.b\nrule r: t.a() {{xs = $xs, s = $s}} => t.b() {{{result}}}"
    assert expected in str(rewrite(NESTED, rules).module)


@pytest.mark.parametrize(("key", "firings"), [("__elided__", 0), ("weights", 1)])
@pytest.mark.parametrize(
    "source",
    [
        "t.pair(t.w() {v = $v}, t.w() {v = $v})",
        "t.pair(t.w() {$all...}, t.w() {$all...})",
        't.pair($a, $b) where [attribute($a, "v")] == [attribute($b, "v")]',
        "t.pair($a, $b) where held($a) == held($b)",
    ],
)
@pytest.mark.parametrize("form", ["{}", "[{{w = {}}}]", "#t.box<{}>"])
def test_elided_constants_are_not_equal_in_a_rule(form, source, key, firings):
    weights = f'"t.w"() {{v = {form.format(f"dense_resource<{key}> : tensor<4xf32>")}}} : () -> i1'
    text = f'%a = {weights}\n%b = {weights}\n"t.pair"(%a, %b) : (i1, i1) -> ()'
    head = 'op t.w pure\nop t.pair\ndef held($op) = [attribute($op, "v")]'
    assert fired(rewrite(text, f"{head}\nrule r: {source} => []")).count("r") == firings


@pytest.mark.parametrize("result", ["const($v)", "stablehlo.constant() {value = $v}", "stablehlo.constant() {$all...}"])
def test_an_elided_constant_passes_through_a_rule(result):
    text = """%a = arith.constant dense_resource<__elided__> : tensor<4xf32>
    %b = "t.id"(%a) : (tensor<4xf32>) -> tensor<4xf32>
    "t.use"(%b) : (tensor<4xf32>) -> ()"""
    source = "t.id($c @ arith.constant() {value = $v}) where $c is arith.constant() {$all...}"
    module = rewrite(text, f"op t.id\nrule r: {source} => {result}").module
    *_, use = module.walk()
    assert use.operands[0].attrs.all["value"] is list(engine.parse_module(text).walk())[1].attrs.all["value"]
