"""Run by test_bridge.py in a process that has two devices."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import AxisType, NamedSharding
from jax.sharding import PartitionSpec as P

from rewrite_engine import engine
from rewrite_engine.jax import rewrite

RULES = [engine.parse_rules("rule r: stablehlo.sine($x) => stablehlo.tanh($x)"), "stablehlo_simplify"]
X = np.linspace(0, 1, 16, dtype=np.float32).reshape(4, 4)


def check(found, values, sharding):
    np.testing.assert_allclose(found, values, rtol=1e-5)
    assert found.sharding.is_equivalent_to(sharding, 2), found.sharding


for kind in (AxisType.Auto, AxisType.Explicit):
    mesh = jax.make_mesh((2,), ("d",), axis_types=(kind,))
    rows, columns = NamedSharding(mesh, P("d")), NamedSharding(mesh, P(None, "d"))
    x = jax.device_put(X, rows)
    move = jax.lax.with_sharding_constraint if kind == AxisType.Auto else jax.sharding.reshard

    def constrained(x, move=move, columns=columns):
        return move(jnp.sin(x), columns)

    def local(x):
        return jax.lax.psum(jnp.sin(x), "d")

    check(rewrite(jnp.sin, RULES)(x), np.tanh(X), rows)
    check(rewrite(constrained, RULES)(x), np.tanh(X), columns)
    check(rewrite(jnp.sin, RULES, out_shardings=columns)(x), np.tanh(X), columns)
    check(rewrite(jax.export.export(jax.jit(constrained))(x), RULES).call(x), np.tanh(X), columns)
    thin = X[:, :1]
    chain = rewrite(lambda x, a, b: x @ a @ b @ a, "stablehlo_optimize")
    check(chain(x, thin, thin.T), X @ thin @ thin.T @ thin, rows)
    mapped = jax.shard_map(mesh=mesh, in_specs=P("d"), out_specs=P())
    for function in (rewrite(mapped(local), RULES), jax.jit(mapped(rewrite(local, RULES)))):
        check(function(x), np.tanh(X[:2]) + np.tanh(X[2:]), NamedSharding(mesh, P()))
