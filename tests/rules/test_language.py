"""Each feature of the language, firing and holding back."""

import re

import pytest

from rewrite_engine import engine
from tests.support import fired, rewrite


def function(body, arguments="%x: i32, %y: i32", result="i32"):
    return f"func.func @f({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def output(text, rules):
    return str(rewrite(text, rules).module)


ADD = function("%r = arith.addi %x, %y : i32")


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - -4", 11),
        ("-7 / 2", -4),
        ("7 % 4", 3),
        ("if 1 < 2 and not 2 in [1, 3] then 5 else 6", 5),
        ("sum([$i * $j for $i in range(4) if $i != 2 for $j in [1, 10]])", 44),
        ("let [$a, $rest..., $z] = [1, 2, 3, 4] => $a + len($rest) * $z", 9),
        ("{a = 1, {b = 2}...}.b", 2),
        ("if [1, 2] is [$a, 3] | [1, $a] then $a else 0", 2),
        ("sum([$a for [$a, 1] in [[5, 1], [6, 2], 7]])", 5),
        ("factorial(5)", 120),
        ("signed(255, i8) + unsigned(-1, i4)", 14),
        ("rank(tensor<2x?xf32>) + bit_width($x)", 34),
        ("0xFFFFFFFF", -1),
    ],
)
def test_expression(expression, value):
    rules = f"""def factorial($n) = if $n == 0 then 1 else $n * factorial($n - 1)
        rule compute: arith.addi($x, _) => const({expression})"""
    assert f"%r = arith.constant {value} : i32" in output(ADD, rules)


def test_benefit_then_file_order_decides():
    text = function("%n = arith.muli %x, %x : i32\n%r = arith.addi %n, %y : i32")
    small, twin = "rule small: arith.addi($a, _) => $a\n", "rule twin: arith.addi(_, $b) => $b\n"
    large = "rule large: arith.addi(arith.muli($a, _), _) => $a\n"
    assert fired(rewrite(text, small + twin)) == ["small"]
    assert fired(rewrite(text, small + large)) == ["large"]
    assert fired(rewrite(text, large + twin.replace(":", " benefit 3:"))) == ["twin"]


@pytest.mark.parametrize(
    ("written", "type", "literal", "matches"),
    [
        ("0.1", "f32", "0.1", True),
        ("0.1", "bf16", "0.1", True),
        ("0.10000001", "f32", "0.1", False),
        ("0.0", "f32", "0", True),
        ("-0.0", "f32", "0.0", False),
        ("-0.0", "f64", "-0.0", True),
        ("0xFF800000", "f32", "-inf", True),
        ("dense<2.0>", "tensor<3xf16>", "2", True),
        ("dense<[2.0, 3.0]>", "tensor<2xf16>", "2", False),
    ],
)
@pytest.mark.parametrize("form", ["const({}))", "const($c)) where $c == {}"])
def test_float_literals_compare_after_rounding(written, type, literal, matches, form):
    text = function(f"%c = arith.constant {written} : {type}\n%r = arith.addf %x, %c : {type}", f"%x: {type}", type)
    assert bool(fired(rewrite(text, f"rule r: arith.addf($x, {form.format(literal)} => $x"))) == matches


def test_a_replacement_of_another_type_does_not_fire():
    text = function("%r = arith.extsi %x : i8 to i32", "%x: i8")
    assert fired(rewrite(text, "rule a: arith.extsi($x) => $x rule b: arith.extsi($x) => arith.extui($x) : i64")) == []


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("arith.subi($y, $x)", "arith.subi %y, %x {a.b = 1 : i8, note} : i32"),
        ("arith.subi($y, $x) {overflowFlags = $flags}", "arith.subi %y, %x overflow<nsw> {a.b = 1 : i8, note} : i32"),
        ("arith.subi($y, $x) {a.b = none}", "arith.subi %y, %x {note} : i32"),
        ("arith.muli($y, $x)", "arith.muli %y, %x {a.b = 1 : i8} : i32"),
        ("let $new = arith.muli($y, $x) => $new", "arith.muli %y, %x {a.b = 1 : i8} : i32"),
        ("arith.muli($y, $x) {c.d = $tag}", "arith.muli %y, %x {a.b = 1 : i8, c.d = 1 : i8} : i32"),
    ],
)
def test_what_carries_over(result, expected):
    text = function("%n = arith.xori %x, %x : i32\n%r = arith.subi %n, %y overflow<nsw> {a.b = 1 : i8, note} : i32")
    rules = f"rule r: arith.subi(arith.xori($x, _), $y) {{overflowFlags = $flags, a.b = $tag}} => {result}"
    assert f"%r = {expected}" in output(text, rules)


