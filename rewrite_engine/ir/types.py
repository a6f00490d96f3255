"""The builtin types of MLIR. Call a class to get a type; `str` gives its text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import TYPE_CHECKING, Self

from rewrite_engine.ir.interned import Interned, Show
from rewrite_engine.ir.tables import intern

if TYPE_CHECKING:
    from rewrite_engine.ir.attributes import Attribute

# The extent of a dimension written `?`.
DYNAMIC = -1
# In a list such as `static_sizes`, the mark of an entry that an operand gives.
FROM_OPERAND = -(1 << 63)

FLOAT_WIDTHS = {
    "f16": 16,
    "bf16": 16,
    "tf32": 19,
    "f32": 32,
    "f64": 64,
    "f80": 80,
    "f128": 128,
    "f4E2M1FN": 4,
    "f6E2M3FN": 6,
    "f6E3M2FN": 6,
    "f8E3M4": 8,
    "f8E4M3": 8,
    "f8E4M3B11FNUZ": 8,
    "f8E4M3FN": 8,
    "f8E4M3FNUZ": 8,
    "f8E5M2": 8,
    "f8E5M2FNUZ": 8,
    "f8E8M0FNU": 8,
}
INTEGER_PREFIXES = {"signless": "i", "signed": "si", "unsigned": "ui"}


class Type(Interned):
    __slots__ = ()


class IntegerType(Type):
    __slots__ = ("signedness", "width")
    FIELDS = ("width", "signedness")
    width: int
    signedness: str

    def __new__(cls, width: int, signedness: str = "signless") -> Self:
        return intern(cls, (width, signedness))

    def render(self, show: Show) -> str:
        return f"{INTEGER_PREFIXES[self.signedness]}{self.width}"


class IndexType(Type):
    """`index`. Its constants are 64-bit signless integers."""

    __slots__ = ()
    width = 64
    signedness = "signless"

    def __new__(cls) -> Self:
        return intern(cls, ())

    def render(self, show: Show) -> str:
        return "index"


class FloatType(Type):
    __slots__ = ("name", "width")
    FIELDS = ("name",)
    name: str
    width: int

    def __new__(cls, name: str) -> Self:
        return intern(cls, (name,))

    def _derive(self) -> None:
        self.width = FLOAT_WIDTHS[self.name]

    def render(self, show: Show) -> str:
        return self.name


class ComplexType(Type):
    __slots__ = FIELDS = ("element",)
    element: Type

    def __new__(cls, element: Type) -> Self:
        return intern(cls, (element,))

    def render(self, show: Show) -> str:
        return f"complex<{show(self.element)}>"


class ShapedType(Type):
    """A tensor, memref or vector. `shape` is None when it is unranked."""

    __slots__ = ("element", "shape")
    shape: tuple[int, ...] | None
    element: Type

    def with_shape(self, shape: Iterable[int] | None) -> Self:
        return type(self)(shape, *self.fields[1:])  # type: ignore[call-arg]

    def with_element(self, element: Type) -> Self:
        return type(self)(self.shape, element, *self.fields[2:])  # type: ignore[call-arg]

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    @property
    def size(self) -> int | None:
        """The number of elements, or None unless the shape is static."""
        return None if self.shape is None or DYNAMIC in self.shape else prod(self.shape)

    def _render(self, keyword: str, show: Show, *extras: Attribute | None) -> str:
        dims = "*x" if self.shape is None else "".join(["?x" if n == DYNAMIC else f"{n}x" for n in self.shape])
        rest = "".join([f", {extra.render_short(show)}" for extra in extras if extra is not None])
        return f"{keyword}<{dims}{show(self.element)}{rest}>"


class TensorType(ShapedType):
    __slots__ = ("encoding",)
    FIELDS = ("shape", "element", "encoding")
    encoding: Attribute | None

    def __new__(cls, shape: Iterable[int] | None, element: Type, encoding: Attribute | None = None) -> Self:
        return intern(cls, (None, element, None)) if shape is None else intern(cls, (tuple(shape), element, encoding))

    def render(self, show: Show) -> str:
        return self._render("tensor", show, self.encoding)


class MemRefType(ShapedType):
    """`layout` is None for the identity layout, and `memory_space` for the default space."""

    __slots__ = ("layout", "memory_space")
    FIELDS = ("shape", "element", "layout", "memory_space")
    layout: Attribute | None
    memory_space: Attribute | None

    def __new__(
        cls,
        shape: Iterable[int] | None,
        element: Type,
        layout: Attribute | None = None,
        memory_space: Attribute | None = None,
    ) -> Self:
        if shape is None or getattr(layout, "is_identity", False):
            layout = None
        return intern(cls, (None if shape is None else tuple(shape), element, layout, memory_space))

    def render(self, show: Show) -> str:
        return self._render("memref", show, self.layout, self.memory_space)


class VectorType(ShapedType):
    """`scalable` lists the positions of the dimensions written in brackets."""

    __slots__ = ("scalable",)
    FIELDS = ("shape", "element", "scalable")
    shape: tuple[int, ...]
    scalable: tuple[int, ...]

    def __new__(cls, shape: Iterable[int], element: Type, scalable: Iterable[int] = ()) -> Self:
        return intern(cls, (tuple(shape), element, tuple(scalable)))

    def render(self, show: Show) -> str:
        dims = "".join([f"[{n}]x" if i in self.scalable else f"{n}x" for i, n in enumerate(self.shape)])
        return f"vector<{dims}{show(self.element)}>"


class TupleType(Type):
    __slots__ = FIELDS = ("types",)
    types: tuple[Type, ...]

    def __new__(cls, types: Iterable[Type]) -> Self:
        return intern(cls, (tuple(types),))

    def render(self, show: Show) -> str:
        return f"tuple<{', '.join([show(item) for item in self.types])}>"


class FunctionType(Type):
    __slots__ = FIELDS = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> Self:
        return intern(cls, (tuple(inputs), tuple(results)))

    def render(self, show: Show) -> str:
        return f"({', '.join([show(item) for item in self.inputs])}) -> {results_text(self.results, show)}"


class NoneType(Type):
    __slots__ = ()

    def __new__(cls) -> Self:
        return intern(cls, ())

    def render(self, show: Show) -> str:
        return "none"


class DialectType(Type):
    """A type of some other dialect, kept as its text: `!stablehlo.token`."""

    __slots__ = FIELDS = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        return intern(cls, (text,))

    def render(self, show: Show) -> str:
        return self.text


def results_text(types: Sequence[Type], show: Show = str) -> str:
    """What follows an arrow: one type bare, and any other number in parentheses."""
    text = ", ".join([show(item) for item in types])
    return text if len(types) == 1 and not isinstance(types[0], FunctionType) else f"({text})"


def element_type(type: Type) -> Type:
    """The element type of a shaped type, and any other type itself."""
    return type.element if isinstance(type, ShapedType) else type


I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
F16, BF16, F32, F64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))
INDEX = IndexType()
