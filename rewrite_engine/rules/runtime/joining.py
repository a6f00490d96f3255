"""Finds the other roots of a rule among the users of the values that they share with the roots found so far.

The promise: the search costs the same for each root, however many users a value has.
"""

from __future__ import annotations

from itertools import product
from typing import Final

from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.rules.runtime.lineups import Lineups
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Items

# Of more like ops than `CROWD`, a root tries only the `NEAREST` on each side.
CROWD: Final = 128
NEAREST: Final = 8


class Join:
    """Where ops of one name, or of any if it is empty, hold what they share with another root.

    Each of `places` is the index of an operand, the bounds of a run of them, or None for any operand.
    """

    def __init__(self, read: Reader, name: str, places: Items, attributes: tuple[str, ...]) -> None:
        self.read = read
        self.name = name
        self.places = places
        self.attributes = attributes
        self._lineups = Lineups(read.placement.rewriter, self._keys, inside=False)

    def ops(self, choices: Items, attributes: Items, nearest: int) -> list[Op]:
        """Those that hold one of the `choices` at each place, and may have these attributes."""
        plain = tuple([_digest(value) for value in attributes])
        return [op for held in product(*choices) for op in self._holding(held, plain, nearest)]

    def _holding(self, held: Items, plain: Items, nearest: int) -> list[Op]:
        key, root = (held, plain), self.read.root
        values = [v for item in held for v in (item if isinstance(item, tuple) else (item,)) if isinstance(v, Value)]
        rarest = min(values, key=_uses, default=None)
        if rarest is not None and rarest.uses <= CROWD:
            return [user for user in rarest.users() if key in self._keys(user)]
        lineup = self._lineups.get(root.block, key)
        if lineup is None:
            return []
        if lineup.size <= CROWD:
            return [*lineup.onward(root, CROWD), *lineup.before(root, CROWD)]
        self.read.watchers.watch_all()
        return [*lineup.onward(root, nearest + 1), *lineup.before(root, nearest)]

    def _keys(self, op: Op) -> list[object]:
        if self.name and op.name != self.name:
            return []
        operands, definition = op.operands, self.read.registry.get(op.name)
        plain = tuple([_digest(self.read.attribute(op, name)) for name in self.attributes])
        if self.places == (None,):
            return [((value,), plain) for value in operands]
        orders = [operands]
        if definition is not None and definition.commutative and len(operands) > 1:
            orders.append([operands[1], operands[0], *operands[2:]])
        return [(tuple([_held(order, place) for place in self.places]), plain) for order in orders]


def _uses(value: Value) -> int:
    return value.uses


def _held(operands: list[Value], place: Data) -> Data:
    if isinstance(place, tuple):
        return tuple(operands[place[0] : place[1]])
    return operands[place] if -len(operands) <= place < len(operands) else None


def _digest(value: Data) -> object:
    """Hashable, and equal for attributes that a pattern finds equal."""
    if isinstance(value, tuple):
        return tuple([_digest(item) for item in value])
    if isinstance(value, dict):
        return frozenset([(name, _digest(item)) for name, item in value.items()])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, (int, str)) else None
