"""The bufferization dialect."""

from __future__ import annotations

from rewrite_engine.dialects.memref import types as infer
from rewrite_engine.dialects.shared import checks
from rewrite_engine.dialects.shared.checks import keeps_element, types_of
from rewrite_engine.dialects.shared.syntax import CONVERSION
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Invalid
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import I1, DialectType, MemRefType, ShapedType, TensorType
from rewrite_engine.numerics.extents import Attrs, shaped
from rewrite_engine.opdef.declare import Dialect


def _verify_alloc_tensor(op: Op, attrs: Attrs) -> None:
    sizes, copies, _ = attrs[SEGMENT_SIZES]
    if copies:
        checks.check_count(sizes, 0, "sizes beside a tensor to copy")
    elif shaped(op.type).shape is not None:
        checks.check_dynamic_sizes(op.type, sizes)


def _converts(source: type[ShapedType], result: type[ShapedType]) -> checks.Verifier:
    """Types of other dialects may stand for tensors and buffers too, and are taken on trust."""

    def verify(op: Op, attrs: Attrs) -> None:
        if not isinstance(op.operands[0].type, (source, DialectType)) or not isinstance(op.type, result | DialectType):
            raise Invalid(f"cannot turn {op.operands[0].type} into {op.type}")
        if isinstance(op.operands[0].type, source) and isinstance(op.type, result):
            keeps_element(op, attrs)
            if shaped(op.operands[0].type).shape != shaped(op.type).shape:
                raise Invalid(f"needs the same shape in {op.operands[0].type} and {op.type}")

    return verify


def _verify_materialize(op: Op, attrs: Attrs) -> None:
    source, dest = types_of(op.operands)
    checks.check_elements(source, dest)
    checks.check_shape(dest, shaped(source).shape)
    checks.check_types(op.result_types, checks.tensors([dest]), "the result types")
    if bool(attrs["writable"]) != isinstance(dest, MemRefType):
        raise Invalid("must be writable exactly when its destination is a memref")


def _verify_dealloc(op: Op, attrs: Attrs) -> None:
    buffers, conditions, retained = attrs[SEGMENT_SIZES]
    checks.check_count(conditions, buffers, "conditions")
    checks.check_count(len(op.results), retained, "results")


OPS = Dialect("bufferization")

OPS.add(
    "alloc_tensor",
    "(sizes...: index, copy?: T, size_hint?: index) {memory_space?: any} -> (result: T is tensor)",
    "",
    "`(` $sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? attr-dict `:` type($result)",
    verify=_verify_alloc_tensor,
)
OPS.add("dealloc_tensor", "(source: tensor)", "", "$source attr-dict `:` type($source)")
OPS.add(
    "clone",
    "(source: memref) -> (result: memref)",
    "",
    CONVERSION,
    infer=lambda types, attrs: [types[0]],
)
OPS.add(
    "to_buffer",
    "(source) {promise read_only?: unit} -> (result)",
    "pure",
    "$source (`read_only` $read_only^)? attr-dict `:` type($source) `to` type($result)",
    infer=infer.to_buffer,
    verify=_converts(TensorType, MemRefType),
)
OPS.add(
    "to_tensor",
    "(source) {promise restrict?: unit, promise writable?: unit} -> (result)",
    "reads",
    "$source (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($source) `to` type($result)",
    infer=infer.to_tensor,
    verify=_converts(MemRefType, TensorType),
)
OPS.add(
    "materialize_in_destination",
    "(source: tensor, dest: shaped) {promise restrict?: unit, writable?: unit} -> (result?: tensor)",
    "",
    "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict"
    " `:` functional-type(operands, results)",
    infer=lambda types, attrs: checks.tensors(types[1:]),
    verify=_verify_materialize,
    effect_of=checks.effect_on_buffers("pure"),
    may_trap=True,
)
OPS.add(
    "dealloc",
    "(memrefs...: memref, conditions...: i1, retained...: memref) -> (owned...: i1)",
    "",
    "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?"
    " (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict",
    infer=lambda types, attrs: [I1] * sum(attrs[SEGMENT_SIZES][2:]),
    verify=_verify_dealloc,
)
