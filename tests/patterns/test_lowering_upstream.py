"""The tests that came with the original passes, and MLIR 22's own versions of two of them."""

import itertools
import re

import numpy as np
import pytest

from rewrite_engine import engine
from tests import jax_oracle
from tests.oracles import generic_each, mlir_opt_each
from tests.patterns.lowering import chunks, filecheck, lowered, op_names, run
from tests.support import mlir_opt, rwr, shared

UNVERIFIED = "--mlir-very-unsafe-disable-verifier-on-parsing"


def upstream(folder, pattern="*"):
    return [chunk for path in sorted(shared(f"corpus/passes/{folder}").glob(pattern)) for chunk in chunks(path)]


def generic(text):
    return engine.parse_module(text).to_text(generic=True)


def test_the_2021_test_passes_its_own_checks_in_todays_spelling(tmp_path):
    mail = shared("reference/004_bb689f70c8b5a19f.txt").read_text()
    text = "\n".join(line[1:] for line in mail[mail.index("+// RUN:") :].splitlines() if line.startswith("+"))
    done = rwr("apply", "-r", "upgrade_2021", "-r", "detensorize", stdin=text)
    assert done.returncode == 0, done.stderr
    # tensor.from_elements can now make a 0-d tensor, so no reshape follows it.
    checks = re.sub(r".*linalg.tensor_reshape.*\n", "", text).replace("reshaped_tensor_res", "new_tensor_res")
    assert checks.count("CHECK-LABEL") == 4
    filecheck(re.sub(r"= (addf|mulf|divf)", r"= arith.\1", checks), done.stdout, tmp_path)
    assert mlir_opt(done.stdout)


@pytest.mark.parametrize(
    ("name", "prefix"),
    [("0d", "CHECK"), ("trivial", "DET-ALL"), ("if", "CHECK"), ("while", "DET-ALL"), ("while_impure_cf", "DET-ALL")],
)
def test_detensorize_passes_the_upstream_checks(name, prefix, tmp_path):
    for chunk in upstream("linalg-detensorize", f"detensorize_{name}.mlir"):
        output = mlir_opt(lowered(chunk, "upgrade_2021", "detensorize"), "--cse")
        checks = re.sub(r"linalg.init_tensor \[\d*\]", "tensor.empty()", chunk).replace("{{{.*}}}", "{{.*}}")
        filecheck(checks, output, tmp_path, f"--check-prefix={prefix}")


def test_detensorize_gives_what_mlir_gives():
    """MLIR's pass folds and simplifies blocks as it goes, so both sides are canonicalized."""
    texts = [lowered(chunk, "upgrade_2021") for chunk in upstream("linalg-detensorize")]
    pipeline = "--pass-pipeline=builtin.module(func.func(linalg-detensorize{aggressive-mode}))"
    theirs = mlir_opt_each(texts, pipeline)
    ours = [lowered(text, "detensorize") for text in texts]
    assert len(texts) == 10
    for mine, other in zip(*(mlir_opt_each(side, "--canonicalize", "--cse") for side in (ours, theirs)), strict=True):
        assert sorted(op_names(mine)) == sorted(op_names(other)), f"{mine}\n{other}"


def repaired(chunk):
    """Three chunks are invalid in MLIR 22 for more than their ranks."""
    shift = '%s = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>\n'
    chunk = re.sub(r"(%0 = tosa.mul .*) {shift.*} : \((.*)\)", shift + r"\1, %s : (\2, tensor<1xi8>)", chunk)
    return re.sub(r"(f32>, (?:%arg2: )?tensor<)i1>", r"\1f32>", chunk)


def assert_tosa_agrees(texts):
    theirs = generic_each(texts, UNVERIFIED, "--tosa-make-broadcastable", "--cse")
    ours = generic_each([lowered(text, "tosa_make_broadcastable") for text in texts], "--cse")
    assert None not in theirs
    for mine, other in zip(ours, theirs, strict=True):
        assert dataflow(mine) == dataflow(other)


