"""Types, effects and checks of the core dialects, and building their ops from rules."""

import re
from collections import Counter

import pytest

from rewrite_engine import engine
from rewrite_engine.dialects import REGISTRY
from tests.dialects.core_programs import DIALECTS, read, samples
from tests.support import mlir_opt

ARGUMENTS = (
    "%t: tensor<4x6xf32>, %v: tensor<4xf32>, %d: tensor<?xf32>, %m: memref<4x6xf32>, %x: f32, %n: index, %c: i1,"
    " %s: memref<1xindex>"
)
T, V, M = "tensor<4x6xf32>", "tensor<4xf32>", "memref<4x6xf32>"
GENERIC = 'linalg.generic {indexing_maps = [%s], iterator_types = ["parallel", "parallel"]} %s'
BOTH, ROWS = "affine_map<(i, j) -> (i, j)>", "affine_map<(i, j) -> (j)>"


def function(body):
    return f"func.func @f({ARGUMENTS}) {{\n{body}\nreturn\n}}"


def first_op(body):
    return next(next(read(function(body)).op.children()).children())


@pytest.mark.parametrize(
    ("effect", "body"),
    [
        ("pure", f"%r = linalg.fill ins(%x : f32) outs(%t : {T}) -> {T}"),
        ("writes", f"linalg.fill ins(%x : f32) outs(%m : {M})"),
        ("pure", f"%r = linalg.map {{ math.exp }} ins(%t : {T}) outs(%t : {T})"),
        ("writes", f'%r = linalg.map outs(%t : {T}) (%o: f32) {{ "my.log"() : () -> () linalg.yield %x : f32 }}'),
        ("writes", f"%r = memref.alloc() : {M}"),
        ("writes", f"%r = bufferization.alloc_tensor() : {T}"),
        ("reads", f"%r = memref.load %m[%n, %n] : {M}"),
        ("reads", f"%r = memref.reshape %m(%s) : ({M}, memref<1xindex>) -> memref<24xf32>"),
        ("reads", f"%r = bufferization.to_tensor %m : {M} to {T}"),
        ("pure", "scf.for %i = %n to %n step %n { }"),
        ("reads", f"scf.if %c {{ %r = memref.load %m[%n, %n] : {M} }}"),
        ("writes", f"scf.parallel (%i) = (%n) to (%n) step (%n) {{ memref.store %x, %m[%i, %i] : {M} }}"),
        (
            "pure",
            f"%r = scf.forall (%i) in (1) shared_outs(%o = %v) -> {V} {{ scf.forall.in_parallel {{"
            f" tensor.parallel_insert_slice %v into %o[0] [4] [1] : {V} into {V} }} }}",
        ),
    ],
)
def test_effects(effect, body):
    assert REGISTRY.effect(first_op(body)) == effect


