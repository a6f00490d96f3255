"""JAX itself is the judge. Most tests use a rule that is wrong on purpose, so that the values show where it fired."""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from rewrite_engine import engine
from tests.support import ROOT, library

jax = library("jax")
jnp = jax.numpy
bridge = library("rewrite_engine.jax")
rewrite = bridge.rewrite

X = np.linspace(0.1, 1.2, 12, dtype=np.float32).reshape(3, 4)
close = partial(np.testing.assert_allclose, rtol=1e-5)


@pytest.fixture(scope="module")
def rules():
    """Each sine becomes a tanh, and each cosine, which is a sine's derivative, an exponential."""
    return engine.parse_rules(
        """rule forward: stablehlo.sine($x) => stablehlo.tanh($x)
           rule backward: stablehlo.cosine($x) => stablehlo.exponential($x)"""
    )


def sine(x):
    return jnp.sin(x)


def test_pytrees_keywords_and_decorators(rules):
    def f(tree, *, scale, mode="sum", unused=None):
        return {mode: jnp.sin(tree["a"]) * scale + tree["b"][0], "none": None}

    options = {"static_argnames": "mode"}
    for g in (rewrite(f, rules, **options), rewrite(rules, **options)(f), rewrite(rules=[rules], **options)(f)):
        result = g({"a": X, "b": (X,)}, scale=2, mode="total", unused=X)
        assert (result["none"], g.__name__) == (None, "f")
        close(result["total"], np.tanh(X) * 2 + X)


def test_each_signature_is_rewritten_once(rules):
    g = rewrite(sine, rules)
    for call in (g, g, jax.jit(g), jax.jit(lambda x: g(g(x)))):
        call(X)
    assert [firing.rule for trace in g.traces for firing in trace] == ["forward"]
    g(X[0])
    assert len(g.traces) == 2


def test_traces_hold_the_python_lines(rules):
    g = rewrite(sine, rules)
    g(X)
    line = sine.__code__.co_firstlineno + 1
    assert f"test_bridge.py:{line}" in str(g.traces[0])
    assert f'test_bridge.py":{line}:' in g.lower(X).as_text(debug_info=True)


@pytest.mark.parametrize(
    "derivative",
    [
        lambda g: jax.grad(lambda x: g(x).sum()),
        lambda g: jax.jit(jax.vmap(jax.vmap(jax.grad(g)))),
        lambda g: jax.grad(lambda x: jax.vmap(g, in_axes=1)(x).sum()),
        lambda g: jax.grad(lambda x: jax.checkpoint(g)(x).sum()),
        lambda g: jax.grad(lambda x: jax.lax.scan(lambda c, row: (c + g(row).sum(), None), 0.0, x)[0]),
        lambda g: lambda x: jax.jvp(g, (x,), (np.ones_like(x),))[1],
    ],
)
def test_derivatives_are_taken_first_and_then_rewritten(rules, derivative):
    close(derivative(rewrite(sine, rules))(X), np.exp(X))


def test_second_and_custom_derivatives(rules):
    close(jax.grad(jax.grad(rewrite(sine, rules)))(0.5), -np.tanh(0.5))
    double = jax.custom_vjp(lambda x: 2 * x)
    double.defvjp(lambda x: (2 * x, x), lambda x, cotangent: (cotangent * jnp.sin(x),))
    close(jax.grad(rewrite(double, rules))(0.5), np.tanh(0.5))


def test_closed_over_arrays_are_constants_and_closed_over_tracers_are_not():
    weights = jnp.asarray(X)
    g = rewrite(lambda x: x * jnp.negative(weights), "fold")
    close(g(X), -X * X)
    assert "negate" not in g.lower(X).as_text()
    close(jax.grad(lambda w: rewrite(lambda x: (x * w * weights).sum(), "fold")(X))(X), X * X)


def test_effects_keep_their_order_and_custom_calls_their_meaning(rules):
    seen = []

    def record(tag, x):
        jax.debug.callback(lambda value: seen.append((tag, round(float(value), 3))), x, ordered=True)

    @rewrite([rules, "stablehlo_simplify"])
    def inner(x, key):
        record("inner", jnp.sin(x[0, 0]))
        noise = jax.pure_callback(np.negative, jax.ShapeDtypeStruct((), x.dtype), jax.random.uniform(key))
        return jnp.linalg.cholesky(x @ x.T + jnp.eye(3)) + noise

    @jax.jit
    def outer(x, key):
        record("before", 1.0)
        result = inner(x, key)
        record("after", 2.0)
        return result

    key = jax.random.key(1)
    close(outer(X, key), np.linalg.cholesky(X @ X.T + np.eye(3)) - jax.random.uniform(key), atol=1e-5)
    jax.effects_barrier()
    assert seen == [("before", 1), ("inner", 0.1), ("after", 2)]


def test_mutable_arrays(rules):
    @rewrite(rules)
    def add_sine(total, x):
        total[...] += jnp.sin(x)

    total = jax.new_ref(jnp.asarray(X))
    add_sine(total, X)
    close(total[...], X + np.tanh(X))


def symbolic(function):
    return jax.export.export(function)(jax.ShapeDtypeStruct(jax.export.symbolic_shape("b, 4"), np.float32))


def scaled(x):
    return jnp.sin(x).T.T.reshape(-1) / x.shape[0]


