"""Bad text gets a located error, and nothing else."""

import random
from pathlib import Path

import pytest

from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.dialects import REGISTRY
from rewrite_engine.ir.verifier import verify_module
from rewrite_engine.text.reader import read_module, split_source
from rewrite_engine.text.scanner import MAX_NESTING
from tests.oracles import generic_each
from tests.support import CASES, shared
from tests.text.texts import mutated, read

ADD = "%0 = arith.addi %a, %a : i32"
# A function's body, which starts on line 2; the line at fault; and the message.
FAULTS = [
    ("%0 = arith.addi %a, %b : i32\nreturn", 2, "undefined value '%b'"),
    (f"{ADD}\n{ADD}\nreturn", 3, "redefinition of '%0'"),
    (f"{ADD}\n%1 = arith.addi %a, %c : i32\nreturn", 3, "'%c' has type i1, but is used here as i32"),
    (f"%1 = arith.addi %0, %a : i32\n{ADD}\nreturn", 2, "the definition of '%0' does not dominate this use"),
    ("%0 = arith.addi %0, %a : i32\nreturn", 2, "does not dominate"),
    (f"cf.cond_br %c, ^x, ^y\n^x:\n{ADD}\ncf.br ^y\n^y:\n%1 = arith.muli %0, %0 : i32\nreturn", 7, "does not dominate"),
    (f'"toy.a"() ({{\n{ADD}\n}}) : () -> ()\n%1 = arith.muli %0, %0 : i32\nreturn', 5, "undefined value '%0'"),
    (f'%1 = arith.muli %0, %0 : i32\n"toy.a"() ({{\n{ADD}\n}}) : () -> ()\nreturn', 2, "does not dominate"),
    (f"builtin.module {{\n{ADD}\n}}\nreturn", 3, "isolated from above"),
    (ADD, 1, "ends with 'arith.addi', which is not a terminator"),
    (f"return\n{ADD}\nreturn", 2, "must be the last op of its block"),
    ("return %a : i32", 2, "has operands (i32), but its function returns ()"),
    ("cf.br ^x", 2, "undefined block '^x'"),
    ("cf.br ^x\n^x:\nreturn\n^x:\nreturn", 5, "redefinition of block '^x'"),
    ("cf.br ^x(%a : i32)\n^x:\nreturn", 2, "has successor operands (i32), but ^x takes ()"),
    ("call @g() : () -> ()\nreturn", 2, "'@g', which is not a function"),
    ("call @f(%a) : (i32) -> ()\nreturn", 2, "the callee takes (i32, i1)"),
    ("%0 = arith.addf %a, %a : i32\nreturn", 2, "operand 'lhs' must be like(float), not i32"),
    ('%0 = "arith.addi"(%a, %c) : (i32, i1) -> i32\nreturn', 2, "operand 'rhs' must have type i32, not i1"),
    ('%0 = "arith.addi"(%a) : (i32) -> i32\nreturn', 2, "takes 2 operands, not 1"),
    ('%0 = "arith.cmpi"(%a, %a) : (i32, i32) -> i1\nreturn', 2, "needs the attribute 'predicate'"),
    ("%0 = arith.cmpi less, %a, %a : i32\nreturn", 2, "expected one of eq, ne,"),
    ("%0 = arith.extsi %a : i32 to i8\nreturn", 2, "the result must be wider"),
    ("%0:2 = arith.addi %a, %a : i32\nreturn", 2, "has 1 result, but the text gives 2 names"),
    (f"{ADD} loc(#nowhere)\nreturn", 2, "'#nowhere' is not defined as a location"),
    ("return\n}\nfunc.func @f() {\nreturn", 4, "redefinition of symbol '@f'"),
]


def function(body):
    return f"func.func @f(%a: i32, %c: i1) {{\n{body}\n}}\n"


def error_of(text):
    with pytest.raises(Error) as raised:
        read(text)
    return raised.value


@pytest.mark.parametrize(("body", "line", "message"), FAULTS)
def test_fault(body, line, message):
    error = error_of(function(body))
    assert message in error.message
    assert error.span.line == line


def test_mlir_finds_the_same_faults():
    assert set(generic_each([function(body) for body, _, _ in FAULTS])) == {None}