def dataflow(text):
    """What each function returns, as a tree, which does not depend on the order of independent ops."""

    def tree(value):
        if value.producer is None:
            return value.index
        return value.name, value.attrs, value.type, [tree(operand) for operand in value.operands]

    return [tree(op) for op in engine.parse_module(text).walk() if op.name == "func.return"]


def test_tosa_agrees_with_mlir_on_the_upstream_test():
    texts = [repaired(chunk) for chunk in upstream("tosa-make-broadcastable")]
    assert len(texts) == 31
    assert_tosa_agrees(texts)


@pytest.mark.slow
def test_tosa_agrees_with_mlir_on_every_broadcastable_pair_up_to_rank_4():
    def type(shape):
        return f"tensor<{''.join(f'{n}x' for n in shape)}f32>"

    def sizes(a, b):
        pairs = itertools.zip_longest(a[::-1], b[::-1], fillvalue=1)
        return [{m, n} - {1} for m, n in pairs][::-1]

    shapes = [shape for rank in range(5) for shape in itertools.product((1, 2, 3), repeat=rank)]
    functions = []
    for a, b in itertools.product(shapes, repeat=2):
        if len(a) != len(b) and all(len(size) < 2 for size in sizes(a, b)):
            result = type([max(size, default=1) for size in sizes(a, b)])
            functions.append(
                f"func.func @f{len(functions)}(%a: {type(a)}, %b: {type(b)}) -> {result} {{\n"
                f"%r = tosa.sub %a, %b : ({type(a)}, {type(b)}) -> {result}\nreturn %r : {result}\n}}\n"
            )
    assert len(functions) == 4020
    assert_tosa_agrees(["".join(functions)])


def test_sparse_chlo_passes_the_upstream_checks(tmp_path):
    (text,) = upstream("sparse-chlo-legalize-to-linalg")
    output = lowered(text, "sparse_chlo_to_linalg")
    assert mlir_opt(generic(output))
    # Names and spacing are those of MLIR's printer, which knows chlo ops in generic form alone.
    printed = re.sub(r'"(chlo.\w+)"\((%\w+)\) : \((.*)\) ->', r"\1 \2 : \3 ->", mlir_opt(generic(output)))
    filecheck(text, printed, tmp_path)


def test_signless_passes_the_upstream_checks(tmp_path):
    for chunk in upstream("convert-to-signless"):
        output = lowered(chunk, "signless")
        assert mlir_opt(generic(output))
        canonical = mlir_opt(output, "--canonicalize") if "bufferization" in output else jax_oracle.custom(output)
        filecheck(chunk, canonical, tmp_path)


def test_hlo_to_memref_gives_the_upstream_ops_and_the_same_values():
    matrix = np.arange(12).reshape(4, 3)
    arguments = {
        "dynamic_reshape_from_unranked": [matrix, [12]],
        "dynamic_reshape_to_unranked": [matrix.ravel(), [2, 6]],
        "reshape_unranked": [7],
        "dyn_broadcast": [[[7]]],
        "dyn_broadcast_unsigned": [matrix[:, :1], [2, 4, 5]],
        "dyn_reshape_unsigned": [matrix, [2, 2, 3]],
        "reshape_unsigned": [matrix],
    }
    for chunk in upstream("hlo-legalize-to-memref"):
        output, entry = lowered(chunk, "hlo_to_memref"), re.search(r"func.func @(\w+)", chunk)[1]
        assert mlir_opt(output)
        wanted = set(re.findall(r"CHECK.*\b(memref\.\w+)", chunk))
        found = {name for name in op_names(output) if name.startswith("memref.")} - {"memref.extract_strided_metadata"}
        # An unranked operand may need a copy, which the original pass never made.
        assert wanted <= found if re.search(r"%operand: tensor<\*", chunk) else wanted == found
        given = arguments.pop(entry)
        np.testing.assert_array_equal(run(output, entry, *given), run(chunk, entry, *given), strict=True)
    assert not arguments
