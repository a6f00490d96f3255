"""Small JAX programs for the StableHLO rule sets. Importing this needs jax and flax."""

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np


def normal(*shape, dtype=jnp.float32):
    return jnp.asarray(np.random.default_rng(sum(shape)).normal(size=shape), dtype)


def export(function, *arguments):
    """The StableHLO text, and the arrays that its @main takes."""
    text = jax.jit(function, keep_unused=True).lower(*arguments).as_text()
    return text, [np.asarray(leaf) for leaf in jax.tree.leaves(arguments)]


def layer(module, *inputs):
    """A flax module with random parameters, as a function and its arguments."""
    shapes = jax.eval_shape(module.init, jax.random.key(0), *inputs)
    return module.apply, jax.tree.map(lambda leaf: normal(*leaf.shape, dtype=leaf.dtype), shapes), *inputs


def trained(function, parameters, *inputs):
    return jax.value_and_grad(lambda p, *rest: function(p, *rest).astype(jnp.float32).mean()), parameters, *inputs


def plain_layer_norm(x, scale, bias):
    mean = x.mean(-1, keepdims=True)
    return (x - mean) / jnp.sqrt(((x - mean) ** 2).mean(-1, keepdims=True) + 1e-5) * scale + bias


def layer_norm_by_var(x, scale, bias):
    return scale * (x - x.mean(-1, keepdims=True)) * jax.lax.rsqrt(x.var(-1, keepdims=True) + 1e-5) + bias


def stacked_norms(x, scale, bias):
    for _ in range(4):
        x = jnp.tanh(layer_norm_by_var(x, scale, bias))
    return x


def filled_attention(q, k, v, hidden):
    return jnp.einsum(
        "bhqk,bhkd->bhqd", jax.nn.softmax(jnp.where(hidden, -1e9, jnp.einsum("bhqd,bhkd->bhqk", q, k))), v
    )


def plain_attention(q, k, v):
    return jax.nn.softmax(q @ k.swapaxes(-1, -2) / 4.0) @ v


def plain_softmax(x):
    weights = jnp.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def fusible(dtype):
    """Each program by name, with the one composite that it should become."""
    x, gain, qkv = (
        normal(2, 4, 8, dtype=dtype),
        normal(8, dtype=dtype),
        [normal(2, n, 3, 8, dtype=dtype) for n in (4, 5, 5)],
    )
    heads, mask, bias = [y.swapaxes(1, 2) for y in qkv], normal(2, 1, 4, 5) > -1, normal(2, 3, 4, 5, dtype=dtype)
    attend = jax.nn.dot_product_attention
    return {
        "softmax": ("softmax", jax.nn.softmax, x),
        "softmax_first_axis": ("softmax", lambda x: jax.nn.softmax(x, 0), x),
        "softmax_two_axes": ("softmax", lambda x: jax.nn.softmax(x, (1, 2)), x),
        "softmax_vector": ("softmax", jax.nn.softmax, gain),
        "softmax_one_row": ("softmax", jax.nn.softmax, x[0, :1]),
        "softmax_plain": ("softmax", plain_softmax, x),
        "gelu_tanh": ("gelu", jax.nn.gelu, x),
        "gelu_erf": ("gelu", lambda x: jax.nn.gelu(x, approximate=False), x),
        "gelu_plain": ("gelu", lambda x: 0.5 * x * (1 + jax.lax.erf(x / 2**0.5)), x),
        "layer_norm": ("layer_norm", *layer(nn.LayerNorm(dtype=dtype), x)),
        "layer_norm_one_row": ("layer_norm", *layer(nn.LayerNorm(dtype=dtype), x[0, :1])),
        "layer_norm_own_type": ("layer_norm", *layer(nn.LayerNorm(dtype=dtype, param_dtype=dtype), x)),
        "layer_norm_two_pass": ("layer_norm", *layer(nn.LayerNorm(dtype=dtype, use_fast_variance=False), x)),
        "layer_norm_no_bias": ("layer_norm", *layer(nn.LayerNorm(dtype=dtype, use_bias=False), x)),
        "layer_norm_no_scale": ("layer_norm", *layer(nn.LayerNorm(dtype=dtype, use_scale=False), x)),
        "layer_norm_two_axes": (
            "layer_norm",
            *layer(nn.LayerNorm(dtype=dtype, reduction_axes=(1, 2), feature_axes=(1, 2)), x),
        ),
        "standardize": ("layer_norm", jax.nn.standardize, x),
        "layer_norm_plain": ("layer_norm", plain_layer_norm, x, gain, gain + 1),
        "layer_norm_by_var": ("layer_norm", layer_norm_by_var, x, gain, gain + 1),
        "layer_norm_stacked": ("layer_norm", stacked_norms, x, gain, gain + 1),
        "attention_filled": ("attention", filled_attention, *heads, ~mask),
        "attention_one_head": ("attention", plain_attention, *[y[0, 0] for y in heads]),
        "attention_one_query": ("attention", nn.dot_product_attention, qkv[0][:1, :1], *[y[:1] for y in qkv[1:]]),
        "attention_flax": ("attention", nn.dot_product_attention, *qkv),
        "attention_flax_masked": ("attention", nn.dot_product_attention, *qkv, bias, mask),
        "attention_jax": ("attention", attend, *qkv),
        "attention_jax_masked": ("attention", attend, *qkv, bias, mask),
        "attention_jax_causal": ("attention", lambda *qkv: attend(*qkv, is_causal=True), *qkv),
        "attention_jax_grouped": ("attention", attend, normal(2, 4, 6, 8, dtype=dtype), *qkv[1:]),
        "attention_plain": ("attention", plain_attention, *heads),
    }


class Mlp(nn.Module):
    dtype: type = jnp.float32

    @nn.compact
    def __call__(self, x):
        for activation in (nn.relu, nn.silu, nn.leaky_relu, nn.softplus):
            x = activation(nn.RMSNorm(dtype=self.dtype)(nn.Dense(16, dtype=self.dtype)(x)))
        return nn.log_softmax(x)


def models():
    x = normal(2, 5, 8)
    forward = {
        "mlp": layer(Mlp(), x),
        "mlp_bf16": layer(Mlp(jnp.bfloat16), x),
        "lstm": layer(nn.RNN(nn.LSTMCell(8)), x),
        "attention": layer(nn.MultiHeadDotProductAttention(2), x),
    }
    return forward | {f"{name}_train": trained(*program) for name, program in forward.items()}
