"""What LLVM's ops must satisfy beyond their signatures, and the effects that depend on their attributes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rewrite_engine.dialects import REGISTRY
from rewrite_engine.dialects.llvm import types
from rewrite_engine.dialects.llvm.spelling import parts
from rewrite_engine.dialects.llvm.syntax import DYNAMIC_INDEX, string_type
from rewrite_engine.dialects.shared import branches
from rewrite_engine.dialects.shared.checks import ContextVerifier, Verifier, check_count, check_types, types_of
from rewrite_engine.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Effect, Invalid, Lookup, split
from rewrite_engine.ir.dense import ElementsAttr
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.types import FloatType, IntegerType, Type, VectorType, element_type
from rewrite_engine.ir.verifier import brief
from rewrite_engine.numerics.extents import Attrs
from rewrite_engine.opdef.functions import check_parameter_attributes, expect_types


def load_effect(op: Op, attrs: Attrs) -> Effect:
    """A volatile or ordered load may not be moved, merged or dropped."""
    return "writes" if attrs["volatile_"] or attrs["ordering"] not in ("not_atomic", "unordered") else "reads"


def assembly_effect(op: Op, attrs: Attrs) -> Effect:
    """Assembly reaches memory through a clobber or an indirect operand, even without `has_side_effects`."""
    reaches_memory = "~{memory}" in attrs["constraints"] or "*" in attrs["constraints"]
    return "writes" if attrs["has_side_effects"] or reaches_memory else "pure"


def _lanes(type: Type) -> object:
    return (type.shape, type.scalable) if isinstance(type, VectorType) else None


def verify_extension(op: Op, attrs: Attrs) -> None:
    source, result = op.operands[0].type, op.type
    narrow, wide = element_type(source), element_type(result)
    assert isinstance(narrow, IntegerType) and isinstance(wide, IntegerType)
    if _lanes(source) != _lanes(result) or narrow.width >= wide.width:
        raise Invalid(f"cannot extend {source} to {result}")


def verify_bitcast(op: Op, attrs: Attrs) -> None:
    both = op.operands[0].type, op.type
    if any(parts(type).keyword in ("struct", "array") for type in both):
        raise Invalid("cannot cast a struct or an array")
    pointers = [(element_type(type), isinstance(type, VectorType)) for type in both if types.CLASSES["pointers"](type)]
    if len(pointers) == 1 or len(set(pointers)) > 1:
        raise Invalid("casts pointers only to pointers of the same shape and address space")


def verify_constant(op: Op, attrs: Attrs) -> None:
    value, type = op.attrs.all["value"], op.type
    keyword = parts(type).keyword
    if isinstance(value, StringAttr):
        fits = type is string_type(value)
    elif isinstance(value, IntegerAttr):
        fits = isinstance(type, IntegerType)
    elif isinstance(value, FloatAttr):
        fits = not isinstance(type, (IntegerType, FloatType)) or type.width == value.type.width
    elif isinstance(value, ElementsAttr):
        fits = isinstance(type, VectorType) or keyword == "array"
    else:
        fits = isinstance(value, ArrayAttr) and keyword in ("struct", "array")
    if not fits:
        raise Invalid(f"cannot make {brief(type)} from {brief(value)}")


def typed_by(infer: Callable[[Sequence[Type], Attrs], list[Type]]) -> Verifier:
    return lambda op, attrs: check_types(op.result_types, infer(types_of(op.operands), attrs), "its result type")


def verify_insertion(op: Op, attrs: Attrs) -> None:
    check_types([op.operands[1].type], types.extracted([op.type], attrs), "the type of the inserted value")


def verify_indices(op: Op, attrs: Attrs) -> None:
    indices, type = attrs["rawConstantIndices"], attrs["elem_type"]
    check_count(len(op.operands) - 1, indices.count(DYNAMIC_INDEX), "operands for its dynamic indices")
    for index in indices[1:]:
        if parts(type).keyword == "array":
            type = parts(type).members[0]
        elif isinstance(type, VectorType):
            type = type.element
        elif index == DYNAMIC_INDEX:
            raise Invalid(f"cannot index into {brief(type)} with an operand")
        else:
            type = types.member(type, [index])


def _check_ordering(attrs: Attrs, name: str, refused: Sequence[str]) -> None:
    if attrs[name] in refused:
        raise Invalid(f"cannot have the {name} '{attrs[name]}'")


def access(*refused: str) -> Verifier:
    """A load or store, which cannot have these orderings."""

    def verify(op: Op, attrs: Attrs) -> None:
        _check_ordering(attrs, "ordering", refused)
        if attrs["ordering"] == "not_atomic" and attrs["syncscope"] is not None:
            raise Invalid("has a syncscope, but is not atomic")
        if attrs["ordering"] != "not_atomic" and attrs["alignment"] is None:
            raise Invalid("is atomic, and so needs an alignment")

    return verify


def verify_update(op: Op, attrs: Attrs) -> None:
    _check_ordering(attrs, "ordering", ("not_atomic", "unordered"))
    operation = attrs["bin_op"]
    if operation != "xchg" and not types.CLASSES["floats" if operation[0] == "f" else "integers"](op.type):
        raise Invalid(f"cannot apply '{operation}' to {brief(op.type)}")


def verify_exchange(op: Op, attrs: Attrs) -> None:
    _check_ordering(attrs, "success_ordering", ("not_atomic", "unordered"))
    _check_ordering(attrs, "failure_ordering", ("not_atomic", "unordered", "release", "acq_rel"))


def verify_fence(op: Op, attrs: Attrs) -> None:
    _check_ordering(attrs, "ordering", ("not_atomic", "unordered", "monotonic"))


def verify_bundles(op: Op, attrs: Attrs) -> None:
    operands = attrs[SEGMENT_SIZES][-1] if SEGMENT_SIZES in attrs else len(op.operands) - 1
    branches.check_sizes(attrs, "op_bundle_sizes", len(attrs["op_bundle_tags"] or ()), operands)


def verify_targets(op: Op, attrs: Attrs) -> None:
    branches.check_sizes(attrs, "indbr_operand_segments", len(op.successors), len(op.operands) - 1)


def verify_indirect_branch(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    branches.check_passed(op, split(op.operands[1:], attrs["indbr_operand_segments"]))


def _symbol(name: str, lookup: Lookup, *allowed: str) -> Op:
    """An op that is not built in may be declared `like` one of those allowed."""
    found = lookup(name)
    if found is None or (found.name not in allowed and REGISTRY.get(found.name)):
        raise Invalid(f"refers to '@{name}', which is not an {' or '.join(allowed)} in this module")
    return found


def refers(name: str, *allowed: str) -> ContextVerifier:
    """The attribute names one symbol or a list of them, each defined by one of these ops."""

    def verify(op: Op, attrs: Attrs, lookup: Lookup) -> None:
        for symbol in [attrs[name]] if isinstance(attrs[name], str) else attrs[name] or ():
            _symbol(symbol, lookup, *allowed)

    return verify


def _held_type(op: Op | None, *names: str) -> Type | None:
    held = [op.attrs.all[name].plain() for name in names if op and name in op.attrs.all]
    return held[0] if held and isinstance(held[0], Type) else None


def _check_call(op: Op, arguments: Sequence[Value], type: Type) -> None:
    if signature := types.signature(type):
        fixed = arguments[: len(signature.inputs)] if parts(type).variadic else arguments
        expect_types("operands", types_of(fixed), signature.inputs, "the callee takes")
        expect_types("results", op.result_types, signature.results, "the callee returns")


def verify_call(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    arguments, stated = op.operands[: attrs[SEGMENT_SIZES][0]], attrs["var_callee_type"]
    if attrs["callee"] is None:
        if not arguments or not types.is_pointer(arguments.pop(0).type):
            raise Invalid("needs a callee, or a pointer as its first operand")
    else:
        callee = _symbol(attrs["callee"], lookup, "llvm.func", "llvm.mlir.ifunc")
        if type := _held_type(callee, "function_type", "i_func_type"):
            _check_call(op, arguments, type)
            if parts(type).variadic and stated is None and op.name == "llvm.call":
                raise Invalid("calls a variadic function, and so needs 'vararg(...)'")
    if stated is not None:
        if not parts(stated).variadic:
            raise Invalid(f"attribute 'var_callee_type' must be a variadic function type, not {brief(stated)}")
        _check_call(op, arguments, stated)


def verify_invoke(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    verify_call(op, attrs, lookup)
    branches.check_passed(op, split(op.operands, attrs[SEGMENT_SIZES])[1:3])


def verify_return(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    given = types_of(op.operands)
    if held := _held_type(op.parent, "global_type"):
        expect_types("operands", given, [held], "its global holds")
    elif (type := _held_type(op.parent, "function_type")) and (signature := types.signature(type)):
        expect_types("operands", given, signature.results, "its function returns")


def verify_function(op: Op, attrs: Attrs) -> None:
    type, blocks = types.signature(attrs["function_type"]), op.regions[0].blocks
    if type is None:
        raise Invalid(f"attribute 'function_type' must be an !llvm.func, not {brief(attrs['function_type'])}")
    for item in (*type.inputs, *type.results):
        if not types.is_value(item):
            raise Invalid(f"cannot take or return {brief(item)}, which is not an LLVM type")
    check_parameter_attributes(attrs, type)
    if attrs["linkage"] == "common" or not (blocks or attrs["linkage"] in ("external", "extern_weak")):
        raise Invalid(f"cannot have {attrs['linkage']} linkage{'' if blocks else ' without a body'}")
    if blocks:
        expect_types("entry arguments", types_of(blocks[0].arguments), type.inputs, "its type takes")


def verify_global(op: Op, attrs: Attrs) -> None:
    value = op.attrs.all.get("value")
    if value is not None and op.regions[0].blocks:
        raise Invalid("cannot have both a value and an initializer region")
    if type := string_type(value):
        check_types([attrs["global_type"]], [type], "the type of its string")


def verify_structors(op: Op, attrs: Attrs) -> None:
    if len({len(attrs[name]) for name in op.attrs.properties if name in ("ctors", "dtors", "priorities", "data")}) > 1:
        raise Invalid("needs one priority and one item of data for each function")
