"""The memos of the reader and the printer give exactly what the general code gives, errors included."""

import os
import random
import re
from pathlib import Path

import pytest

from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.dialects import REGISTRY
from rewrite_engine.text.module import Module
from rewrite_engine.text.op_parser import OpParser
from rewrite_engine.text.printer import Printer
from rewrite_engine.text.top_level import read_contents
from tests.text.texts import mutated, read

SEEDS = int(os.environ.get("RWR_SEEDS", "20"))
SAMPLES = sorted((Path(__file__).parents[1] / "dialects" / "core_samples").glob("*.mlir"))
GENERIC = (
    "{r}_t = linalg.generic {{indexing_maps = [#map, #map], iterator_types = []}} ins(%t : tensor<i32>)"
    " outs(%t : tensor<i32>) {{\n^bb0({r}_in: i32{loc}, %out: i32):\n"
    "%s = arith.addi {r}_in, {x} : i32\nlinalg.yield %s : i32\n}} -> tensor<i32>{loc}\n"
    "{r} = tensor.extract {r}_t[] : tensor<i32>"
)
WHILE = (
    "{r}_w:2 = stablehlo.while({r}_a = %t, {r}_b = %t) : tensor<i32>, tensor<i32>\ncond {{\n"
    "%c = stablehlo.compare LT, {r}_a, {r}_b : (tensor<i32>, tensor<i32>) -> tensor<i1>\n"
    "stablehlo.return %c : tensor<i1>\n}} do {{\n{body}stablehlo.return {r}_b, {r}_a : tensor<i32>, tensor<i32>\n"
    "}}{loc}\n{r} = tensor.extract {r}_w#1[] : tensor<i32>"
)
REDUCE = (
    "{r}_s = stablehlo.reduce(%t init: %t) applies stablehlo.add across dimensions = []"
    " : (tensor<i32>, tensor<i32>) -> tensor<i32>{loc}\n"
    "{r}_t = stablehlo.reduce(%t init: {r}_s) across dimensions = [] : (tensor<i32>, tensor<i32>) -> tensor<i32>\n"
    " reducer({r}_a: tensor<i32>{loc}, {r}_b: tensor<i32>) {{\n%s = stablehlo.add {r}_a, {r}_b : tensor<i32>\n"
    "stablehlo.return %s : tensor<i32>\n}}\n{r} = tensor.extract {r}_t[] : tensor<i32>"
)
# Each defines {r} from {x} and {y}. Those with a {body} hold more of the same.
STEPS = [
    "{r} = arith.addi {x}, {y} : i32{loc}",
    "{r} = arith.muli {x}, {y} {{a.id = {n}, a.other = {m}}} : i32{loc}",
    "{r} = arith.constant {n} : i32{loc}",
    "{r}_f = arith.constant {n}.5 : f16\n{r} = arith.fptosi {r}_f : f16 to i32",
    "{r}_d = arith.constant dense<{n}> : tensor<2xi16>\n{r} = arith.constant {m} : i32",
    "{r}_i = stablehlo.iota dim = {bit} : tensor<2x2xi32>\n{r} = arith.select %p, {x}, {y} : i32",
    '{r}_c = "arith.cmpi"({x}, {y}) <{{predicate = {bit} : i64}}> : (i32, i32) -> i1\n{r} = math.absi {x} : i32',
    "{r} = func.call @id{bit}({x}) : (i32) -> i32{loc}",
    '{r} = "toy.a"({x}) {{s = "n{n}", t = [@id{bit}]}} : (i32) -> i32',
    "{r} = scf.execute_region -> i32 {{\n{body}scf.yield {x} : i32{loc}\n}}{loc}",
    "{r} = scf.if %p -> (i32) {{\n{body}scf.yield {x} : i32\n}}{gap}else {{\nscf.yield {y} : i32\n}}{loc}",
    "scf.if %p {{\n{body}}}\n{r} = math.absi {x} : i32",
    "scf.if %p {{\n}}{gap}else {{\n{body}}}{gap}{{a}}\n{r} = math.absi {x} : i32",
    "scf.for {r}_i = {x} to {y} step {x} : i32 {{\n{body}}}{loc}\n{r} = math.absi {x} : i32",
    "{r} = scf.for {r}_i = {x} to {y} step {x} iter_args({r}_a = {y}) -> (i32) : i32 {{\nscf.yield {r}_a : i32\n}}",
    '{r} = "toy.b"({x}) ({{\n^bb0({r}_a: i32):\n{body}}}, {{\n}}) {{k = {bit}}} : (i32) -> i32',
    GENERIC,
    WHILE,
    REDUCE,
    "{r}_m:2 = arith.mulsi_extended {x}, {y} : i32{loc}\n{r} = arith.addi {r}_m#1, {r}_m#0 : i32",
    '{r} = "toy.c"({x}) {{s = "a^b%c", u}}{gap}: (i32) -> i32{loc}{comment}\n{comment}',
]
BRANCHES = [
    "cf.br ^b{k}({x} : i32)\n^b{k}({r}: i32{loc}):{comment}",
    "llvm.switch {x} : i32, ^b{k}({x} : i32) [\n{bit}: ^b{k}({y} : i32)\n]\n^b{k}({r}: i32):",
    "cf.cond_br %p, ^c{k}, ^b{k}({x} : i32)\n^c{k}:{comment}\ncf.br ^b{k}({y} : i32)\n^b{k}({r}: i32):",
]