def test_a_named_pattern_takes_patterns_and_may_compute():
    text = function("%c = arith.constant 4 : i32\n%n = arith.subi %x, %c : i32\n%r = arith.muli %n, %y : i32")
    rules = """
        pattern offset($v, $by) = arith.addi($v, const($by)) | less($v, $by)
        pattern less($v, $by) = arith.subi($v, const($c)) where $c > 0 let $by = -$c
        rule wrong: arith.muli(offset(_, 4), _) => const(0)
        rule right: arith.muli(offset($x, $k), _) => const($k)"""
    assert "%r = arith.constant -4 : i32" in output(text, rules)


def test_many_commutative_ops_backtrack_without_blowing_up():
    depth = 24
    body = "\n".join(f"%v{i + 1} = arith.addi %y, %v{i} : i32" for i in range(depth))
    text = function(f"%v0 = arith.muli %x, %x : i32\n{body}\n%r = arith.subi %v{depth}, %y : i32")
    source = "arith.addi(" * depth + "arith.muli($x, $x)" + ", $y)" * depth
    assert "return %x" in output(text, f"rule deep: arith.subi({source}, $y) => $x")


def test_regions_are_matched_built_and_inlined():
    text = function(
        """%r = scf.if %c -> i32 {
             %a = arith.muli %x, %x : i32
             scf.yield %a : i32
           } else { scf.yield %x : i32 }""",
        "%c: i1, %x: i32",
    )
    matched = "rule r: scf.if(_) with _ with region() { scf.yield($v) } => $v"
    assert "return %x" in output(text, matched)
    flattened = "rule r: scf.if($c) with $a with $b => arith.select($c, inline($a, [])..., inline($b, [])...)"
    assert re.search(r"(%\w+) = arith.muli %x, %x : i32\s+%r = arith.select %c, \1, %x", output(text, flattened))
    built = """rule r: arith.addi($x, $y) => scf.execute_region() with region() { scf.yield(arith.subi($x, $y)) }"""
    assert re.search(r"%r = scf.execute_region -> i32 {\s+(%\w+) = arith.subi.*\s+scf.yield \1", output(ADD, built))
    inner = engine.parse_rules("rule r: scf.if(_) with region() { scf.yield($v) } with _ => $v")
    assert "uses %a, which is not available" in str(engine.why_not(engine.parse_module(text), inner, "r"))


def test_stages_run_in_order():
    rules = """
        stage there { rule to_mul: arith.addi($x, $y) => arith.muli($x, $y) }
        stage back { rule to_add: arith.muli($x, $y) => arith.addi($x, $y) }
        rule last: arith.addi($x, _) => $x"""
    assert fired(rewrite(ADD, rules)) == ["to_mul", "to_add", "last"]
    assert fired(rewrite(ADD, rules, max_firings=2)) == ["to_mul", "to_add"]
    assert fired(rewrite(ADD, rules, disable=["to_mul"])) == ["last"]


def test_a_file_sees_its_own_defs_before_imported_ones(tmp_path):
    (tmp_path / "lib.rwr").write_text("def n() = 1\ndef m() = 10 * n()")
    (tmp_path / "main.rwr").write_text('import "lib.rwr"\ndef n() = 2\nrule r: arith.addi(_, _) => const(m() + n())')
    assert "constant 12 " in str(engine.apply(engine.parse_module(ADD), tmp_path / "main.rwr").module)


def test_helpers_exist_only_where_registered():
    text = "rule r: arith.addi(_, _) => const(sum(twice(4)))"
    with pytest.raises(engine.RuleError, match="unknown function 'twice'"):
        engine.parse_rules(text)
    ruleset = engine.parse_rules(text, helpers={"twice": lambda n: [n, n]})
    assert "constant 8 " in str(engine.apply(engine.parse_module(ADD), ruleset).module)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace(" ", "\t"),
        lambda text: "// café\n" + re.sub(r"(\$?[\w.]+|=>|[^\s\w])", "\\1 // é\n", text),
    ],
)
def test_a_file_as_people_save_it(save, tmp_path):
    text = "op a.b pure\nrule r benefit 2: arith.addi($x, $y) : $t {}\nwhere rank($t) not in [1] => a.b($y) {n = 1}"
    text = text.replace(" {}", "")
    (tmp_path / "r.rwr").write_bytes(save(text).encode())
    assert str(engine.apply(engine.parse_module(ADD), tmp_path / "r.rwr").module) == output(ADD, text)