@pytest.mark.parametrize("when", ["before export", "after export"])
def test_symbolic_shapes_serialise_with_their_gradient(rules, when):
    sets = [rules, "stablehlo_simplify"]
    exported = symbolic(rewrite(scaled, sets)) if when == "before export" else rewrite(symbolic(jax.jit(scaled)), sets)
    loaded = jax.export.deserialize(exported.serialize(vjp_order=1))
    for x in (X, X[:2]):
        close(loaded.call(x), np.tanh(x).ravel() / len(x))
    close(jax.grad(lambda x: loaded.call(x).sum())(X), np.exp(X) / 3)


def test_a_fused_export_of_symbolic_shape_can_be_called():
    def block(x):
        return jax.nn.softmax(jax.nn.gelu(jax.nn.standardize(x)))

    exported = symbolic(jax.jit(block))
    module = engine.apply(engine.parse_module(exported), "stablehlo_fuse").module
    assert str(module).count("stablehlo.composite") == 3
    routes = [rewrite(exported, "stablehlo_fuse"), symbolic(rewrite(block, "stablehlo_fuse"))]
    for fused in [*routes, bridge.to_exported(module, exported)]:
        close(fused.call(X), block(X))


def test_every_form_loads(rules, tmp_path):
    exported = symbolic(jax.jit(lambda x: x.T.T * 1.0 + x))
    (tmp_path / "exported.mlirbc").write_bytes(exported.mlir_module_serialized)
    forms = exported, exported.mlir_module_serialized, exported.mlir_module()
    for module in [*map(engine.parse_module, forms), engine.load_module(tmp_path / "exported.mlirbc")]:
        assert engine.apply(module, "stablehlo_simplify", validate=True).changed
        close(bridge.to_exported(module, exported).call(X), 2 * X)


def test_lowered_and_bytecode_give_an_exported(rules):
    lowered = jax.jit(lambda x, *, y: {"z": jnp.sin(x) + y}).lower(X, y=X)
    close(jax.export.deserialize(rewrite(lowered, rules).serialize()).call(X, y=X)["z"], np.tanh(X) + X)
    bytecode = jax.export.export(jax.jit(sine))(X).mlir_module_serialized
    close(jax.export.deserialize(rewrite(bytecode, rules).serialize()).call(X)[0], np.tanh(X))


def test_a_lowered_function_must_embed_the_arrays_that_it_closes_over(rules):
    weights = np.linspace(0, 1, 4096, dtype=np.float32).reshape(4, -1)

    def lowered(limit):
        before = jax.config.jax_embedded_constants_max_bytes
        jax.config.update("jax_embedded_constants_max_bytes", limit)
        try:
            return jax.jit(lambda x: jnp.sin(x) @ weights).lower(X)
        finally:
            jax.config.update("jax_embedded_constants_max_bytes", before)

    close(rewrite(lowered(-1), rules).call(X), np.tanh(X) @ weights)
    if "jax.const" in lowered(1024).as_text():  # JAX 0.12.0 embeds them all
        with pytest.raises(engine.Error, match="jax_embedded_constants_max_bytes"):
            rewrite(lowered(1024), rules)


def test_a_gradient_is_never_that_of_the_program_before_it_was_rewritten(rules):
    exported = jax.export.export(jax.jit(lambda x, unused: jnp.sin(x)))(0.5, 0.5)
    close(jax.grad(rewrite(rewrite(exported, rules), "cse").call)(0.5, 0.5), np.exp(0.5))
    forward = bridge.to_exported(engine.apply(engine.parse_module(exported), rules).module, exported)
    close(jax.jit(forward.call)(0.5, 0.5), np.tanh(0.5))
    with pytest.raises(ValueError, match="No VJP"):
        jax.grad(forward.call)(0.5, 0.5)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: engine.parse_module(jax.jit(sine)), "expected MLIR text or bytecode"),
        (lambda: engine.parse_module(jax.jit(sine).lower(X).compile()), "not Compiled"),
        (lambda: engine.load_module(symbolic(jax.jit(sine))), "expected a path, not Exported"),
        (lambda: engine.parse_module(symbolic(jax.jit(sine)).mlir_module_serialized[:60]), "damaged"),
        (lambda: rewrite(3, "cse"), "not int"),
        (lambda: rewrite(sine), "needs rules"),
        (lambda: rewrite(sine, 3), "expected a path, not int"),
        (lambda: rewrite(symbolic(jax.jit(sine)).mlir_module_serialized, "cse"), "not an array of known shape"),
        (lambda: rewrite(jax.jit(lambda x, y: x).lower(X, X), "cse"), "keep_unused"),
        (lambda: rewrite(jnp.negative, "signless")(np.uint8(1)), "needs @main to have the type"),
        (lambda: rewrite(sine, engine.parse_rules("op a.b\nrule r: stablehlo.sine($x) => a.b($x)"))(X), "not accept"),
        (lambda: bridge.to_exported(engine.parse_module("")), "has none"),
    ],
)
def test_mistakes(mistake, message):
    with pytest.raises(engine.Error, match=message):
        mistake()


def test_options_of_apply(rules):
    close(rewrite(sine, rules, disable="forward")(X), np.sin(X))
    with pytest.raises(engine.ValidationError):
        rewrite(sine, rules, validate=True)(X)


def test_shardings_on_several_devices():
    environment = os.environ | {"JAX_NUM_CPU_DEVICES": "2", "JAX_PLATFORMS": "cpu"}
    subprocess.run([sys.executable, "-m", "tests.bridge.sharded"], env=environment, cwd=ROOT, check=True)
