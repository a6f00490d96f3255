"""stablehlo_simplify on its samples, on random programs, and against jaxlib."""

import math
import os
import random
import re
import subprocess

import numpy as np
import pytest

from rewrite_engine import engine
from tests import jax_oracle
from tests.patterns.lowering import filecheck, op_names
from tests.patterns.simplifying import SAMPLES, assert_same_bits, count_ops, simplified
from tests.support import case, library, shared, tool

PARTS = ["calls", "constants", "dynamic", "elementwise", "products", "regions", "slices", "views"]
# Op counts after upstream's stablehlo-aggressive-simplification and cse, in jaxlib 0.5.0.
UPSTREAM = {"transformer": 268, "transformer_train": 716, "resnet": 158, "resnet_train": 479}


@pytest.mark.parametrize("part", PARTS)
def test_samples_pass_their_checks(part, tmp_path):
    text = (SAMPLES / f"{part}.mlir").read_text()
    filecheck(text, simplified(text), tmp_path)


@pytest.mark.parametrize("part", [part for part in PARTS if part != "dynamic"])
def test_jaxlib_accepts_the_simplified_samples(part):
    assert jax_oracle.accepts(simplified((SAMPLES / f"{part}.mlir").read_text()))


def test_dynamic_shapes_hold_rules_back():
    text = case("canon-dynamic-shapes")
    assert op_names(simplified(text)) == op_names(text)


def test_quantized_arithmetic_stays():
    """A stored 0 means -3.0 here."""
    text = """!q = tensor<2x!quant.uniform<i8:f32, 1.0:3>>
    func.func @f(%x: !q) -> (!q, !q) {
      %zero = "stablehlo.constant"() {value = dense<0> : tensor<2xi8>} : () -> !q
      %a = stablehlo.add %x, %zero : !q
      %b = stablehlo.subtract %x, %x : !q
      return %a, %b : !q, !q
    }"""
    assert op_names(simplified(text)) == op_names(text)


def calls_to(size, count):
    body = "\n".join(f"%v{i + 1} = stablehlo.sine %v{i} : tensor<f32>" for i in range(size))
    calls = "\n".join(f"%v{i + 1} = call @g(%v{i}) : (tensor<f32>) -> tensor<f32>" for i in range(count))
    return f"""func.func @f(%v0: tensor<f32>) -> tensor<f32> {{ {calls} return %v{count} : tensor<f32> }}
    func.func private @g(%v0: tensor<f32>) -> tensor<f32> {{ {body} return %v{size} : tensor<f32> }}"""


@pytest.mark.parametrize(
    ("size", "count", "inlined"),
    [(1, 50, True), (2, 11, True), (2, 50, False), (3, 50, False), (10, 2, True), (11, 2, False), (200, 1, True)],
)
def test_inlining_adds_few_ops(size, count, inlined):
    assert ("@g" not in simplified(calls_to(size, count))) == inlined


def test_each_call_takes_the_callee_of_its_own_module():
    inner = calls_to(1, 1).replace("sine", "cosine")
    names = op_names(simplified(f"module {{ module @inner {{ {inner} }} {calls_to(1, 1)} }}"))
    assert [name for name in names if name.startswith("stablehlo")] == ["stablehlo.cosine", "stablehlo.sine"]


@pytest.mark.parametrize("mention", ["@g", "[{a = @g}]", "#my.hook<@g>"])
def test_a_function_that_any_attribute_mentions_stays(mention):
    assert "private @g" in simplified(f'"my.table"() {{entry = {mention}}} : () -> ()\n{calls_to(1, 1)}')


def test_a_long_chain_of_dead_functions_goes():
    chain = [f"func.func private @f{i + 1}() {{ call @f{i}() {{no_inline}} : () -> () return }}" for i in range(500)]
    assert op_names(simplified("\n".join(["func.func private @f0() { return }", *chain]))) == ["builtin.module"]


