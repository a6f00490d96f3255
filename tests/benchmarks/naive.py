"""More JAX programs written as the maths reads, in the many ways that people spell them.

`programs()` yields (name, function, arguments).
"""

import jax
import jax.numpy as jnp
import numpy as np


def linear_attention(q, k, v):
    return jnp.einsum("bhqk,bhkd->bhqd", jnp.einsum("bhqd,bhkd->bhqk", q, k) / 8, v)


def adapter(x, w, a, b):
    return x @ (w + 0.5 * a @ b).T


def reflection(v, x):
    return (jnp.eye(len(v)) - 2 * jnp.outer(v, v)) @ x


def predictive_variance(x, covariance):
    return jnp.diag(x @ covariance @ x.T)


def batch_of_traces(a, b):
    return jax.vmap(lambda a, b: jnp.einsum("ii", a.T @ b))(a, b)


def normalised_adjacency(a, x):
    d = jnp.diag(jax.lax.rsqrt(jnp.abs(a).sum(1)))
    return d @ a @ d @ x


def total_similarity(x, y):
    return jnp.sum(x @ y.T) / len(x)


def pooled_classifier(x, w, bias):
    return jnp.mean(jnp.einsum("btd,dc->btc", x, w) + bias, axis=1)


def first_token(x, w, bias):
    return jax.nn.gelu(x @ w + bias)[:, 0, :]


def logits_at(hidden, vocabulary, position):
    return (hidden @ vocabulary.T)[position]


def chosen_rows(x, w, rows):
    return jax.nn.relu(x @ w)[rows]


def embedding(tokens, table):
    return jnp.einsum("btv,vd->btd", jax.nn.one_hot(tokens, len(table)), table)


def identity_lookup(tokens, table):
    return jnp.eye(len(table))[tokens] @ table


def shared_factor(a, b, c, x):
    return a @ x + b @ x - c @ x


def recurrence(u, v, h, inputs):
    return jax.lax.scan(lambda h, x: (jnp.tanh(jax.nn.softmax(u @ v) @ h + x), h.sum()), h, inputs)


def least_squares(a, b, x):
    return jax.lax.fori_loop(0, 10, lambda _, x: x - 0.01 * (a.T @ a @ x - a.T @ b), x)


def spectral_filter(u, s, x):
    return jax.vmap(lambda x: u @ jnp.diag(jnp.exp(-s)) @ u.T @ x)(x)


def three_steps(p, x):
    return jnp.linalg.matrix_power(p, 3) @ x


def programs():
    rng = np.random.default_rng(5)

    def normal(*shape):
        return jnp.asarray(rng.standard_normal(shape) / 8, jnp.float32)

    def indices(limit, *shape):
        return jnp.asarray(rng.integers(0, limit, shape), jnp.int32)

    for function, *arguments in [
        (linear_attention, normal(2, 2, 512, 16), normal(2, 2, 512, 16), normal(2, 2, 512, 16)),
        (adapter, normal(4, 768), normal(768, 768), normal(768, 16), normal(16, 768)),
        (reflection, normal(768), normal(768, 128)),
        (predictive_variance, normal(1024, 64), normal(64, 64)),
        (batch_of_traces, normal(8, 192, 192), normal(8, 192, 192)),
        (normalised_adjacency, normal(512, 512), normal(512, 16)),
        (total_similarity, normal(768, 128), normal(640, 128)),
        (pooled_classifier, normal(8, 128, 256), normal(256, 512), normal(512)),
        (first_token, normal(8, 128, 256), normal(256, 512), normal(512)),
        (logits_at, normal(256, 256), normal(2048, 256), indices(256)),
        (chosen_rows, normal(1024, 256), normal(256, 512), indices(1024, 16)),
        (embedding, indices(2048, 8, 32), normal(2048, 256)),
        (identity_lookup, indices(1024, 256), normal(1024, 256)),
        (shared_factor, normal(256, 256), normal(256, 256), normal(256, 256), normal(256, 1024)),
        (recurrence, normal(256, 128), normal(128, 256), normal(256), normal(24, 256)),
        (least_squares, normal(512, 256), normal(512), normal(256)),
        (spectral_filter, normal(512, 512), normal(512), normal(8, 512)),
        (three_steps, normal(512, 512), normal(512)),
    ]:
        yield function.__name__, function, tuple(arguments)
