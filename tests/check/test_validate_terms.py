"""Validation on a user's own inputs and tolerance, and of functions that cannot run whole."""

import subprocess
import sys

import numpy as np
import pytest

from rewrite_engine import engine
from rewrite_engine.engine import Validation
from tests.support import library, rwr

SCALE = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = math.sqrt %x : tensor<2xf32>
  %z = arith.addf %y, %y : tensor<2xf32>
  return %z : tensor<2xf32>
}"""
# The first is wrong only for one number, and the second is off by 1%.
RARE = """rule rare: arith.addf($x, $x) => arith.select(arith.cmpf($x, const(1234.5)) {predicate = oeq}, $x,
  arith.mulf($x, const(2.0)))"""
OFF = "rule off%s: arith.addf($x, $x) => arith.mulf($x, const(2.02))"


def validated(text, rules, terms=True):
    ruleset = engine.parse_rules(rules)
    result = engine.apply(engine.parse_module(text, dialects=ruleset), ruleset, validate=terms)
    assert result.changed
    return result


def refused(text, rules, terms=True):
    with pytest.raises(engine.ValidationError) as caught:
        validated(text, rules, terms)
    return caught.value


def in_parts(text, rules, terms=True):
    with pytest.warns(engine.ValidationWarning, match="compared in parts"):
        return validated(text, rules, terms)


def test_own_inputs_show_what_generated_ones_miss():
    validated(SCALE, RARE)
    validated(SCALE, RARE, Validation([[[1, 2]]]))
    error = refused(SCALE, RARE, Validation([[[1, 2]], [np.float32([4, 1234.5**2])]]))
    assert error.rule == "rare" and "result 0 at [1] was 2469.0 and is now 1234.5" in str(error)


def test_own_bounds_replace_what_the_rules_say():
    assert refused(SCALE, OFF % "").rule == "off"
    validated(SCALE, OFF % "", Validation(rtol=0.011))
    validated(SCALE, OFF % "", Validation([[[1, 4]]], atol=0.041))
    assert refused(SCALE, OFF % "", Validation([[[1, 4]]], atol=0.039)).rule == "off"
    validated(SCALE, OFF % " approximate(0.02)")
    assert refused(SCALE, OFF % " approximate(0.02)", Validation(rtol=0.009)).rule == "off"


def test_no_bound_excuses_a_new_nan():
    rule = "rule r: math.sqrt($x) => arith.mulf($x, math.rsqrt($x))"
    assert "is now nan" in str(refused(SCALE, rule, Validation([[[0, 1]]], atol=1e30)))


def test_an_entry_is_the_only_function_compared():
    text = SCALE + SCALE.replace("@main", "@other").replace("%y, %y", "%x, %x")
    rule = "rule r: arith.addf($x @ math.sqrt(_), $x) => $x"
    validated(text, rule, Validation(entry="other"))
    assert refused(text, rule, Validation(entry="main")).entry == "main"


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        (Validation([np.ones(2)]), "one list of arguments for each run"),
        (Validation([[[1, 2, 3]]]), "argument 0 of @main must be tensor<2xf32>, but it has the shape [3]"),
        (Validation([[]]), "@main takes 1 argument, not 0"),
        (Validation(entry="mian"), "has no function @mian"),
        (Validation(rtol=-1), "rtol must be a finite number of 0 or more"),
        (Validation(atol="big"), "atol must be a finite number of 0 or more"),
    ],
)
def test_bad_terms_are_refused_even_if_no_rule_fires(terms, message):
    with pytest.raises(engine.Error) as caught:
        engine.apply(engine.parse_module(SCALE), engine.parse_rules(""), validate=terms)
    assert message in caught.value.message


def test_inputs_that_give_only_nan_get_a_warning():
    with pytest.warns(engine.ValidationWarning, match="gave only NaN"):
        validated(SCALE, OFF % "", Validation([[[-1, -2]]]))


def test_the_command_takes_inputs_and_bounds_and_prints_warnings(tmp_path):
    (tmp_path / "r.rwr").write_text(OFF % "")
    np.save(tmp_path / "x.npy", np.float32([1, 4]))
    text = SCALE.replace("return", '"toy.show"(%z) : (tensor<2xf32>) -> ()\n  return')
    command = ("apply", "-r", "r.rwr", "--input", "x.npy")
    done = rwr(*command, "--rtol", "0.02", stdin=text, cwd=tmp_path)
    assert done.returncode == 0 and done.stderr.startswith("<stdin>:4:3: warning: @main cannot run whole")
    done = rwr(*command, stdin=text, cwd=tmp_path)
    assert done.returncode == 1 and "the arguments were [1.0, 4.0]" in done.stderr
    assert "would overwrite" in rwr(*command, "-o", "x.npy", stdin=text, cwd=tmp_path).stderr


def test_a_lost_precision_gets_a_warning_at_the_op():
    text = """func.func @main(%a: tensor<2xf32>) -> tensor<f32> {
      %r = stablehlo.dot %a, %a, precision = [HIGH, HIGH] : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
      return %r : tensor<f32> }"""
    rule = """rule r: stablehlo.dot($a, $b) {precision_config = ["HIGH", _]}
      => stablehlo.dot($a, $b) {precision_config = none}"""
    with pytest.warns(engine.ValidationWarning, match="2:7: warning: rule 'r' loses precision_config"):
        validated(text, rule)


TWICE = "%y = arith.addf %x, %x : f32"
DOUBLE = "rule double{}: arith.addf($x, $x) => arith.mulf($x, const({}))"
AROUND = {
    "before": f'func.func @f(%x: f32) {{ {TWICE}\n"toy.use"(%y) : (f32) -> ()\nreturn }}',
    "after": f'func.func @f() -> f32 {{ %x = "toy.make"() : () -> f32\n{TWICE}\nreturn %y : f32 }}',
    "declared": f"""func.func private @g(f32) -> f32
        func.func @f(%x: f32) -> f32 {{ {TWICE}\n%z = call @g(%y) : (f32) -> f32\nreturn %z : f32 }}""",
    "inside": f"""func.func @f() {{ "toy.launch"() ({{ ^bb0(%x: f32): {TWICE}
        "toy.yield"(%y) : (f32) -> () }}) : () -> ()\nreturn }}""",
    "types": f"""func.func @f(%b: !toy.box) -> !toy.box {{ %x = "toy.open"(%b) : (!toy.box) -> f32\n{TWICE}
        %c = "toy.close"(%y) : (f32) -> !toy.box\nreturn %c : !toy.box }}""",
    "pure": f"""func.func @f(%x: f32) -> f32 {{ {TWICE}\n%z = "toy.pure"(%y) : (f32) -> f32
        %unused = "toy.pure"(%x) : (f32) -> f32\nreturn %z : f32 }}""",
    "loop": f"""func.func @f(%t: tensor<3xf32>) -> tensor<3xf32> {{
        %r = linalg.map ins(%t : tensor<3xf32>) outs(%t : tensor<3xf32>) (%x: f32, %o: f32) {{ {TWICE}
          %z = "toy.pure"(%y) : (f32) -> f32\nlinalg.yield %z : f32 }}\nreturn %r : tensor<3xf32> }}""",
    "kernel": f"""gpu.module @m {{ gpu.func @f(%m: memref<8xf32>) kernel {{ %i = gpu.thread_id x
        %x = memref.load %m[%i] : memref<8xf32>\n{TWICE}\nmemref.store %y, %m[%i] : memref<8xf32>\ngpu.return }} }}""",
    "elided": f"""func.func @f(%w: f32) -> (f32, tensor<2xf32>) {{ %x = arith.negf %w : f32\n{TWICE}
        %c = arith.constant dense_resource<__elided__> : tensor<2xf32>\nreturn %y, %c : f32, tensor<2xf32> }}""",
}


@pytest.mark.parametrize("text", AROUND.values(), ids=AROUND)
def test_an_op_that_cannot_run_blocks_nothing(text):
    pure = "op toy.pure pure\n"
    in_parts(text, pure + DOUBLE.format("", 2.0))
    in_parts(text, pure + DOUBLE.format(" approximate", 2.0000002))
    assert refused(text, pure + DOUBLE.format("", 2.0000002)).rule == "double"
    assert refused(text, pure + DOUBLE.format(" approximate", 2.1)).rule == "double"


def test_an_unknown_op_may_write_to_its_memrefs():
    text = """func.func @f(%m: memref<f32>) -> f32 {
      %a = memref.load %m[] : memref<f32>
      "toy.fill"(%m) : (memref<f32>) -> ()
      %b = memref.load %m[] : memref<f32>
      %r = arith.maximumf %a, %b : f32
      return %r : f32 }"""
    assert refused(text, "rule r: arith.maximumf($a, _) => $a").rule == "r"


@pytest.mark.parametrize("rule", ["toy.use(_) => []", "arith.addf($x, $x) => toy.twice($x) : f32"])
def test_a_rule_that_rewrites_an_unknown_op_is_neither_passed_nor_called_wrong(rule):
    error = refused(AROUND["before"], f"op toy.use\nop toy.twice pure\nrule r: {rule}")
    assert error.message.startswith("cannot validate: unsupported op 'toy.") and error.rule is None


EXPORTS = """
import os, pathlib
os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"
import jax, jax.numpy as jnp, numpy as np
from jax import export, lax
from jax.sharding import AxisType, PartitionSpec as P