def program(rng):
    """Many functions made of a few kinds of step, so that most lines have been seen before."""
    steps, numbers = rng.sample(STEPS, 3), iter(range(10**6))
    locations = rng.choice([[""], [" loc(#p)", " loc(#q)"], [' loc("a.py":1:2)', ' loc("b/c.py":30:4)', ' loc("n")']])

    def body(values, depth):
        made, values = [], list(values)
        for _ in range(rng.randrange(5 - 2 * depth)):
            k = next(numbers)
            step = rng.choice(steps if depth or rng.random() < 0.8 else BRANCHES)
            parts = {"x": rng.choice(values), "y": rng.choice(values), "n": rng.randrange(-9, 300), "k": k}
            parts |= {"m": rng.choice([parts["n"], 7]), "bit": rng.randrange(2), "loc": rng.choice(locations)}
            parts |= {"gap": rng.choice("   \n"), "comment": rng.choice(["", f"  // pred: ^b{k} %a"])}
            made.append(step.format(r=f"%v{k}", body=body(values, depth + 1) if "{body" in step else "", **parts))
            values.append(f"%v{k}")
        return "".join(f"{line}\n" for line in made)

    def function(i):
        a = f"%a{'a' * rng.randrange(3)}"
        head = f"func.func @f{i}({a}: i32{rng.choice(locations)}, %p: i1, %t: tensor<i32>) -> i32"
        return f"{head} {{\n{body([a], 0)}return {a} : i32\n}}{rng.choice(locations)}\n"

    start = "#map = affine_map<() -> ()>\nfunc.func private @id0(i32) -> i32\nfunc.func private @id1(i32) -> i32\n"
    return start + "".join(map(function, range(7))) + '#p = loc("p")\n#q = loc("q")\n'


def outcome(text, memos):
    module = Module(Source(text, "in.mlir"), REGISTRY)
    try:
        read_contents(module, memos)
    except Error as error:
        return str(error)
    values = [value for op in module.walk() for value in op.results]
    values += [a for op in module.walk() for region in op.regions for block in region.blocks for a in block.arguments]
    uses = [(value.uses, sorted(user.pos for user in value.users())) for value in values]
    styles = (True, True), (False, True), (False, False)
    return [Printer(REGISTRY, *style, memos).module_text(module) for style in styles], uses


def assert_memos_change_nothing(texts):
    """Returns how many of the texts are errors."""
    remembered = [outcome(text, memos=True) for text in texts]
    for text, found in zip(texts, remembered, strict=True):
        assert found == outcome(text, memos=False), text
    return sum(isinstance(item, str) for item in remembered)


@pytest.mark.parametrize("seed", [1 << 16, 300])
def test_valid_programs(seed):
    rng = random.Random(seed)
    texts = [program(rng) for _ in range(SEEDS)]
    texts += [read(text).to_text(generic=True, locations=True) for text in texts[:8]]
    texts += [text.replace("\n", "\r\n") for text in texts[:4]]
    assert assert_memos_change_nothing(texts) == 0


def test_mutated_programs():
    rng = random.Random(1)
    texts = []
    for text in [program(rng) for _ in range(SEEDS)]:
        half = text.index("func.func @f4")
        texts += [text[:half] + mutated(text[half:], rng) for _ in range(8)]
    assert len(texts) / 2 < assert_memos_change_nothing(texts) < len(texts)


@pytest.mark.parametrize(
    ("line", "odd"),
    [
        ("%v{i} = arith.constant {} : i8", ["256", "-129", "1.5", "0x7F", "1e3", "--1", "007"]),
        ("%v{i} = arith.constant dense<{}> : tensor<2xi8>", ["256", "1.5", "-1", "1-"]),
        ("%v{i} = stablehlo.iota dim = {} : tensor<1x2x3x4xi8>", ["4", "-1", "1.0"]),
        ('%v{i} = "toy.a"() {{a = {}}} : () -> i8', ["1.5", "9223372036854775808", "1x"]),
        ("func.func private @f{}()", ["0", "-", "+1", "$."]),
        ("func.func @f{}() {{\nreturn\n}}", ["0", "-", "$."]),
        ("%{} = arith.constant 1 : i8", ["0", "1a", "-"]),
    ],
)
def test_odd_literals_after_ordinary_ones(line, odd):
    texts = ["".join(f"\n{line.format(x, i=i)}" for i, x in enumerate([0, 1, 2, 3, last])) for last in odd]
    assert assert_memos_change_nothing([f"module {{{text}\n}}\n" for text in texts]) > 0


