import os
import pickle
import random

import pytest

from rewrite_engine import engine
from tests.drivers.random_programs import random_module, random_rules
from tests.support import fired, rwr, shared

OPS = """
op t.a pure
op t.b pure
op t.c pure
op t.add pure commutative
op t.load reads
op t.store
"""


def function(*lines):
    """A function whose first op is on line 2, and which keeps %r alive."""
    return "\n".join(["func.func @f(%x: i32, %y: i32) {", *lines, '"t.keep"(%r) : (i32) -> ()', "return", "}"])


def op(result, name, *operands, attributes="", type="i32"):
    return f'{result} = "{name}"({", ".join(operands)}) {attributes} : ({", ".join(["i32"] * len(operands))}) -> {type}'


def ask(rules, *lines, **options):
    return engine.why_not(engine.parse_module(function(*lines)), engine.parse_rules(OPS + rules), "r", **options)


A, B_OF_A = op("%0", "t.a", "%x"), op("%r", "t.b", "%0")
SEVEN, ROOT = "%0 = arith.constant 7 : i32", op("%r", "t.a", "%x")
BOX = '%r = "t.a"(%x) ({{ ^bb0(%i: i32): %j = "{}"(%i) : (i32) -> i32 "t.end"(%j) : (i32) -> () }}) : (i32) -> i32'
# The rule, the ops, and then the kind, the check, the line in the IR, and what was found and wanted.
CHECKS = [
    ("t.b(t.c($v)) => $v", [A, B_OF_A], "op", "t.c($v)", 2, "t.a", "t.c"),
    ("t.a(t.c($v)) => $v", [ROOT], "op", "t.c($v)", 1, "the block argument %x", "t.c"),
    ("t.b(t.c($v) | t.b($v)) => $v", [A, B_OF_A], "op", "t.c($v)", 2, "t.a", "t.c or t.b"),
    (
        "t.b(t.a($v)#1) => $v",
        ['%0:2 = "t.a"(%x) : (i32) -> (i32, i32)', op("%r", "t.b", "%0#0")],
        *("op", "t.a($v)", 2, "result #0 of t.a", "result #1 of t.a"),
    ),
    ("t.b(t.c($v) | $v) {k} => $v", [A, B_OF_A], "attribute", "k", 3, "no 'k'", "k"),
    ("t.a($v, _) => $v", [ROOT], "operands", "t.a($v, _)", 2, "1 operand", "2"),
    ("t.a($v, $v) => $v", [op("%r", "t.a", "%x", "%y")], "same", "$v", 1, "%y", "%x, which $v already is"),
    ("t.add($v, const(8)) => $v", [SEVEN, op("%r", "t.add", "%0", "%x")], "constant", "8", 2, "7", "8"),
    (
        "t.add($v, const(8)) => $v",
        [A, op("%r", "t.add", "%0", "%x")],
        *("constant", "const(8)", 2, "t.a", "a scalar or splat constant"),
    ),
    (
        "t.a($v, const(0.7978845)) => $v",
        ["%0 = arith.constant 0.7978846 : f32", '%r = "t.a"(%x, %0) : (i32, f32) -> i32'],
        *("constant", "0.7978845", 2, "0.797884583", "0.7978845"),
    ),
    ("t.a($v) {k = 1} => $v", [op("%r", "t.a", "%x", attributes="{k = 2}")], "attribute", "1", 2, "2", "1"),
    ("t.a($v) {k = 1} => $v", [ROOT], "attribute", "k = 1", 2, "no 'k'", "k = 1"),
    ("t.a($v) {k = none} => $v", [op("%r", "t.a", "%x", attributes="{k = 2}")], "attribute", "none", 2, "2", "none"),
    ("t.a($v) {k = [_]} => $v", [op("%r", "t.a", "%x", attributes="{k = []}")], "attribute", "[_]", 2, "[]", "[_]"),
    (
        "t.a($v) {k = {f = 3}} => $v",
        [op("%r", "t.a", "%x", attributes="{k = {f = 4}}")],
        *("attribute", "3", 2, "4", "3"),
    ),
    ("t.a($v : f32) => $v", [ROOT], "type", "f32", 1, "i32", "f32"),
    (
        "t.a($v) with region($i) { _(t.b($i)) } => $v",
        [BOX.format("t.load")],
        *("region", "region($i) { _(t.b($i)) }", 2, "several blocks, none, or ops with effects", "one pure block"),
    ),
    ("t.a($v) with region($i) { _(t.b($i)) } => $v", [BOX.format("t.c")], "op", "t.b($i)", 2, "t.c", "t.b"),
    (
        "t.b(const($c)) where $c > 0 and $c % 2 == 0 => const(0)",
        [SEVEN, B_OF_A],
        *("condition", "$c % 2 == 0", 3, "$c % 2 is 1", "$c % 2 == 0"),
    ),
    (
        "t.b($p @ t.a($v)) where has_one_use($p) => $v",
        [A, B_OF_A, '"t.store"(%0) : (i32) -> ()'],
        *("condition", "has_one_use($p)", 3, "$p is %0 : i32, with 2 uses", "has_one_use($p)"),
    ),
    (
        "t.b(const($c)) where fits($c + 1) => const(0)  def fits($n) = $n > 0 and small($n)  def small($m) = $m < 8",
        [SEVEN, B_OF_A],
        *("condition", "$m < 8", 3, "$m is 8", "$m < 8"),
    ),
    ("t.b($v) where $v is t.c(_) => $v", [A, B_OF_A], "op", "t.c(_)", 2, "t.a", "t.c"),
    ("t.b(const($c)) let 8 = $c + 2 => const(0)", [SEVEN, B_OF_A], "value", "8", 3, "9", "8"),
    (
        "t.b(const($c)) let $n = 1 / ($c - 7) => const($n)",
        [SEVEN, B_OF_A],
        *("condition", "let $n = 1 / ($c - 7)", 3, "1 is divided by zero", ""),
    ),
    (
        "t.b(t.load($v)) => t.load($v)",
        [op("%0", "t.load", "%x"), '"t.store"(%x) : (i32) -> ()', B_OF_A],
        *("effect", "t.load($v)", 3, "t.store, which may write, between t.load and the root"),
        "nothing that writes in between",
    ),
    (
        "t.b($v) => $v",
        [op("%0", "t.a", "%x", type="i64"), '%r = "t.b"(%0) : (i64) -> i32'],
        *("result_type", "$v", 3, "i64", "i32"),
    ),
    ("t.a($v) => t.a($v)", [ROOT], "result", "t.a($v)", 2, "the replacement equals the match", ""),
    ("t.a(_) => []", [ROOT], "result", "[]", 2, "the op cannot be erased while %r is used", ""),
]


