"""StableHLO programs against the values that they embed, and against JAX's."""

import runpy

import ml_dtypes
import numpy as np
import pytest

from rewrite_engine import engine
from tests import jax_oracle
from tests.interpreter.helpers import assert_identical, function, run
from tests.support import library, shared


@pytest.mark.slow
def test_corpus_programs_pass_their_own_checks():
    paths, failures = sorted(shared("corpus/stablehlo").glob("*.mlir")), []
    for path in paths:
        try:
            engine.run(engine.load_module(path), "main")
        except engine.Error as error:
            failures.append(f"{path.name}: {error.message}")
    assert len(paths) > 400
    assert len(failures) <= len(paths) // 100, "\n".join(failures)


def assert_same_as_jax(name, program, arguments, tolerance):
    jax = library("jax")
    lowered = jax.jit(program, keep_unused=True).lower(*arguments)
    expected = jax.tree.leaves(lowered.compile()(*arguments))
    actual = engine.run(engine.parse_module(lowered.as_text()), "main", *jax.tree.leaves(arguments))
    for ours, theirs in zip(actual, expected, strict=True):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), name
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance, err_msg=name)


def test_models_give_the_values_of_jax():
    library("flax")
    models = runpy.run_path(str(shared("bench/jax_models.py")))["models"]
    for name, program, arguments in models():
        assert_same_as_jax(name, program, arguments, 2e-5)