def test_every_core_op_four_times():
    texts = []
    for path in SAMPLES:
        text = str(read(path.read_text(encoding="utf-8")))
        aliases, _, module = text.partition("module ")
        texts.append(aliases + f"module {module}" * 4)
    assert assert_memos_change_nothing(texts) == 0 < len(texts)


LOOP = """\
%r{0} = "toy.loop"(%a, %b) ({{
^bb0(%x: i32{1}, %y: i32):
  %s{0} = arith.subi %x, %b : i32{1}
  %t = arith.muli %s{0}, %y : i32
  "toy.yield"(%t) : (i32) -> ()
}}) : (i32, i32) -> i32{1}
"""


@pytest.mark.parametrize("loc", ["", " loc(#p)", ' loc("n")'])
def test_a_region_with_each_name_changed(loc):
    start = "func.func @f(%a: i32, %b: i32, %c: i32, %f: f32) {\n" + "".join(LOOP.format(i, loc) for i in range(6))
    last, end = LOOP.format(9, loc), 'return\n}\n#p = loc("p")\n'
    texts = [start + last + end, f"{start}{last}loc(#p)\n{end}", f'{start}"toy.use"(%t) : (i32) -> ()\n{last}{end}']
    for found in re.finditer(r"%\w+", last):
        for name in "%a", "%c", "%f", "%x", "%y", "%t", "%r9", "%r0", "%longer":
            texts.append(start + last[: found.start()] + name + last[found.end() :] + end)
    texts += [start + last.replace(old, new) + end for old in ("%b", "%x", "%t") for new in ("%c", "%f", "%longer")]
    assert 0 < assert_memos_change_nothing(texts) < len(texts) - 10


@pytest.mark.parametrize("step", STEPS + BRANCHES)
def test_the_parser_reads_only_the_first_few(step):
    def function(k):
        parts = {"x": "%a", "y": "%a", "n": k, "m": 7, "bit": 0, "loc": "", "gap": " ", "comment": "", "body": ""}
        line = step.format(r=f"%v{k}", k=k, **parts)
        return f"func.func @f{k}(%a: i32, %p: i1, %t: tensor<i32>) -> i32 {{\n{line}\nreturn %a : i32\n}}\n"

    text = "#map = affine_map<() -> ()>\nfunc.func private @id0(i32) -> i32\n" + "".join(map(function, range(100)))
    parser = OpParser(Module(Source(text), REGISTRY))
    parser.define_aliases()
    parser.ops()
    # A string with a % in it hides what the line's words are.
    assert parser.done and parser.count < 20 + 100 * ("a^b%c" in step)


def untidy_program(rng):
    """Lines that repeat, some of which go on to the next line, hide names in strings, or are wrong."""
    lines, values = [], ["%a"]
    for i in range(25):
        name = rng.choice(values) if rng.random() < 0.005 else f"%v{i}"
        x, y = (rng.choice(values) if rng.random() < 0.99 else rng.choice(["%f", f"%v{i + 1}"]) for _ in range(2))
        line, value = rng.choice(
            [
                (f"{name} = arith.addi {x}, {y} : i32", name),
                (f"{name} = arith.constant 1 : i32", name),
                (f"{name}:2 = arith.mulsi_extended {x}, {y} : i32", rng.choice([name, f"{name}#0", f"{name}#1"])),
                (f'{name} = "toy.a"({x}) {{s = "{rng.choice(["%a", "%b", "loc(#p)"])}"}} : (i32) -> i32', name),
                (f'"toy.b"({x}, {y}, %f) : (i32, i32, f32) -> ()', "%a"),
                (f"{name} = math.absi {x} : i32", name),
            ]
        )
        tail = [""] * 6 + [
            " loc(#p)",
            " loc(#q)",
            "\n  loc(#p)",
            ' loc("x")',
            f' loc("%a.py":{i}:2)',
            " // %a",
            "\n\n// note\nloc(unknown)",
        ]
        lines.append(line + rng.choice(tail))
        values.append(value)
    body = "\n".join(lines)
    end = "func.func @g{}(%a: i32) -> i32 {{\n  func.return\n  %a : i32\n}}\n"
    start = "func.func @h() {\n  func.return\n}\n"
    return f'{start}func.func @f(%a: i32, %f: f32) {{\n{body}\nreturn\n}}\n{end.format(1)}#p = loc("p")\n#q = loc("q")'


def test_untidy_lines():
    rng = random.Random(0)
    texts = [untidy_program(rng) for _ in range(7 * SEEDS)]
    assert len(texts) / 15 < assert_memos_change_nothing(texts) < len(texts) / 1.5
