"""Types. Each function here that reads a type also takes a value, and reads that value's type.

A dialect's own type, such as `!torch.vtensor<[2],f32>`, may have a shape and elements that cannot be read from outside.
The functions that read those decline for it, unless its declaration has a parameter of kind `shape`. Tests for a
builtin kind, such as `is_tensor` and `is_float`, are false.
"""

from __future__ import annotations

from typing import TypeAlias

from rewrite_engine.ir import types
from rewrite_engine.ir.attributes import Attribute, DialectAttr
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.names import split_name
from rewrite_engine.ir.ops import Value
from rewrite_engine.ir.types import DYNAMIC, ShapedType, Type
from rewrite_engine.opdef.kinds import SIMPLE_KINDS
from rewrite_engine.opdef.parameter_kinds import SHAPE_KIND
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Declined, Items, describe

# A type, or a value for its type. None declines.
Typed: TypeAlias = Value | Type | None


def type_of(value: Typed) -> Type:
    """The type of a value."""
    found = value.type if isinstance(value, Value) else value
    if isinstance(found, Type):
        return found
    if isinstance(value, Value) or value is None:
        raise Declined("{} does not have one type", value)
    raise Invalid(f"expected a value or a type, not {describe(value)}")


def parameters(read: Reader, value: Typed | Attribute) -> dict[str, Data]:
    """The parameters of a declared type or attribute, as a struct, with their defaults. Anything else declines."""
    item = value if isinstance(value, Attribute) else type_of(value)
    if isinstance(item, (types.DialectType, DialectAttr)):
        definition = read.registry.parametric.get(split_name(item.text)[0])
        if definition and (found := definition.syntax.values(item.text, read.registry)):
            return dict(found)
    raise Declined("{} has no declared parameters", item)


def _seen(read: Reader, value: Data) -> Type:
    """A builtin type, or the tensor with the shape and elements of a declared one."""
    type = type_of(value)
    if not isinstance(type, types.DialectType):
        return type
    if definition := read.registry.parametric.get(split_name(type.text)[0]):
        # The first parameter of each kind.
        names = {declared.kind: name for name, declared in reversed(definition.attributes.items())}
        if SHAPE_KIND in names:
            found = parameters(read, type)
            return types.TensorType(found[names[SHAPE_KIND]], found.get(names.get(SIMPLE_KINDS["type"], "")) or type)
    return _builtin(type)


def _builtin(value: Data) -> Type:
    type = type_of(value)
    if isinstance(type, types.DialectType):
        raise Declined("{} is a dialect's own type, whose shape and elements are not known", type)
    return type


def _element(value: Typed) -> Type:
    return types.element_type(type_of(value))


def element_type(read: Reader, value: Typed) -> Type:
    """The element type of a tensor, memref or vector. A scalar type is its own."""
    return types.element_type(_seen(read, value))


def shape(read: Reader, value: Typed | Attribute) -> tuple[int, ...]:
    """The sizes of the dimensions, with -1 for a dynamic one. A scalar has none; an unranked type declines."""
    type = getattr(value, "type", value)
    if not isinstance(type, ShapedType):
        type = _seen(read, value)
    if not isinstance(type, ShapedType):
        return ()
    if type.shape is None:
        raise Declined("{} has no rank", type)
    return type.shape


def rank(read: Reader, value: Typed | Attribute) -> int:
    """The number of dimensions."""
    return len(shape(read, value))


def size(read: Reader, value: Typed) -> int:
    """The number of elements. A dynamic shape declines."""
    type = _seen(read, value)
    count = type.size if isinstance(type, ShapedType) else 1
    if count is None:
        raise Declined("{} has no static size", type)
    return count


def is_dynamic(size: Data) -> bool:
    """Whether a size from `shape` is dynamic."""
    return bool(size == DYNAMIC)


def is_static(read: Reader, value: Typed) -> bool:
    """Whether the rank and every size are known."""
    return is_ranked(read, value) and DYNAMIC not in shape(read, value)