class RandomProgram:
    """Views, slices and products of small integer tensors, whose sizes are often 1 or equal."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.arguments, self.lines = [], []

    def sizes(self, rank):
        return [self.random.choice([1, 2, 2, 3]) for _ in range(rank)]

    def argument(self, shape):
        self.arguments.append((f"%a{len(self.arguments)}", shape))
        return self.arguments[-1]

    def op(self, name, operands, text, shape):
        names, types = ", ".join(x for x, _ in operands), ", ".join(tensor(sizes) for _, sizes in operands)
        self.lines.append(f"%v{len(self.lines)} = stablehlo.{name} {names}{text} : ({types}) -> {tensor(shape)}")
        return f"%v{len(self.lines) - 1}", shape

    def transpose(self, x):
        order = self.random.sample(range(len(x[1])), len(x[1]))
        return self.op("transpose", [x], f", dims = {order}", [x[1][i] for i in order])

    def broadcast(self, x):
        shape = self.sizes(len(x[1]) + self.random.randint(0, len(x[1]) < 4))
        dims = self.random.sample(range(len(shape)), len(x[1]))
        for n, dim in zip(x[1], dims, strict=True):
            shape[dim] = shape[dim] if n == 1 else n
        return self.op("broadcast_in_dim", [x], f", dims = {dims}", shape)

    def reshape(self, x):
        shape = [n for n in x[1] if n != 1]
        if self.random.random() < 0.3:
            self.random.shuffle(shape)
        for _ in range(self.random.randint(0, 2)):
            shape.insert(self.random.randint(0, len(shape)), 1)
        return self.op("reshape", [x], "", shape)

    def slice(self, x):
        starts = [self.random.randrange(n) // 2 for n in x[1]]
        spans = [
            (a, self.random.randint(a + 1, n), self.random.randint(1, 2)) for a, n in zip(starts, x[1], strict=True)
        ]
        text = ", ".join(":".join(map(str, span)) for span in spans)
        return self.op("slice", [x], f" [{text}]", [len(range(*span)) for span in spans])

    def join(self, x):
        if not x[1]:
            return x
        axis = self.random.randrange(len(x[1]))
        pieces = self.random.sample([x, self.argument(x[1])], 2)
        return self.op("concatenate", pieces, f", dim = {axis}", [n * (1 + (i == axis)) for i, n in enumerate(x[1])])

    def product(self, x):
        axes = self.random.sample(range(len(x[1])), self.random.randint(max(len(x[1]) - 2, 0), len(x[1])))
        shape = self.sizes(len(axes) + self.random.randint(0, 2))
        others, batch = self.random.sample(range(len(shape)), len(axes)), self.random.randint(0, len(axes))
        for own, other in zip(axes, others, strict=True):
            shape[other] = x[1][own]
        (a, left), (b, right) = self.random.sample([(x, axes), (self.argument(shape), others)], 2)
        free = [n for y, taken in ((a, left), (b, right)) for i, n in enumerate(y[1]) if i not in taken]
        text = (
            f", batching_dims = {left[:batch]} x {right[:batch]}, contracting_dims = {left[batch:]} x {right[batch:]}"
        )
        return self.op("dot_general", [a, b], text, [a[1][i] for i in left[:batch]] + free)

    def text(self):
        x = self.argument(self.sizes(self.random.randint(0, 3)))
        steps = [self.transpose, self.transpose, self.broadcast, self.reshape, self.slice, self.join, self.product]
        for step in self.random.choices(steps, k=6):
            x = step(x) if math.prod(x[1]) < 200 else x
        head = ", ".join(f"{name}: {tensor(shape)}" for name, shape in self.arguments)
        body = "\n".join([*self.lines, f"return {x[0]} : {tensor(x[1])}"])
        return f"func.func @main({head}) -> {tensor(x[1])} {{\n{body}\n}}"

    def inputs(self):
        numbers = np.random.default_rng(0)
        return [np.asarray(numbers.integers(-99, 99, shape), np.int32) for _, shape in self.arguments]


def tensor(shape):
    return f"tensor<{''.join(f'{n}x' for n in shape)}i32>"


def interpret(text, *arrays):
    return engine.run(engine.parse_module(text), "main", *arrays)


@pytest.mark.slow
@pytest.mark.parametrize(("evaluate", "count"), [(interpret, 400), (jax_oracle.execute, 40)], ids=["ours", "xla"])
def test_random_programs_keep_their_values(evaluate, count):
    saved = 0
    for seed in range(count):
        program = RandomProgram(seed)
        text = program.text()
        output = simplified(text)
        assert_same_bits(evaluate(output, *program.inputs()), interpret(text, *program.inputs()), text)
        saved += count_ops(text) - count_ops(output)
    assert saved > count


def test_models_have_fewer_ops_than_upstream_leaves():
    counts = {name: count_ops(simplified(shared(f"corpus/jax/{name}.mlir").read_text())) for name in UPSTREAM}
    assert all(counts[name] < UPSTREAM[name] for name in UPSTREAM), counts
    assert sum(counts.values()) <= 0.9 * sum(UPSTREAM.values())


def test_the_stablehlo_corpus_keeps_its_values():
    for path in sorted(shared("corpus/stablehlo").glob("*.mlir"))[:: int(os.environ.get("RWR_CORPUS_STRIDE", "3"))]:
        output = simplified(path.read_text())
        assert jax_oracle.accepts(output), path.name
        before, after = (re.sub(r"stablehlo.custom_call @check.*", "", text) for text in (path.read_text(), output))
        assert_same_bits(jax_oracle.evaluate(after), jax_oracle.evaluate(before), path.name)


def random_inputs(text):
    from rewrite_engine.numerics.arrays import dtype_of

    main = next(op for op in engine.parse_module(text).walk() if op.name == "func.func")
    numbers, types = np.random.default_rng(0), main.attrs.all["function_type"].plain().inputs
    return [np.asarray(numbers.normal(size=type.shape) / 2).astype(dtype_of(type.element)) for type in types]


@pytest.mark.parametrize("name", [*UPSTREAM, "rnn", "ranking"])
def test_the_jax_corpus_keeps_its_values(name):
    text = shared(f"corpus/jax/{name}.mlir").read_text()
    output, inputs = simplified(text), random_inputs(text)
    assert count_ops(simplified(shared(f"corpus/jax/{name}.loc.mlir").read_text())) == count_ops(output)
    assert_same_bits(jax_oracle.evaluate(output, *inputs), jax_oracle.evaluate(text, *inputs))


def test_other_models_keep_their_values():
    library("flax")
    from tests.patterns.jax_programs import export, models

    for name, program in models().items():
        text, inputs = export(*program)
        output = simplified(text)
        assert count_ops(output) < 0.75 * count_ops(text), name
        assert_same_bits(jax_oracle.evaluate(output, *inputs), jax_oracle.evaluate(text, *inputs), name)


# The functions of upstream's test whose CHECK lines we do not meet. docs/simplifying.md gives the reasons.
SAME_OR_FEWER_OPS = """broadcast_in_dim_prefer_nested_reshape iota_broadcast_dim1 iota_broadcast_dim2
    dynamic_iota_broadcast_dim0_index dynamic_iota_broadcast_dim0_i32 dynamic_iota_broadcast_dim0_i64
    dynamic_iota_broadcast_dim1_index dynamic_iota_broadcast_dim1_i32 dynamic_iota_broadcast_dim1_i64
    reduce_unused_case9 reduce_unused_case10 reverse_dyn_shape_with_zero_dim scatter_zero_ext while_op_constant_capture
    while_zero_extent side_effecting_custom_call"""
UNSOUND = "add_zero_like_rhs add_zero_merge_sharding reduce_no_dimensions reduce_unused_case3"
ANNOTATION_WOULD_CHANGE = """multiply_by_one_merge_attrs multiply_by_one_merge_attrs_conflict
    multiply_by_one_merge_attrs_conflict_xla_metadata_payload dynamic_broadcast_in_dim_noop_convert_sharding
    dynamic_broadcast_in_dim_noop_merge_sharding complex_collapse_merge_sharding"""
NOT_A_SIMPLIFICATION = "custom_call_unregistered_backend_config_to_ffi"


def test_upstream_functions_meet_their_checks(tmp_path):
    path = shared("corpus/passes/stablehlo-aggressive-simplification/stablehlo_aggressive_simplification.mlir")
    chunks = re.findall(r"(.*?^(func\.func (?:public )?@(\w+).*?^}))", path.read_text(), re.M | re.S)
    others = f"{SAME_OR_FEWER_OPS} {UNSOUND} {ANNOTATION_WOULD_CHANGE} {NOT_A_SIMPLIFICATION}".split()
    outputs = {name: simplified(function) for _, function, name in chunks}
    met = [(checks, name) for checks, _, name in chunks if name not in others]
    assert (len(chunks), len(met)) == (182, 155)
    # The checks expect the value names that MLIR prints.
    printed = [jax_oracle.custom(text) if jax_oracle.accepts(text) else text for text in (outputs[n] for _, n in met)]
    checks = tmp_path / "checks.mlir"
    for (text, name), output in zip(met, printed, strict=True):
        checks.write_text(text)
        done = subprocess.run([tool("FileCheck-22"), checks], input=output, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{name}: {done.stderr}"