@pytest.mark.parametrize("steps", [0, 256], ids=["by tree", "by search"])
def test_dominance_agrees_with_mlir_on_random_branches(monkeypatch, steps):
    monkeypatch.setattr("rewrite_engine.ir.dominance._STEPS", steps)
    rng, texts = random.Random(0), []
    for _ in range(150):
        count = rng.randint(2, 7)
        lines = ["cf.br ^b0"]
        for i in range(count):
            used = f"%v{rng.randrange(count)}" if rng.random() < 0.3 else "%a"
            targets = f"^b{rng.randrange(count)}, ^b{min(i + 1, rng.randrange(2 * count), count - 1)}"
            lines += [f"^b{i}:", f"%v{i} = arith.addi {used}, %a : i32", f"cf.cond_br %c, {targets}"]
        texts.append(function("\n".join(lines)))
    outputs = generic_each(texts)
    assert 30 < outputs.count(None) < 120
    for text, output in zip(texts, outputs, strict=True):
        if output is None:
            assert "does not dominate" in error_of(text).message
        else:
            verify_module(read(text))


def test_unknown_custom_syntax_names_both_remedies():
    assert str(error_of(function("%0 = toy.add %a, %a : i32"))) == (
        "in.mlir:2:6: error: unknown op 'toy.add' in custom syntax: declare it in a rule file with 'op toy.add ...', "
        "or read the file through your own tool, as in '--opt mlir-opt'\n"
        "%0 = toy.add %a, %a : i32\n"
        "     ^~~~~~~"
    )
    assert "did you mean 'arith.muli'?" in str(error_of(function("%0 = arith.mulli %a, %a : i32")))


def test_bytecode_is_named(tmp_path):
    path = tmp_path / "model.mlirbc"
    path.write_bytes(b"ML\xefR\x0d\x00\xff")
    with pytest.raises(Error, match=r"is MLIR bytecode, not text; read it through .* '--opt mlir-opt'"):
        read_module(Source.read(path), REGISTRY)


def test_parts_of_a_file_keep_their_line_numbers():
    parts = split_source(
        Source("module {}\n// -----\n\n// ------ no split\n  // -----\r\nmodule {\n oops\n}", "in.mlir")
    )
    assert len(parts) == 3
    with pytest.raises(Error, match=r"in\.mlir:7:2"):
        read_module(parts[2], REGISTRY)


NESTINGS = {
    "generic": lambda n: '"toy.a"() ({\n' * n + "}) : () -> ()\n" * n,
    "custom": lambda n: function("scf.if %c {\n" * n + "}\n" * n + "return"),
    "type": lambda n: f'"toy.a"() : () -> {"tuple<" * n}{">" * n}',
    "attribute": lambda n: f'"toy.a"() {{a = {"[" * n}{"]" * n}}} : () -> ()',
    "alias": lambda n: (
        "#a0 = []\n" + "".join(f"#a{i + 1} = [#a{i}]\n" for i in range(n)) + f"module attributes {{t.a = #a{n}}} {{}}"
    ),
    "affine": lambda n: f'"toy.a"() {{a = affine_map<(i) -> ({"(" * n}i{")" * n})>}} : () -> ()',
    "sum": lambda n: f'"toy.a"() {{a = affine_map<(i) -> (i{" + i" * n})>}} : () -> ()',
    "location": lambda n: '"toy.a"() : () -> () loc(' + '"n"(' * n + "unknown" + ")" * (n + 1),
}


@pytest.mark.parametrize("kind", NESTINGS)
def test_nesting(kind):
    module = read(NESTINGS[kind](200))
    for options in ({}, {"generic": True, "locations": True}):
        assert str(read(module.to_text(**options))) == str(module)
    assert f"deeper than the limit of {MAX_NESTING}" in error_of(NESTINGS[kind](20_000)).message


def survives_mutation(texts, count):
    rng, accepted = random.Random(0), 0
    for _ in range(count):
        text = mutated(rng.choice(texts), rng)
        try:
            module = read(text)
        except Error as error:
            assert str(error).startswith("in.mlir:"), text
            continue
        accepted += 1
        verify_module(module)
        assert [op.attrs for op in read(str(module)).walk()] == [op.attrs for op in module.walk()], text
    assert 0 < accepted < count / 2


def test_mutated_samples():
    paths = [Path(__file__).parent / "sample.mlir", CASES / "parse-constant-bits.mlir", CASES / "driver-self-use.mlir"]
    survives_mutation([path.read_text(encoding="utf-8") for path in paths], 600)


@pytest.mark.slow
def test_mutated_corpus():
    paths = [path for path in sorted(shared("corpus").glob("*/*.mlir")) if path.stat().st_size < 8000]
    survives_mutation([path.read_text(encoding="utf-8") for path in paths], 3000)