def is_ranked(read: Reader, value: Typed) -> bool:
    """Whether the rank is known."""
    return getattr(_seen(read, value), "shape", ()) is not None


def is_tensor(value: Typed) -> bool:
    """Whether it is a tensor."""
    return isinstance(type_of(value), types.TensorType)


def is_memref(value: Typed) -> bool:
    """Whether it is a memref."""
    return isinstance(type_of(value), types.MemRefType)


def is_vector(value: Typed) -> bool:
    """Whether it is a vector."""
    return isinstance(type_of(value), types.VectorType)


def is_scalar(read: Reader, value: Typed) -> bool:
    """Whether it is neither a tensor, a memref nor a vector."""
    return not isinstance(_seen(read, value), ShapedType)


def is_integer(value: Typed) -> bool:
    """Whether the elements are integers of a fixed width, i1 included."""
    return isinstance(_element(value), types.IntegerType)


def is_index(value: Typed) -> bool:
    """Whether the elements are of type index."""
    return _element(value) is types.INDEX


def is_bool(value: Typed) -> bool:
    """Whether the elements are of type i1."""
    return _element(value) is types.I1


def is_signed(value: Typed) -> bool:
    """Whether the elements are of a type such as si32."""
    return getattr(_element(value), "signedness", "") == "signed"


def is_unsigned(value: Typed) -> bool:
    """Whether the elements are of a type such as ui32."""
    return getattr(_element(value), "signedness", "") == "unsigned"


def is_float(value: Typed) -> bool:
    """Whether the elements are floats."""
    return isinstance(_element(value), types.FloatType)


def is_complex(value: Typed) -> bool:
    """Whether the elements are complex numbers."""
    return isinstance(_element(value), types.ComplexType)


def bit_width(value: Typed) -> int:
    """The bits in one integer or float element. Index counts as 64."""
    element = types.element_type(_builtin(value))
    if not isinstance(element, (types.IntegerType, types.IndexType, types.FloatType)):
        raise Declined("{} has no bit width", element)
    return element.width


def integer_type(width: int) -> Type:
    """The signless integer type of this width."""
    if not isinstance(width, int) or not 0 <= width < 1 << 24:
        raise Invalid(f"{describe(width)} is not a width")
    return types.IntegerType(int(width))


def _sizes(sizes: Items | None) -> list[int] | None:
    if sizes is not None and not (isinstance(sizes, tuple) and all(isinstance(n, int) and n >= -1 for n in sizes)):
        raise Invalid(f"{describe(sizes)} is not a shape")
    return None if sizes is None else [int(n) for n in sizes]


def tensor(sizes: Items | None, element: Typed, encoding: Data = None) -> Type:
    """A tensor type. With `none` for sizes it is unranked."""
    return types.TensorType(_sizes(sizes), type_of(element), encoding)


def memref(sizes: Items | None, element: Typed, layout: Data = None) -> Type:
    """A memref type. With `none` for sizes it is unranked."""
    return types.MemRefType(_sizes(sizes), type_of(element), layout)


def vector(sizes: Items, element: Typed) -> Type:
    """A vector type."""
    return types.VectorType(_sizes(sizes) or (), type_of(element))


def with_shape(value: Typed, sizes: Items | None) -> Type:
    """The same kind of type with other sizes."""
    type = type_of(value)
    if not isinstance(type, ShapedType):
        raise Declined("{} has no shape", type)
    return type.with_shape(_sizes(sizes))


def with_element(value: Typed, element: Typed) -> Type:
    """The same kind of type with other elements. For a scalar type, that is `element` itself."""
    type = _builtin(value)
    return type.with_element(type_of(element)) if isinstance(type, ShapedType) else type_of(element)


def encoding(value: Typed) -> Data:
    """A tensor's encoding, or none."""
    return getattr(type_of(value), "encoding", None)


def layout(value: Typed) -> Data:
    """A memref's layout, or none for the identity."""
    return getattr(type_of(value), "layout", None)
