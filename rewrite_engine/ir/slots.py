"""The named parts of an op's signature, and how an op's operands or results are shared among them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from rewrite_engine.ir.types import Type

Arity: TypeAlias = Literal["one", "optional", "many"]
_Item = TypeVar("_Item")


class Slot(NamedTuple):
    """A named operand, result, region or successor, or a group of them.

    `constraint` is the declared type, as the signature spells it. `accepts` tests one type against it. Slots that
    share a `variable` have the same type, or the type that `derive` makes from it. `fixed` is the only type allowed,
    where there is just one. A region's `terminator` is the op that its custom syntax leaves out. `family`
    is the name that all the allowed types share, and that a format may leave out.
    """

    name: str
    arity: Arity = "one"
    constraint: str = "any"
    accepts: Callable[[Type], bool] | None = None
    variable: str = ""
    derive: Callable[[Type], Type] | None = None
    fixed: Type | None = None
    terminator: str = ""
    family: str = ""

    def expected(self, bound: Mapping[str, Type]) -> Type | None:
        """The type this slot must have, given the types of the variables."""
        type = bound.get(self.variable)
        return self.derive(type) if type and self.derive else type or self.fixed


def split(items: Sequence[_Item], sizes: Iterable[int]) -> list[list[_Item]]:
    groups, start = [], 0
    for size in sizes:
        groups.append(list(items[start : start + size]))
        start += size
    return groups


def group_sizes(slots: Sequence[Slot], count: int) -> list[int]:
    """Share `count` values among slots: one for each single slot, and the rest equally among the others."""
    variable = len([slot for slot in slots if slot.arity != "one"])
    if not variable:
        return [1] * len(slots)
    share = (count - len(slots) + variable) // variable
    return [1 if slot.arity == "one" else share for slot in slots]