@pytest.mark.parametrize(("rule", "lines", "kind", "check", "line", "found", "wanted"), CHECKS)
def test_each_kind_of_check(rule, lines, kind, check, line, found, wanted):
    answer = ask(f"rule r: {rule}", *lines, op="%r")
    (finding,) = answer
    assert (finding.kind, finding.check.text, finding.at.line) == (kind, check, line)
    assert (finding.found, finding.wanted) == (found, wanted)
    assert not answer.fires
    assert found in str(answer)


@pytest.mark.parametrize(
    ("rules", "lines", "kind", "other", "words"),
    [
        ("rule r: t.a($v) => $v  rule w benefit 9: t.a($v) => t.c($v)", [ROOT], "benefit", "w", "higher benefit"),
        ("rule w: t.a($v) => t.c($v)  rule r: t.a($v) => $v", [ROOT], "benefit", "w", "comes first"),
        ("stage s { rule w: t.a($v) => t.c($v) }  rule r: t.a($v) => $v", [ROOT], "replaced", "w", "replaces it"),
        ("rule r: t.b($v) => $v", [op("%0", "t.b", "%x"), ROOT], "replaced", "erase_unused", "nothing uses it"),
        ("stage s { rule w: t.b(_) => const(0) }  rule r: t.a($v) => $v", [A, B_OF_A], "replaced", "w", "unused"),
        ("rule r: t.b(t.a($v)) => $v  rule w: t.a($v) => t.c($v)", [A, B_OF_A], "changed", "w", "found t.c"),
        ("rule r: t.b(t.b($v)) => $v  rule w: t.a($v) => t.c($v)", [A, B_OF_A], "op", "", "step 1, 'w', had made"),
        ("rule r: t.c($v) => $v", [ROOT], "absent", "", "there is no t.c"),
        ('rule r: t.a(_) => error("no way")', [ROOT], "error", "", "no way"),
        ('stage s { rule w: t.a(_) => error("no") }  rule r: t.a($v) => $v', [ROOT], "unreached", "", "run fails"),
        ("conversion c partial { legal t  rule r: t.a($v) => $v }", [ROOT], "legal", "", "legal t"),
        (
            "conversion c partial { illegal t.a, t.b  rule r: t.a($v) => t.b($v)  rule w: t.a($v) => t.c($v) }",
            [ROOT],
            *("result", "", "it leads to t.b, which is not legal"),
        ),
        (
            "conversion c partial { illegal t.a  rule w: t.a($v) => t.c($v)  rule r: t.a($v) => t.b($v) }",
            [ROOT],
            *("benefit", "w", "comes first"),
        ),
        ("rule w: t.a($v) => t.c($v)  rule r: t.c($v) => $v", [ROOT], "fires", "", "as step 2"),
        ("rule r for $o in [t.b, t.a]: $o($v) => $v", [ROOT], "fires", "", "as step 1"),
    ],
)
def test_causes_outside_the_rule(rules, lines, kind, other, words):
    answer = ask(rules, *lines)
    assert (answer[0].kind, answer[0].other) == (kind, other)
    assert words in str(answer)


