"""Prints, as JSON, what JAX exports for a range of programs. A script, since devices are forced before JAX loads."""

import json
import os

os.environ.update(JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_force_host_platform_device_count=4")

import jax
import jax.numpy as jnp
import jax.scipy as jsp
from jax import lax
from jax.sharding import AxisType, NamedSharding
from jax.sharding import PartitionSpec as P

MATRIX = jax.ShapeDtypeStruct((8, 8), jnp.float32)
AUTO = jax.make_mesh((2, 2), ("a", "b"), axis_types=(AxisType.Auto,) * 2)
EXPLICIT = jax.make_mesh((2, 2), ("a", "b"), axis_types=(AxisType.Explicit,) * 2)


def control(x):
    x, rows = lax.scan(lambda carry, row: (carry + row, row.sum()), x, x)
    x = lax.cond(rows[0] > 0, jnp.sin, jnp.cos, x)
    x = lax.switch(rows.argmax(), [jnp.tan, jnp.exp2, jnp.negative], x)
    return lax.optimization_barrier(lax.while_loop(lambda y: y.sum() < 3, lambda y: y * 2, x))


def random(x):
    key, other = jax.random.key(0), jax.random.key(1, impl="rbg")
    draws = jax.random.normal(key, (3,)), jax.random.bits(other, (3,)), jax.random.permutation(key, x)
    return draws, jax.random.randint(key, (2,), 0, 9), lax.rng_uniform(0.0, 1.0, (2,))


def algebra(x):
    factors = jnp.linalg.qr(x), jnp.linalg.svd(x), jnp.linalg.eigh(x), jnp.linalg.cholesky(x)
    return factors, jnp.linalg.solve(x, x), jnp.fft.irfft2(jnp.fft.rfft2(x)), jnp.fft.fft(x).conj()


def products(x):
    image = x.reshape(1, 4, 4, 4)
    exact = jnp.dot(x, x, precision="highest"), jnp.dot(x, x, precision="BF16_BF16_F32")
    pooled = jax.grad(lambda y: lax.reduce_window(y, -jnp.inf, lax.max, (2, 2), (2, 2), "SAME").sum())(x)
    grouped = jax.grad(lambda k: lax.conv_general_dilated(image, k, (2, 1), "SAME", feature_group_count=2).sum())
    spread = lax.conv_transpose(image, image, (2, 2), "VALID")
    return exact, pooled, grouped(x.reshape(8, 2, 2, 2)), spread, jnp.einsum("ij,jk,kl->li", x, x, x)


def indexing(x):
    at = x.argsort()[0]
    batched = jax.vmap(lambda row, i: row.at[i].add(row[i]))(x, at)
    return x[at, ::-2], batched, lax.top_k(x, 2), lax.approx_max_k(x, 2), x.cumsum(0), lax.pad(x, 0.0, [(1, -1, 2)] * 2)


def special(x):
    functions = jsp.special.erf, jsp.special.erfinv, jsp.special.digamma, jsp.special.i1e, jnp.arcsinh, jnp.square
    narrow = x.astype(jnp.float8_e4m3fn), x.astype(jnp.int4), lax.reduce_precision(x, 5, 10), x.view(jnp.uint8)
    return [f(x) for f in functions], narrow, jsp.special.zeta(x, x), jnp.nextafter(x, 0), jnp.round(x).clip(0, 1)


def effects(x):
    jax.debug.print("é {}", x, ordered=True)
    scaled = lax.composite(lambda y, by: y * by, name="my.scale")(x, by=2.0)
    return jax.pure_callback(abs, MATRIX, scaled), jax.ffi.ffi_call("mine", MATRIX)(x, level=3)


def collectives(x):
    def body(part):
        moved = lax.ppermute(lax.all_to_all(part, "a", 1, 0, tiled=True), "a", [(0, 1), (1, 0)])
        gathered = lax.all_gather(lax.psum(moved, "b"), "a", tiled=True) + lax.axis_index("a")
        return lax.psum_scatter(gathered, "a", tiled=True)

    x = lax.with_sharding_constraint(x, NamedSharding(AUTO, P("a", P.UNCONSTRAINED)))
    return jax.shard_map(body, mesh=AUTO, in_specs=P("a", "b"), out_specs=P("a"), check_vma=False)(x)


def explicit(x):
    x = jax.sharding.reshard(x, NamedSharding(EXPLICIT, P(None, "a")))
    return jnp.dot(x, x.T, out_sharding=NamedSharding(EXPLICIT, P("b")))


def symbolic(x):
    rows = jnp.concatenate([x[1:], jnp.ones_like(x)]) + jnp.arange(x.shape[1])
    padded = jnp.pad(rows, [(x.shape[0], 0), (0, 1)])
    return padded.reshape(-1), x[x.argmax(0)], x.mean(0), jnp.sort(x, 0), x.cumsum(0)


texts = {}
for program in control, random, algebra, products, indexing, special, effects, collectives, explicit:
    with jax.set_mesh(EXPLICIT if program is explicit else None):
        lowered = jax.jit(program).lower(MATRIX)
    texts[program.__name__] = lowered.as_text()
    texts[f"{program.__name__} with locations"] = lowered.as_text(debug_info=True)
batch = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 4", constraints=["n >= 8"]), jnp.float32)
texts["symbolic"] = jax.export.export(jax.jit(symbolic))(batch).mlir_module()
texts["platforms"] = jax.export.export(jax.jit(algebra), platforms=["cpu", "cuda", "tpu"])(MATRIX).mlir_module()
sharded = jax.jit(collectives, in_shardings=NamedSharding(AUTO, P("a")), donate_argnums=0)
texts["sharded"] = jax.export.export(sharded)(MATRIX).mlir_module()
print(json.dumps(texts))