def test_library_functions_give_the_values_of_jax():
    jax, jnp, lax = library("jax"), library("jax.numpy"), library("jax.lax")
    rng = np.random.default_rng(0)
    x = rng.normal(size=(4, 6)).astype(np.float32)
    image = rng.normal(size=(4, 4, 7, 6)).astype(np.float32)
    weights = rng.normal(size=(6, 2, 2, 3)).astype(np.float32)
    long = rng.integers(0, 9, 2500).astype(np.int32)
    where = np.array([3, 0, 3, 9, -1], np.int32)

    def grouped(image, weights):
        padding = [(1, 2), (-1, 3)]
        return lax.conv_general_dilated(image, weights, (2, 1), padding, (1, 2), (2, 1), feature_group_count=2)

    def pooled(image):
        return lax.reduce_window(image, -jnp.inf, lax.max, (1, 1, 3, 2), (1, 1, 2, 1), "SAME")

    programs = {
        "convolution": (
            lambda *a: (grouped(*a), jax.grad(lambda *a: (grouped(*a) ** 2).mean(), (0, 1))(*a)),
            image,
            weights,
        ),
        "pooling": (jax.value_and_grad(lambda image: (pooled(image) ** 2).mean()), image),
        "long": (lambda v: (v.argmax(), v.argmin(), jnp.argsort(v), jnp.bincount(v, length=7)), long),
        "indexing": (lambda x, i: (x.at[i].add(1.5), x.at[i, 1:3].mul(2), x.at[i].get(mode="clip"), x[::-2]), x, where),
        "batched": (
            jax.vmap(lambda row, i: (row[i], row.at[i].max(0.5), lax.dynamic_slice(row, [i], [2]))),
            x,
            where[:4],
        ),
        "control": (lambda x: lax.fori_loop(0, 5, lambda i, v: lax.switch(i, [jnp.sin, jnp.exp, jnp.abs], v), x), x),
        "fft": (lambda x: (jnp.fft.irfft2(jnp.fft.rfft2(x)), jnp.fft.ifft(x), jnp.fft.fft2(x)), x),
        "random": (lambda seed: jax.random.normal(jax.random.key(seed), (3, 4)), np.int32(7)),
        "integers": (lambda i: (i // (i - 3), i % (i - 3), i << (i * 9), lax.clz(i), i**3, jnp.sign(i)), where),
        "special": (lambda x: (lax.polygamma(2.0, abs(x) + 1), lax.zeta(abs(x) + 2, abs(x) + 1), jnp.arccos(x)), x),
    }
    for name, (program, *arguments) in programs.items():
        assert_same_as_jax(name, program, arguments, 1e-4)


EDGES = {
    "f32": np.array([0, -0.0, 1, -1, 0.5, -2.5, 3, 1e30, np.inf, -np.inf, np.nan], np.float32),
    "i8": np.array([0, 1, -1, 2, 7, 8, -7, 127, -128], np.int8),
    "ui8": np.array([0, 1, 2, 7, 8, 128, 255], np.uint8),
    "bf16": np.array([0, -0.0, 1, -1, 0.3, -2.5, 3, 1e30, np.inf, -np.inf, np.nan], ml_dtypes.bfloat16),
    "i64": np.array([0, 1, -1, 2, 63, 64, -7, 2**63 - 1, -(2**63)], np.int64),
    "ui64": np.array([0, 1, 2, 63, 64, 2**63, 2**64 - 1], np.uint64),
    "i1": np.array([False, True]),
}
SHIFTS = "shift_left shift_right_arithmetic shift_right_logical"
BINARY = {
    "f32": "add subtract multiply divide remainder maximum minimum power atan2",
    "i8": f"add subtract multiply maximum minimum and or xor {SHIFTS}",
    "ui8": f"add subtract multiply maximum minimum power {SHIFTS}",
    "i1": "add multiply maximum minimum and or xor",
}
UNARY = {
    "f32": "abs negate sign ceil floor round_nearest_afz round_nearest_even sqrt rsqrt exponential log tanh cbrt",
    "i8": "abs negate sign not popcnt count_leading_zeros",
    "ui8": "negate not popcnt count_leading_zeros",
    "i1": "not",
}


@pytest.mark.parametrize("element", EDGES)
def test_elementwise_ops_agree_with_the_reference_interpreter_on_edge_values(element):
    a, b = (grid.ravel() for grid in np.meshgrid(EDGES[element], EDGES[element]))
    type, family = f"tensor<{len(a)}x{element}>", {"bf16": "f32", "i64": "i8", "ui64": "ui8"}.get(element, element)
    for op in [f"{op} %a, %b" for op in BINARY[family].split()] + [f"{op} %a" for op in UNARY[family].split()]:
        text = function(f"%a: {type}, %b: {type}", f"%r = stablehlo.{op} : {type}", type)
        assert_identical(run(text, a, b)[0], jax_oracle.interpret(text, a, b)[0], op)


def test_ops_that_jax_does_not_emit_agree_with_xla():
    rng = np.random.default_rng(1)
    x, v = rng.normal(size=(2, 3, 3)).astype(np.float32), rng.uniform(1, 2, 3).astype(np.float32)
    t, f = "tensor<2x3x3xf32>", "tensor<3xf32>"
    norm = "{epsilon = 0.01 : f32, feature_index = 1 : i64}"
    cases = [
        (f'%r = "stablehlo.batch_norm_inference"(%x, %v, %v, %v, %v) {norm} : ({t}, {f}, {f}, {f}, {f}) -> {t}', [t]),
        (f'%r:3 = "stablehlo.batch_norm_training"(%x, %v, %v) {norm} : ({t}, {f}, {f}) -> ({t}, {f}, {f})', [t, f, f]),
        (f"%r = stablehlo.dot %v, %v : ({f}, {f}) -> tensor<f32>", ["tensor<f32>"]),
        (f"%r = stablehlo.bitcast_convert %v : ({f}) -> tensor<3x4xui8>", ["tensor<3x4xui8>"]),
        (f"%r = stablehlo.reduce_precision %x, format = e2m3 : {t}", [t]),
        (f"%r = chlo.broadcast_add %x, %v : ({t}, {f}) -> {t}", [t]),
        (
            f"%r = stablehlo.pad %v, %z, low = [-1], high = [-2], interior = [2] : ({f}, tensor<f32>) -> tensor<4xf32>",
            ["tensor<4xf32>"],
        ),
    ]
    for side in ("true", "false"):
        for transpose in ("NO_TRANSPOSE", "TRANSPOSE"):
            options = f"left_side = {side}, lower = true, unit_diagonal = false"
            options += f", transpose_a = #stablehlo<transpose {transpose}>"
            cases.append((f'%r = "stablehlo.triangular_solve"(%x, %x) {{{options}}} : ({t}, {t}) -> {t}', [t]))
    for body, results in cases:
        text = function(f"%x: {t}, %v: {f}", f"%z = stablehlo.constant dense<9.0> : tensor<f32>\n{body}", results)
        for ours, theirs in zip(run(text, x, v), jax_oracle.execute(text, x, v), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4, err_msg=body)
