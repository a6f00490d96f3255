"""Small JAX programs for `stablehlo_optimize`: the rule that must fire, a function, and the shapes of its arguments."""

import jax
import jax.numpy as jnp
import numpy as np

_RNG = np.random.default_rng(0)
KERNEL = _RNG.standard_normal((3, 3, 4, 8)).astype(np.float32)
MATRIX = _RNG.standard_normal((16, 8)).astype(np.float32)
MEAN, VARIANCE, GAIN, BIAS = _RNG.uniform(0.5, 2, (4, 8)).astype(np.float32)


def convolve(x):
    return jax.lax.conv_general_dilated(x, KERNEL, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


def batch_norm(x):
    return (x - MEAN) * (jax.lax.rsqrt(VARIANCE + 1e-5) * GAIN) + BIAS


def indices(x):
    """Some are negative, and some too large."""
    return (x * 30).astype(jnp.int32)


def pointwise_tail(x):
    return jax.nn.softmax(jax.nn.gelu(x))


def recur(step, length=400):
    return lambda a, b, h: jax.lax.scan(lambda h, _: (step(a / 8, b / 8, h), None), h, length=length)[0]


FIRING = {
    "low rank": ("reorder_chain", lambda a, b, x: a @ b @ x, [(64, 2), (2, 48), (48, 4)]),
    "to the left": ("reorder_chain", lambda v, a, b: v @ (a @ b), [(32,), (32, 40), (40, 48)]),
    "transposed": ("reorder_chain", lambda a, b, v: (a @ b).T @ v, [(32, 40), (40, 48), (32,)]),
    "four factors": ("reorder_chain", lambda a, b, c, v: a @ b @ c @ v, [(32, 40), (40, 48), (48, 24), (24,)]),
    "batched": ("reorder_chain", lambda q, k, v: q @ k.swapaxes(1, 2) @ v, [(3, 64, 4), (3, 56, 4), (3, 56, 5)]),
    "batch of one": ("reorder_chain", lambda q, k, v: q @ k @ v, [(1, 64, 4), (1, 4, 56), (1, 56, 5)]),
    "outer": ("reorder_chain", lambda u, v, x: jnp.outer(u, v) @ x, [(40,), (48,), (48, 8)]),
    "shared left": ("factor_sum", lambda x, a, b: x @ a - x @ b, [(64, 16), (16, 24), (16, 24)]),
    "shared right": ("factor_sum", lambda a, b, x: a @ x + b @ x, [(24, 16), (24, 16), (16, 64)]),
    "last row": ("select_factors", lambda h, w: (h @ w)[:, -1], [(2, 16, 8), (8, 24)]),
    "strided": ("select_factors", lambda h, w: (h @ w).T[1::3, :5], [(16, 8), (8, 24)]),
    "two layers": (
        "select_operands",
        lambda x, w, b, v: (jnp.tanh(x @ w + b) @ v)[:2],
        [(32, 8), (8, 16), (16,), (16, 4)],
    ),
    "mean": ("reorder_chain", lambda x, w: (x @ w).mean(0), [(64, 8), (8, 16)]),
    "sum of all": ("reorder_chain", lambda x, w: (x @ w).sum(), [(64, 8), (8, 16)]),
    "pairwise": ("reorder_chain", lambda x, y: (x[:, None] * y[None]).sum(-1), [(24, 16), (32, 16)]),
    "with a bias": ("distribute", lambda x, w, b: (x @ w + b).sum(0), [(64, 8), (8, 16), (16,)]),
    "scaled": ("reorder_chain", lambda x, w, s: (x @ w * s / 3).sum(0), [(64, 8), (8, 16), (16,)]),
    "trace": ("gather_diagonal", lambda a, b: jnp.trace(a @ b), [(24, 16), (16, 24)]),
    "traces": ("gather_diagonal", lambda a, b: jnp.trace(a @ b, axis1=1, axis2=2), [(3, 24, 16), (3, 16, 24)]),
    "diagonal": ("select_factors", lambda a, b: jnp.diagonal(a @ b), [(24, 16), (16, 24)]),
    "diag on the left": ("reorder_chain", lambda d, x: jnp.diag(d) @ x, [(16,), (16, 8)]),
    "diag on the right": ("reorder_chain", lambda x, d: x @ (jnp.eye(16) * d), [(2, 8, 16), (16,)]),
    "one hot": ("reorder_chain", lambda k, t: jax.nn.one_hot(indices(k), 20) @ t, [(4, 9), (20, 8)]),
    "one hot columns": ("reorder_chain", lambda t, k: t @ jax.nn.one_hot(indices(k), 20).T, [(8, 20), (30,)]),
    "loop": (
        "hoist_invariant",
        lambda a, x: jax.lax.fori_loop(0, 5, lambda _, x: jnp.tanh(jnp.exp(-a @ a.T) @ x), x),
        [(16, 16), (16,)],
    ),
    "convolution and norm": ("scale_weights", lambda x: batch_norm(convolve(x)), [(2, 6, 6, 4)]),
    "dense and norm": ("scale_before_shifting", lambda x: batch_norm(x @ MATRIX), [(64, 16)]),
    "divided": ("scale_weights", lambda x: MATRIX.T @ x / 3, [(16, 4)]),
    "bias and norm": ("merge_shifts", lambda x: batch_norm(x @ MATRIX + GAIN), [(64, 16)]),
    "norm of a few rows": ("scale_weights", lambda x: batch_norm(x @ MATRIX), [(2, 16)]),
    "norm first": ("scale_weights_for_inputs", lambda x: (x * GAIN) @ MATRIX.T, [(12, 8)]),
    "scaled chain": ("reorder_chain", lambda q, k, v: -(q @ k.T / 8) @ v, [(64, 4), (56, 4), (56, 5)]),
    "power": ("reorder_chain", lambda a, v: jnp.linalg.matrix_power(a, 4) @ v, [(48, 48), (48,)]),
    "repeated rows": ("reorder_chain", lambda v, w: jnp.tile(v, (32, 1)) @ w, [(16,), (16, 8)]),
    "few classes": ("reorder_chain", lambda k, t: jax.nn.one_hot(indices(k), 40) @ t, [(30,), (40, 8)]),
    "hot logits": (
        "reorder_chain",
        lambda k, h, w: (jax.nn.one_hot(indices(k), 80) * (h @ w)).sum(1),
        [(30,), (30, 8), (8, 80)],
    ),
    "adapter": ("distribute", lambda w, a, b, x: (w - a @ b / 2) @ x, [(48, 40), (48, 4), (4, 40), (40,)]),
    "ridge": ("distribute", lambda a, x: (a.T @ a + 3 * jnp.eye(40)) @ x, [(16, 40), (40,)]),
    "weighted": ("factor_sum", lambda x, a, b: x @ a / 3 + 1 - 2 * (x @ b.T), [(64, 16), (16, 24), (24, 16)]),
    "kronecker": ("multiply_before_flattening", lambda a, b, x: jnp.kron(a, b) @ x, [(6, 7), (8, 9), (63,)]),
    "at a position": ("select_factors", lambda h, w, k: (h @ w)[indices(k)], [(24, 8), (8, 16), ()]),
    "at some rows": ("select_factors", lambda h, w, k: (h @ w)[indices(k)], [(64, 8), (8, 16), (2, 3)]),
    "along an axis": (
        "select_factors",
        lambda h, w, k: jnp.take_along_axis(h @ w, indices(k), 1, mode="clip"),
        [(24, 8), (8, 80), (24, 1)],
    ),
    "through a softmax": ("select_before_reducing", lambda h, w: pointwise_tail(h @ w)[-1], [(24, 8), (8, 16)]),
    "through a view": ("select_before_viewing", lambda h, w: (h @ w).transpose(1, 0, 2)[3], [(3, 24, 8), (8, 16)]),
    "heads": ("slice_before_reshaping", lambda h, w: (h @ w).reshape(24, 4, 4)[0], [(24, 8), (8, 16)]),
    "flat": (
        "multiply_without_flattening",
        lambda h, w: (h.reshape(24, 8) @ w).reshape(2, 12, 5),
        [(2, 12, 8), (8, 5)],
    ),
    "rows of eye": ("select_operands", lambda k, t: jnp.eye(80)[indices(k)] @ t, [(30,), (80, 8)]),
    "set": (
        "mask_instead_of_scattering",
        lambda k, t: jnp.zeros((30, 20)).at[jnp.arange(30), indices(k)].set(1) @ t,
        [(30,), (20, 8)],
    ),
    "segments": ("scatter_by_one_hot", lambda k, x: jax.nn.one_hot(indices(k), 40).T @ x, [(70,), (70, 8)]),
    "three traces": (
        "inline_mask",
        lambda a, b: jnp.trace(a @ b) + jnp.trace(a @ a) + jnp.trace(b @ b),
        [(16, 16), (16, 16)],
    ),
    "short loop": ("reorder_chain", recur(lambda a, b, h: jnp.tanh(a @ b @ h + 1), 2), [(64, 64), (64, 64), (64,)]),
    "sequence": (
        "multiply_whole_sequence",
        lambda w, h, xs: jax.lax.scan(lambda h, x: (jnp.tanh(x @ w + h), h), h, xs),
        [(32, 16), (16,), (12, 32)],
    ),
    "transposes": ("sink_view", lambda a, b: (jnp.tanh(a.T) + b.T).T, [(4, 5), (4, 5)]),
    "broadcasts": ("sink_view", lambda v: jnp.exp(jnp.broadcast_to(v, (4, 5)) * 2), [(5,)]),
    "large transpose": ("transpose_after_product", lambda x, v: x.transpose(1, 0, 2) @ v, [(4, 5, 16), (16,)]),
    "sum of copies": ("sum_before_viewing", lambda x: jnp.broadcast_to(x, (3, 5, 8)).sum((0, 2)), [(5, 8)]),
    "two factors": ("merge_coefficients", lambda x: -(x / 3), [(5, 8)]),
    "two factors apart": ("merge_coefficients_before_broadcasting", lambda x, v: 2 * x * (v / 3), [(5, 8), (8,)]),
    "signs": ("negate_after_adding", lambda x, v: (-x * x).sum(0) - v, [(5, 8), (8,)]),
    "projections": ("merge_projections", lambda x, a, b: (x @ a, jnp.tanh(x @ b)), [(256, 32), (32, 2), (32, 3)]),
}

# Programs that are best as they are.
IDLE = {
    "good order": (lambda a, b, x: a @ (b @ x), [(64, 2), (2, 48), (48, 4)]),
    "shared product": (lambda a, b, x: (a @ b, a @ b @ x), [(32, 32), (32, 32), (32, 32)]),
    "both halves": (lambda x, w: jnp.split(x @ w, 2, 1), [(16, 8), (8, 16)]),
    "off the diagonal": (lambda a, b: jnp.trace(a @ b, 1), [(24, 16), (16, 24)]),
    "plain sum": (lambda a, b, x: (a + b) @ x, [(32, 32), (32, 32), (32,)]),
    "wide projections": (lambda x, a, b: (x @ a, x @ b), [(64, 32), (32, 32), (32, 32)]),
    "long loop": (recur(lambda a, b, h: jnp.tanh(a @ b @ h + 1)), [(32, 32), (32, 32), (32,)]),
    "call after a chain": (recur(lambda a, b, h: jax.nn.relu(a @ b @ h + 1)), [(32, 32), (32, 32), (32,)]),
    "call before a chain": (recur(lambda a, b, h: a @ b @ jax.nn.relu(h) + 1), [(32, 32), (32, 32), (32,)]),
    "scale along the batch": (lambda x: x @ MATRIX * MEAN[:, None], [(8, 16)]),
}


def random_program(seed):
    """A function of nothing but arrays, made of every kind of step that the rules know, and its arguments' shapes."""
    shapes = []

    def program(*arrays):
        rng, given, made = np.random.default_rng(seed), iter(arrays), []

        def size():
            return int(rng.choice([1, 2, 7, 24, 70]))

        def new(*shape):
            if not arrays:
                shapes.append(shape)
            return next(given) if arrays else jnp.zeros(shape)

        def matrix(m, n, depth):
            def inner(m=m, n=n):
                return matrix(m, n, depth - 1)

            k, wide = size(), m + 30
            ways = [
                *[lambda: inner(m, k) @ inner(k, n)] * 6,
                lambda: inner(n, m).T,
                lambda: inner() + inner(),
                lambda: inner() - inner() / 3,
                lambda: -inner() * inner(1, n),
                lambda: inner() * inner(),
                lambda: inner() / (2 + jnp.tanh(inner(m, 1))),
                lambda: jax.nn.softmax(inner()),
                lambda: jnp.outer(inner(m, 1), inner(1, n)),
                lambda: jnp.broadcast_to(inner(1, n), (m, n)),
                lambda: jnp.ones((m, k)) @ inner(k, n),
                lambda: jnp.diag(new(m)) @ inner(),
                lambda: inner() @ (jnp.eye(n) * 2 + inner(n, n)),
                lambda: jax.nn.one_hot(indices(new(m)), k) @ inner(k, n),
                lambda: jax.nn.one_hot(indices(new(k)), m).T @ inner(k, n),
                lambda: inner(wide, n)[indices(new(m))],
                lambda: inner(m, 3 * n)[:, 1::3],
                lambda: jax.lax.dynamic_slice_in_dim(inner(wide, n), indices(new()), m),
                lambda: jnp.take_along_axis(inner(m, 70), indices(new(m, n)), 1, mode="clip"),
                lambda: inner(m, k).mean(1, keepdims=True) + inner(k, n).sum(0),
                lambda: jnp.trace(inner(k, k)) * inner(),
                lambda: jnp.diagonal(inner(n, n)) + inner(),
                lambda: jnp.einsum("bik,kj->bij", new(3, m, k), inner(k, n)).sum(0),
                lambda: inner(n, m).reshape(m, n),
            ]
            old = [x for x in made if x.shape == (m, n)]
            if old and rng.random() < 0.3:
                return old[rng.integers(len(old))]
            made.append(ways[rng.integers(len(ways))]() if depth else new(m, n))
            return made[-1]

        return matrix(size(), size(), 4)

    jax.eval_shape(program)
    return program, shapes
