"""Each op's solver encoding against its kernel. RWR_ALL_PROOFS=1 adds wider integers and every 8-bit float."""

import itertools
import math
import os

import numpy as np
import pytest
import z3

from rewrite_engine import engine
from rewrite_engine.dialects import REGISTRY
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Block
from rewrite_engine.ir.types import F16, F32, I1, I8, I32, INDEX, ComplexType, FloatType, IntegerType, TensorType
from rewrite_engine.ir.verifier import verify_op
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.numerics.calls import Call, find_kernel
from rewrite_engine.numerics.conversions import from_bits, to_bits
from rewrite_engine.sampling.domains import domain_of
from rewrite_engine.symbolic import floats, integers
from rewrite_engine.symbolic.paths import Explorer, Fault, Unmodelled
from rewrite_engine.symbolic.relaxing import over_integers
from rewrite_engine.symbolic.sites import Site, find_encoding
from rewrite_engine.symbolic.tensors import Element, ElementType, Scope, Shaped, Tensor, World, width_of
from rewrite_engine.symbolic.terms import fresh_context

ALL = bool(os.environ.get("RWR_ALL_PROOFS"))
C32 = ComplexType(F32)
SMALL = [I1, IntegerType(3), IntegerType(3, "unsigned"), F16, C32]
SMALL += [IntegerType(2), IntegerType(4), FloatType("f8E5M2")] * ALL
CASTS = [*SMALL, IntegerType(5), F32]
EDGES = [0.0, -0.0, 1.0, -1.5, 2.5, 6e-8, 65504.0, math.inf, math.nan] + [-1.0, 0.1, -4.0, 7.5, -math.inf] * ALL
ENCODED = [name for name in REGISTRY.names() if find_encoding(REGISTRY, name) and not name.startswith("mhlo")]
# These have no kernel. `test_proving.py` holds them to the interpreter.
ENCODED = [name for name in ENCODED if not REGISTRY.get(name).regions]
ELEMENTWISE = [name for name in ENCODED if find_kernel(REGISTRY, name).elementwise or name == "tosa.identity"]
# Operands that are not drawn like the others, with their values.
PARAMETERS = {"tosa.mul": {2: [0, 1, 3, 64]}, "tosa.negate": {1: [0], 2: [0]}}


@pytest.fixture(autouse=True)
def _context():
    with fresh_context():
        yield


def new_world(pointwise):
    return World(next(Explorer().paths()), REGISTRY, Scope((), 4, 3, pointwise), {})


def tensor_of(world, type, compute=None):
    element = ElementType(world.path, [getattr(type, "element", type) if isinstance(type, TensorType) else type])
    value = Tensor(world, Shaped(element, getattr(type, "shape", ()), not isinstance(type, TensorType)))
    value.shape, value.compute = value.type.sizes, compute
    return value


def encoded(world, op, operands):
    definition = REGISTRY.get(op.name)
    results = [tensor_of(world, type) for type in op.result_types]
    Site(world, definition, operands, results, definition.plain(op.attrs).get).encode(find_encoding(REGISTRY, op.name))
    world.complete = True
    return results