def test_an_earlier_set_and_a_disabled_rule():
    first, second = (engine.parse_rules(OPS + r) for r in ("rule w: t.a($v) => t.c($v)", "rule r: t.a($v) => $v"))
    module = engine.parse_module(function(ROOT))
    assert engine.why_not(module, [first, second], "r")[0].kind == "replaced"
    assert engine.why_not(module, [second, first], "r").fires
    assert engine.why_not(module, second.without(["r"]), "r")[0].kind == "disabled"


def test_the_nearest_miss_comes_first():
    lines = [op("%1", "t.b", "%x"), op("%2", "t.b", "%1"), op("%0", "t.a", "%2"), B_OF_A]
    answer = ask("rule r: t.b(t.a($v) {k}) => $v", *lines, limit=1)
    assert [finding.location.line for finding in answer] == [5, 2, 3]
    assert "it misses for other reasons at 2 more ops, on lines 2, 3" in str(answer)
    assert [finding.location.line for finding in ask("rule r: t.b(t.c($v)) => $v", *lines, line=4)] == [4]
    assert str(pickle.loads(pickle.dumps(answer))) == str(answer)


def test_questions_that_have_no_answer():
    with pytest.raises(engine.Error, match="no op starts on line 40"):
        ask("rule r: t.a($v) => $v", ROOT, line=40)
    with pytest.raises(engine.Error, match="there is no op %q"):
        ask("rule r: t.a($v) => $v", ROOT, op="%q")
    with pytest.raises(engine.RuleError, match="no rule is named 'r'"):
        ask("rule other: t.a($v) => $v", ROOT)


def test_the_module_is_left_as_it_was():
    rules = engine.parse_rules(OPS + "rule r: t.a($v) => t.b(t.c($v) : i32)")
    module, twin = engine.parse_module(function(ROOT)), engine.parse_module(function(ROOT))
    registry = module.registry
    assert engine.why_not(module, rules, "r", list(module.walk())[2]).fires
    assert module.journal is None
    assert module.registry is registry
    assert str(engine.apply(module, rules).module) == str(engine.apply(twin, rules).module)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RWR_SEEDS", "16"))))
def test_it_agrees_with_the_compiled_matcher(seed):
    rng = random.Random(seed)
    text, module = random_rules(rng), random_module(rng)
    if seed % 2:
        start = text.index("rule ")
        text = f"{text[:start]}conversion c partial {{ legal t.wrap\n{text[start:]} }}"
    ruleset = engine.parse_rules(text)
    result = engine.apply(engine.parse_module(module), ruleset)
    for rule in ruleset:
        answer = engine.why_not(engine.parse_module(module), ruleset, rule.name)
        assert answer.fires == (rule.name in fired(result))
        fires = {finding.location.line for finding in answer if finding.fires}
        assert fires == {firing.location.line for firing in result.trace.filter(rule.name)}
        # These kinds would mean that the reference matcher accepts what the compiled one rejects.
        assert not {"error", "unreached"} & {finding.kind for finding in answer}
        assert seed % 2 or not engine.why_not(result.module, ruleset, rule.name).fires


def test_it_agrees_on_rules_that_read_what_earlier_firings_defined():
    module, rules = engine.load_module(shared("corpus/jax/transformer.mlir")), engine.load_rules("stablehlo_fuse")
    answers = {name: engine.why_not(module, rules, name) for name in ("fuse_tanh_gelu", "fuse_attention")}
    counts = engine.apply(module, rules).trace.counts()
    for name, answer in answers.items():
        assert sum(finding.fires for finding in answer) == counts[name] > 0
        assert "error" not in {finding.kind for finding in answer}


def test_the_command_shows_both_sources(tmp_path):
    (tmp_path / "r.rwr").write_text("op t.a pure\nop t.b pure\nop t.c pure\nrule r: t.b(t.c($v)) => $v\n")
    (tmp_path / "m.mlir").write_text(function(A, B_OF_A))
    done = rwr("why-not", "r", "-r", "r.rwr", "m.mlir", "--line", 3, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        "m.mlir:3:1: remark: 'r' does not fire at this t.b: wanted t.c, found t.a",
        B_OF_A,
        "^",
        "r.rwr:4:13: note: this is the check that fails",
        "rule r: t.b(t.c($v)) => $v",
        "            ^~~~~~~",
        "m.mlir:2:1: note: this is what it found",
        A,
        "^",
    ]