# These samples state a type that is valid too, but is not the one that is inferred.
FREE_RESULTS = {
    *("tensor.from_elements", "tensor.gather", "tensor.extract_slice", "memref.subview", "memref.reinterpret_cast"),
    *("bufferization.to_buffer", "tosa.const", "tosa.mul", "memref.collapse_shape"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_inferred_types_are_the_written_ones(dialect):
    agreeing, differing = set(), set()
    for op in (op for text in samples(dialect) for op in read(text).walk() if op.dialect == dialect):
        definition = REGISTRY.get(op.name)
        inferred = definition.infer and definition.infer([v.type for v in op.operands], definition.plain(op.attrs))
        if inferred is not None and tuple(inferred) == op.result_types:
            agreeing.add(op.name)
        elif inferred is not None and not re.search(r"[?*]", f"{inferred} {op.result_types}"):
            differing.add(op.name)
    assert agreeing and differing <= FREE_RESULTS


@pytest.mark.parametrize("dialect", DIALECTS)
def test_attributes_encode_back_from_plain_values(dialect):
    for op in (op for text in samples(dialect) for op in read(text).walk() if op.dialect == dialect):
        definition = REGISTRY.get(op.name)
        for name, value in definition.plain(op.attrs).items():
            if name in op.attrs.properties:
                kind = definition.attributes[name].kind
                assert kind.decode(kind.encode(value)) == value


@pytest.mark.parametrize(
    ("message", "body"),
    [
        ("has 0 sizes for the dynamic dimensions", "%r = tensor.empty() : tensor<?xf32>"),
        (f"has 1 indices into {T}, but needs 2", f"%r = tensor.extract %t[%n] : {T}"),
        ("has 1 elements, but needs 4", f"%r = tensor.from_elements %x : {V}"),
        ("needs shape [4], not tensor<5xf32>", f"%r = tensor.cast %v : {V} to tensor<5xf32>"),
        ("runs past the end", f"%r = tensor.extract_slice %v[3] [2] [1] : {V} to tensor<2xf32>"),
        ("must list 2 dimensions in order", f"%r = tensor.collapse_shape %t [[1, 0]] : {T} into tensor<24xf32>"),
        ("cannot change the layout", f"%r = memref.cast %m : {M} to memref<4x6xf32, strided<[1, 4]>>"),
        (
            "gives memref<2x6xf32, strided<[6, 1], offset: 6>>",
            f"%r = memref.subview %m[1, 0] [2, 6] [1, 1] : {M} to memref<2x6xf32>",
        ),
        (
            "gives memref<4xf32, strided<[?]>>",
            f"%r = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%n] : {M} to memref<4xf32>",
        ),
        (
            "needs the identity layout",
            f"%r = memref.reshape %m(%s) : ({M}, memref<1xindex>) -> memref<24xf32, strided<[2]>>",
        ),
        ("which is not a memref.global", f"%r = memref.get_global @f : {M}"),
        ("needs the same shape", f"%r = bufferization.to_buffer %v : {V} to memref<?xf32>"),
        ("needs an else region", "%r = scf.if %c -> f32 { scf.yield %x : f32 }"),
        (
            "the types given to scf.yield (index) must be (f32)",
            "%r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 { scf.yield %i : index }",
        ),
        ("cannot mix tensors and memrefs", f"linalg.copy ins(%t : {T}) outs(%m : {M})"),
        (f"the result types () must be ({T})", f"linalg.fill ins(%x : f32) outs(%t : {T})"),
        (
            f"needs size 4 at d1 in {T}, not 6",
            GENERIC % (f"{ROWS}, {BOTH}", f"ins(%v : {V}) outs(%t : {T})")
            + f" {{ ^bb0(%a: f32, %b: f32): linalg.yield %a : f32 }} -> {T}",
        ),
        (
            "region's arguments (index) must be (f32)",
            GENERIC % (BOTH, f"outs(%m : {M})") + " { ^bb0(%a: index): linalg.yield %x : f32 }",
        ),
        ("must be directly inside a structured op", "%r = linalg.index 0 : index"),
        ("cannot broadcast", f"%r = tosa.add %t, %u : ({T}, tensor<6x4xf32>) -> {T}"),
        (
            "cannot give tensor<4xf32> the shape [5]",
            "%k = tosa.const_shape {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>\n"
            f"%r = tosa.reshape %v, %k : ({V}, !tosa.shape<1>) -> tensor<?xf32>",
        ),
        (
            "the types given to sparse_tensor.yield (f32) must be (index)",
            "%r = sparse_tensor.unary %x : f32 to index present = {} absent = { sparse_tensor.yield %x : f32 }",
        ),
    ],
)
def test_mistakes_are_named(message, body):
    with pytest.raises(engine.Error, match=re.escape(message)):
        read(function(f"%u = tensor.empty() : tensor<6x4xf32>\n{body}"))


@pytest.mark.parametrize("result", [T, "tensor<4x4xf32>"])
def test_tosa_operands_of_unequal_rank_are_accepted(result):
    op = first_op(f"%r = tosa.add %t, %v : ({T}, {V}) -> {result}")
    assert [value.type.rank for value in op.operands] == [2, 1]


def check_uses(module):
    counts = Counter(value for op in module.walk() for value in op.operands)
    assert {value: value.uses for value in counts} == counts
    assert all(op.live for outer in module.op.children() for op in outer.walk())


def test_ops_in_implied_regions_count_as_users():
    for text in samples("linalg"):
        check_uses(read(text))


def rewritten(rule, body):
    module = engine.parse_module(function(f'{body}\n"my.use"(%r) : ({body.rpartition("-> ")[2]}) -> ()'))
    engine.apply(module, engine.parse_rules(f"op my.op pure\nrule under_test: {rule}"))
    mlir_opt(module.to_text(generic=True))
    check_uses(module)
    return str(module)


@pytest.mark.parametrize(
    ("result", "replacement", "expected"),
    [
        ("tensor<24xf32>", "tosa.reshape($t, tosa.const_shape() {values = [24]})", "() -> !tosa.shape<1>"),
        (T, 'tosa.maximum($t, $t) {nan_mode = "IGNORE"}', "{nan_mode = IGNORE}"),
        (T, "tosa.clamp($t) {min_val = dense(0.0, f32), max_val = dense(6.0, f32)}", "6.000000e+00 : f32"),
        (T, f"linalg.exp([$t], [tensor.empty() : {T}])", "linalg.exp ins(%t"),
        (T, 'linalg.elementwise([$t, $t], [$t]) {kind = "sub"}', "elementwise_kind<sub> ins("),
        ("tensor<24xf32>", "tensor.collapse_shape($t) {reassociation = [[0, 1]]}", "%t [[0, 1]]"),
        (
            "tensor<4xf32>",
            "bufferization.to_tensor(memref.reinterpret_cast(bufferization.to_buffer($t), [], [], [])"
            " {static_offsets = [0], static_sizes = [4], static_strides = [6]})",
            "to memref<4xf32, strided<[6]>>",
        ),
    ],
)
def test_rules_build_these_ops(result, replacement, expected):
    assert expected in rewritten(f"my.op($t) => {replacement}", f'%r = "my.op"(%t) : ({T}) -> {result}')


def test_cached_maps_do_not_outlive_a_change_of_strides():
    image, window, output = "tensor<1x?x1xf32>", "tensor<2xf32>", "tensor<1x?x1xf32>"
    text = f"""func.func @f(%i: {image}, %w: {window}, %o: {output}) -> {output} {{
      %r = linalg.pooling_nwc_max ins(%i, %w : {image}, {window}) outs(%o : {output}) -> {output}
      return %r : {output}
    }}"""
    module = engine.parse_module(mlir_opt(text, "--mlir-print-op-generic"))
    rule = (
        "linalg.pooling_nwc_max($i, $w, $o) {strides = [1]} => linalg.pooling_nwc_max([$i, $w], [$o]) {strides = [3]}"
    )
    engine.apply(module, engine.parse_rules(f"rule stride: {rule}"))
    assert "d1 * 3 + d3" in mlir_opt(module.to_text(generic=True), "--linalg-generalize-named-ops")


def test_an_op_declared_like_a_named_one_has_its_region():
    rules = engine.parse_rules("op old.exp like linalg.exp")
    module = engine.parse_module(function(f"old.exp ins(%m : {M}) outs(%m : {M})"), dialects=rules)
    assert "math.exp" in [op.name for op in module.walk()]
    assert "old.exp ins(%m" in str(module)
