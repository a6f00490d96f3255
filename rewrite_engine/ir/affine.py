"""Affine expressions, maps and sets, and strided layouts."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from rewrite_engine.ir.attributes import Attribute
from rewrite_engine.ir.interned import Interned, Show
from rewrite_engine.ir.tables import intern

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
}


class AffineExpr(Interned):
    """A leaf, `AffineExpr("dim" | "symbol" | "constant", number)`, or `AffineExpr(operator, lhs, rhs)`.

    The operators are `+`, `*`, `mod`, `floordiv` and `ceildiv`. As in MLIR, `a - b` is `a + b * -1`.
    """

    __slots__ = FIELDS = ("kind", "lhs", "rhs")
    kind: str
    lhs: Any
    rhs: Any

    def __new__(cls, kind: str, lhs: AffineExpr | int, rhs: AffineExpr | None = None) -> Self:
        return intern(cls, (kind, lhs, rhs))

    @property
    def dim(self) -> int | None:
        """The position of the dimension, if this is a bare one."""
        return self.lhs if self.kind == "dim" else None

    @property
    def constant(self) -> int | None:
        return self.lhs if self.kind == "constant" else None

    def evaluate(self, dims: Sequence[Any], symbols: Sequence[Any] = ()) -> Any:
        """The value for these integers, or arrays of integers."""
        if self.rhs is None:
            return self.lhs if self.kind == "constant" else (dims if self.kind == "dim" else symbols)[self.lhs]
        return OPERATORS[self.kind](self.lhs.evaluate(dims, symbols), self.rhs.evaluate(dims, symbols))

    @property
    def _is_negation(self) -> bool:
        return self.kind == "*" and self.rhs.constant == -1 and self.lhs.constant is None

    def _term(self) -> str:
        return f"({self})" if self.kind == "+" else str(self)

    def _factor(self) -> str:
        return str(self) if self.rhs is None else f"({self})"

    def render(self, show: Show) -> str:
        if self.rhs is None:
            return f"{'' if self.kind == 'constant' else self.kind[0]}{self.lhs}"
        if self._is_negation:
            return f"-{self.lhs._factor()}"
        if self.kind != "+":
            return f"{self.lhs._factor()} {self.kind} {self.rhs._factor()}"
        if self.rhs._is_negation:
            return f"{self.lhs} - {self.rhs.lhs._term()}"
        if self.rhs.kind == "*" and (self.rhs.rhs.constant or 0) < -1:
            return f"{self.lhs} - {self.rhs.lhs._factor()} * {-self.rhs.rhs.lhs}"
        if (self.rhs.constant or 0) < 0:
            return f"{self.lhs} - {-self.rhs.lhs}"
        return f"{self.lhs} + {self.rhs._term()}"


def _variables(dims: int, symbols: int) -> str:
    text = f"({', '.join([f'd{i}' for i in range(dims)])})"
    return f"{text}[{', '.join([f's{i}' for i in range(symbols)])}]" if symbols else text


class AffineMapAttr(Attribute):
    """A map from `dims` dimensions and `symbols` symbols to `results`."""

    __slots__ = ("dims", "results", "symbols")
    FIELDS = ("dims", "symbols", "results")
    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    def __new__(cls, dims: int, symbols: int, results: Iterable[AffineExpr]) -> Self:
        return intern(cls, (dims, symbols, tuple(results)))

    @classmethod
    def of_dims(cls, dims: int, positions: Iterable[int]) -> Self:
        """The map that picks these dimensions."""
        return cls(dims, 0, [AffineExpr("dim", position) for position in positions])

    @classmethod
    def identity(cls, rank: int) -> Self:
        return cls.of_dims(rank, range(rank))

    @property
    def is_identity(self) -> bool:
        return self is self.identity(self.dims)

    def render(self, show: Show) -> str:
        return f"affine_map<{_variables(self.dims, self.symbols)} -> ({', '.join(map(str, self.results))})>"


class AffineSetAttr(Attribute):
    """Each constraint is `(lhs, relation, rhs)`, where the relation is `>=`, `<=` or `==`."""

    __slots__ = ("constraints", "dims", "symbols")
    FIELDS = ("dims", "symbols", "constraints")
    dims: int
    symbols: int
    constraints: tuple[tuple[AffineExpr, str, AffineExpr], ...]

    def __new__(cls, dims: int, symbols: int, constraints: Iterable[tuple[AffineExpr, str, AffineExpr]]) -> Self:
        return intern(cls, (dims, symbols, tuple(constraints)))

    def render(self, show: Show) -> str:
        constraints = ", ".join([f"{lhs} {relation} {rhs}" for lhs, relation, rhs in self.constraints])
        return f"affine_set<{_variables(self.dims, self.symbols)} : ({constraints})>"


class StridedLayoutAttr(Attribute):
    """`strided<[4, 1], offset: ?>`. Strides may be negative, so a dynamic stride or offset is None."""

    __slots__ = ("offset", "strides")
    FIELDS = ("strides", "offset")
    strides: tuple[int | None, ...]
    offset: int | None

    def __new__(cls, strides: Iterable[int | None], offset: int | None = 0) -> Self:
        return intern(cls, (tuple(strides), offset))

    def render(self, show: Show) -> str:
        offset, *strides = ["?" if number is None else str(number) for number in (self.offset, *self.strides)]
        return f"strided<[{', '.join(strides)}]{'' if self.offset == 0 else f', offset: {offset}'}>"