def patterns(type, arity):
    """Bits to try: all of them for a narrow type."""
    if type is C32:
        halves = np.array([0.0, -1.5, math.inf][: 4 - arity // 2], np.float32).view(np.uint32).tolist()
        return [real << 32 | imaginary for real in halves for imaginary in halves[:2]]
    if isinstance(type, FloatType) and (type.width > 8 or arity > 1):
        format = format_of(type)
        return to_bits(np.array(EDGES[:: 1 + (arity > 2)]).astype(format.dtype), format).tolist()
    return list(range(0, 1 << type.width, 1 + 2 * (arity > 2 and type.width > 1)))


def array_of(bits, type):
    if type is C32:
        return np.array([divmod(each, 1 << 32) for each in bits], np.uint32).view(np.complex64)[:, 0]
    return from_bits(np.array(bits, np.uint64), format_of(type))


def attribute_choices(definition):
    choices = {}
    for name, declared in definition.attributes.items():
        if name == "fastmath":
            choices[name] = [(), ("nnan", "ninf")] + [("nnan",), ("ninf",)] * ALL
        elif name == "overflowFlags":
            choices[name] = [(), ("nsw",), ("nuw",)]
        elif name == "compare_type":
            choices[name] = [None, "TOTALORDER"]
        elif name != "result_accuracy":
            choices[name] = declared.kind.choices or [None if declared.optional else False, True]
    for values in itertools.product(*choices.values()):
        given = zip(choices, values, strict=True)
        yield {name: definition.attributes[name].kind.encode(value) for name, value in given if value is not None}


def forms(name):
    """Valid ops of this name on small types."""
    definition, domain = REGISTRY.get(name), domain_of(REGISTRY, name)
    count, outputs = len(definition.operands), len(definition.results)
    types = [*CASTS, *[INDEX] * ("index" in name)] if count == 1 else SMALL
    if name.startswith("tosa"):
        # TOSA's types are wide, so narrow ones of the same kinds stand in.
        allowed = {type(each) for each in domain.elements(()) if each is not I1}
        types = [t for t in types if (t in domain.elements(()) if t is I1 else type(t) in allowed)]
        types = [I32] if name == "tosa.intdiv" else [t for t in types if t is I1 or integers.is_signed(t)]
    for a, b in itertools.product(types, dict.fromkeys([*types, I1, F32])):
        if count > 1 and b not in (a, I1) and name != "stablehlo.complex":
            continue
        inputs = [I1, a, a] if name.endswith("select") else [a, a, I8] if name == "tosa.mul" else [a] * count
        a_b = [F32, F32, C32] if name == "stablehlo.complex" else [*inputs, *[a] * (outputs - 1), b]
        wrapped = [TensorType([1], type) if domain.tensors_only else type for type in a_b]
        for attributes in attribute_choices(definition):
            block = Block()
            operands = [block.add_argument(type, "%x", 0) for type in wrapped[:count]]
            op = definition.build(operands, wrapped[count:], attributes, lambda: "%y", 0)
            try:
                verify_op(op, REGISTRY)
            except Invalid:
                break
            yield op, a_b[:count], a_b[count:]
        if name == "stablehlo.complex":
            return


def is_same(found, bits, type):
    """Any NaN equals any NaN."""
    if type is C32:
        return all(is_same(a, b, F32) for a, b in zip(divmod(found, 1 << 32), divmod(bits, 1 << 32), strict=True))
    pair = array_of([found, bits], type)
    return found == bits or (isinstance(type, FloatType) and bool((pair != pair).all()))


def bits_of(array, type):
    if type is C32:
        return [a << 32 | b for a, b in np.ascontiguousarray(array).view(np.uint32).reshape(-1, 2).tolist()]
    return [int(each) for each in to_bits(array, format_of(type))]


def compare_with_kernel(op, inputs, outputs):
    """How many cases were compared."""
    world, variables = new_world(False), [z3.BitVec(f"v{n}", width_of(type)) for n, type in enumerate(inputs)]
    given = PARAMETERS.get(op.name, {})
    for n in given if op.name == "tosa.negate" or isinstance(inputs[0], FloatType) else ():
        given, variables[n] = given | {n: [0]}, z3.BitVecVal(0, width_of(inputs[n]))
    operands = [
        tensor_of(world, x.type, lambda _, v=v: Element(v)) for x, v in zip(op.operands, variables, strict=True)
    ]
    try:
        elements = [result.at((0,) * len(result.shape)) for result in encoded(world, op, operands)]
    except (Unmodelled, Fault):
        return 0
    parts = []
    for element in elements:
        value = element.value
        ones = z3.is_fp(value) and z3.BitVecVal(-1, value.ebits() + value.sbits())
        parts.append(z3.If(z3.fpIsNaN(value), ones, z3.fpToIEEEBV(value)) if z3.is_fp(value) else value)
    whole = floats.with_rounding(z3.Concat(*parts, integers.bit(element.poison), integers.bit(element.undefined)))
    nans = [z3.BitVec(f"nan!{n}", width) for n in range(1, 9) for width in (8, 16, 32)]
    whole = z3.substitute(whole, *[(nan, z3.BitVecVal(-1, nan.size())) for nan in nans])

    wide = [0, 1, 7, 1 << 31, (1 << 32) - 1, (1 << 32) - 2]
    columns = [given.get(n) or (wide if t in (I32, INDEX) else patterns(t, len(inputs))) for n, t in enumerate(inputs)]
    # Under fast-math flags, poison depends on the result, which an opaque op leaves open.
    poison_is_open = world.opaque and REGISTRY.get(op.name).plain(op.attrs).get("fastmath")
    count = 0
    for fixed in itertools.product(*[columns[n] for n in given]):
        rows = [(*row, *fixed) for row in itertools.product(*columns[: len(columns) - len(given)])]
        arrays = [array_of(column, type) for column, type in zip(zip(*rows, strict=True), inputs, strict=True)]
        call = Call(REGISTRY.get(op.name).plain(op.attrs), [x.type for x in op.operands], op.result_types, 1 << 20)
        with np.errstate(all="ignore"):
            found = find_kernel(REGISTRY, op.name).run(
                call, *[x[:1] if n in given else x for n, x in enumerate(arrays)]
            )
        results = [bits_of(x, t) for x, t in zip(found if isinstance(found, tuple) else [found], outputs, strict=True)]
        for at, row in enumerate(rows):
            kinds = {hazard.kind for hazard in call.hazards if np.broadcast_to(hazard.where, len(rows))[at]}
            model = z3.Model()
            for variable, bits in zip(variables, row, strict=True):
                if not z3.is_bv_value(variable):
                    model.update_value(variable, z3.BitVecVal(bits, variable.size()))
            rest, flags = divmod(model.eval(whole, model_completion=True).as_long(), 4)
            case = f"{op.name} {op.attrs.all} {inputs} {outputs} on {row}"
            assert bool(flags & 1) == ("undefined" in kinds), case
            assert flags & 1 or poison_is_open or bool(flags & 2) == ("poison" in kinds), case
            for column, type in zip(results[::-1], outputs[::-1], strict=True):
                rest, bits = divmod(rest, 1 << width_of(type))
                assert kinds or world.opaque or is_same(bits, column[at], type), case
            count += 1
    return count


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_an_elementwise_encoding_agrees_with_the_kernel(name):
    # Back ends order complex numbers in their own ways, which the encoding leaves open. They have no remainder.
    real_only = name.rpartition(".")[2] in ("maximum", "minimum", "clamp", "remainder")
    assert sum(compare_with_kernel(*form) for form in forms(name) if not (real_only and C32 in form[1]))


def test_merged_shifts_and_skipped_extensions_keep_their_value():
    x, a, b = z3.BitVecs("x a b", 4)
    half, inner = z3.FP("half", z3.Float16()), z3.BitVec("inner", 3)
    pairs = [(integers.shift("arithmetic", x >> a, b), x >> a >> b), (integers.shift("left", x << a, b), x << a << b)]
    pairs += [(integers.shift("logical", z3.LShR(x, a), b), z3.LShR(z3.LShR(x, a), b))]
    pairs += [(floats.resized(z3.fpFPToFP(z3.RNE(), half, z3.Float32()), F16), half)]
    for first, second, signed in itertools.product([z3.SignExt, z3.ZeroExt], [z3.SignExt, z3.ZeroExt], [False, True]):
        wide = second(2, first(2, inner))
        exact = (z3.fpSignedToFP if signed else z3.fpUnsignedToFP)(z3.RNE(), wide, z3.Float16())
        pairs.append((floats.from_integer(wide, signed, F16), exact))
    for short, long in pairs:
        assert z3.Solver().check(short != long) == z3.unsat, long


def test_restating_over_integers_loses_no_solution():
    x, y = z3.BitVecs("x y", 3)
    terms = [x * y * x, x * y - y + x, x / y, z3.UDiv(x, y), z3.SRem(x, y), z3.URem(x, y), z3.If(x < y, x, y * y)]
    terms += [z3.Extract(2, 0, z3.SignExt(2, x) * z3.ZeroExt(2, y)), z3.Int2BV(z3.Int("n") - 9, 3)]
    for term, (a, b) in itertools.product(terms, [(3, 3), (4, 7), (5, 0), (6, 2), (7, 5), (1, 4)]):
        known = [(x, z3.BitVecVal(a, 3)), (y, z3.BitVecVal(b, 3)), (z3.Int("n"), z3.IntVal(a))]
        goal = z3.And(x == a, y == b, z3.Int("n") == a, term == z3.simplify(z3.substitute(term, *known)), x * 1 == a)
        assert z3.Solver().check(over_integers(goal)) == z3.sat, goal


# An op, the values of its operands after %x, its attributes and its result type.
MOVES = [
    ("stablehlo.transpose", [], "permutation = array<i64: 1, 2, 0>", "3x1x2"),
    ("tosa.transpose", [], "perms = array<i32: 2, 0, 1>", "1x2x3"),
    ("stablehlo.reverse", [], "dimensions = array<i64: 2, 1>", "2x3x1"),
    ("tosa.reverse", [], "axis = 0 : i32", "2x3x1"),
    ("stablehlo.broadcast", [], "broadcast_sizes = array<i64: 2>", "2x2x3x1"),
    ("stablehlo.broadcast_in_dim", [], "broadcast_dimensions = array<i64: 3, 0, 1>", "3x2x1x2"),
    ("stablehlo.dynamic_broadcast_in_dim", [[2, 3, 2]], "broadcast_dimensions = array<i64: 2, 1, 0>", "2x3x2"),
    ("stablehlo.reshape", [], "", "1x2x1x3"),
    ("stablehlo.dynamic_reshape", [[2, 1, 3]], "", "2x1x3"),
    ("stablehlo.concatenate", [[[[7]], [[8]]], [[[9], [10]], [[11], [12]]]], "dimension = 1", "2x6x1"),
    ("tosa.concat", [[[[7], [8], [9]]]], "axis = 0 : i32", "3x3x1"),
    ("tosa.add", [[[[10, 20]], [[30, 40]]]], "", "2x3x2"),
    (
        "stablehlo.slice",
        [],
        "start_indices = array<i64: 1, 0, 0>, limit_indices = array<i64: 2, 3, 1>, strides = array<i64: 1, 2, 3>",
        "1x2x1",
    ),
    ("stablehlo.real_dynamic_slice", [[0, 1, 0], [2, 3, 1], [2, 1, 1]], "", "1x2x1"),
    ("stablehlo.dynamic_slice", [5, -2, 0], "slice_sizes = array<i64: 1, 2, 1>", "1x2x1"),
    ("stablehlo.dynamic_update_slice", [[[[7], [8]]], -1, 2, 0], "", "2x3x1"),
    (
        "stablehlo.pad",
        [9],
        "edge_padding_low = array<i64: 1, -1, 0>, edge_padding_high = array<i64: -1, 2, 1>,"
        " interior_padding = array<i64: 0, 1, 4>",
        "2x6x2",
    ),
    ("stablehlo.dynamic_pad", [9, [0, -2, 0], [1, 0, 0], [2, 0, 0]], "", "5x1x1"),
    ("stablehlo.iota", None, "iota_dimension = 1", "2x3"),
    ("stablehlo.dynamic_iota", None, "iota_dimension = 0", "3x2"),
    ("stablehlo.get_dimension_size", [], "dimension = 1", "tensor<i32>"),
    ("shape.shape_of", [], "", "tensor<3xindex>"),
    ("shape.const_shape", None, "shape = dense<[4, 5]> : tensor<2xindex>", "tensor<2xindex>"),
]


def test_every_encoding_is_compared():
    assert set(ENCODED) == {*ELEMENTWISE, *[name for name, *_ in MOVES]}


@pytest.mark.parametrize(("name", "others", "attributes", "result"), MOVES, ids=[move[0] for move in MOVES])
def test_an_encoding_moves_elements_as_the_kernel_does(name, others, attributes, result):
    given = [[3, 2]] * name.endswith("dynamic_iota") if others is None else [np.arange(1, 7).reshape(2, 3, 1), *others]
    arrays = [np.array(each, np.int8) for each in given]
    types = [str(TensorType(array.shape, I8)) for array in arrays]
    result = result if "tensor" in result else f"tensor<{result}xi8>"
    labels = [f"%{n}" for n in range(len(arrays))]
    parameters = ", ".join(map(": ".join, zip(labels, types, strict=True)))
    module = engine.parse_module(f"""func.func @f({parameters}) -> {result} {{
      %r = "{name}"({", ".join(labels)}) <{{{attributes}}}> : ({", ".join(types)}) -> {result}
      return %r : {result}
    }}""")
    (wanted,) = engine.run(module, "f", *arrays)
    op, world = next(op for op in module.op.walk() if op.name == name), new_world(False)
    operands = [tensor_of(world, operand.type) for operand in op.operands]
    for value, array in zip(operands, arrays, strict=True):
        for index in np.ndindex(array.shape):
            world.path.assume(value.at(index).value == int(array[index]))
    (found,) = encoded(world, op, operands)
    same = [size == n for size, n in zip(found.shape, wanted.shape, strict=True)]
    same += [found.at(index).value == int(wanted[index]) for index in np.ndindex(wanted.shape)]
    world.tie_numbers()
    assert z3.Solver().check(*world.path.facts) == z3.sat
    assert z3.Solver().check(*world.path.facts, z3.Not(z3.And(same))) == z3.unsat