def save(name, function, *shapes):
    shapes = [jax.ShapeDtypeStruct(x, jnp.float32) if isinstance(x, tuple) else x for x in shapes]
    exported = export.export(jax.jit(function))(*shapes)
    pathlib.Path(f"{name}.mlir").write_text(exported.mlir_module())
    return exported

b, n = export.symbolic_shape("b, n", constraints=["b >= 12"])
save("symbolic", lambda x, y: jnp.concatenate([x, y - 1]).mean(0), (2 * b, n + 3), (b, n + 3))
windows = save("windows", lambda x: (jnp.cumsum(x - 1, 0), *lax.top_k(x.T, x.shape[0] - 2)), (b, 2))
x = np.random.default_rng(0).normal(size=(13, 2)).astype(np.float32)
np.savez("windows.npz", x, *windows.call(x))
key = jax.eval_shape(lambda: jax.random.key(0, impl="rbg"))
save("random", lambda x, key: jax.random.uniform(key, x.shape) - x, (3, 4), key)
save("symbolic_random", lambda x, key: jax.random.uniform(key, x.shape) - x, export.symbolic_shape("n, 4"), key)
save("lapack", lambda a: jnp.linalg.solve(jnp.linalg.cholesky(a @ a.T) - a, jnp.linalg.eigh(a)[1]), (3, 3))
mesh = jax.make_mesh((2, 2), ("i", "j"), axis_types=(AxisType.Auto,) * 2)
body = lambda x, w: lax.psum(x @ w, "j") - lax.axis_index("i")
save("shard_map", jax.shard_map(body, mesh=mesh, in_specs=(P("i", "j"), P("j")), out_specs=P("i")), (4, 8), (8, 4))
"""


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    library("jax")
    folder = tmp_path_factory.mktemp("exports")
    subprocess.run([sys.executable, "-c", EXPORTS], cwd=folder, check=True)
    return folder


@pytest.mark.filterwarnings("ignore::rewrite_engine.engine.ValidationWarning")
@pytest.mark.parametrize("name", ["symbolic", "windows", "random", "symbolic_random", "lapack", "shard_map"])
def test_jax_programs_can_be_validated(exports, name):
    text = (exports / f"{name}.mlir").read_text()
    rule = "rule r: stablehlo.subtract($a, $b) where is_float($a) and rank($a) == 2 => stablehlo.add($a, %s)"
    validated(text, rule % "stablehlo.negate($b)")
    assert refused(text, rule % "$b").rule == "r"


def test_calls_for_symbolic_sizes_give_the_values_of_jax(exports):
    x, *expected = np.load(exports / "windows.npz").values()
    for ours, theirs in zip(engine.run(engine.load_module(exports / "windows.mlir"), "main", x), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5)
