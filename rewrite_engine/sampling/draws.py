"""Random choices that can be replayed, changed one at a time, and made simpler."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple, TypeAlias, TypeVar

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import Type

Item = TypeVar("Item")
Shape: TypeAlias = tuple[int, ...]
# A choice is known by the part of the program that asked for it, and by how many that part had asked for before.
Choices: TypeAlias = Mapping[tuple[str, int], int]

SIZES = (1, 2, 2, 2, 3, 3, 3, 4)
RANKS = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 1, 1, 2, 2, 0, 3, 4, 5, 5, 6)
# A program may have one long axis.
LONG_SIZES = (8, 5, 7, 16, 33, 64, 130)
MAX_SIZE, MAX_RANK, MAX_ELEMENTS = 4096, 8, 16_384
# The most choices for one program.
MAX_CHOICES = 4000
# Choices that a caller may give: the size of the long axis, and which size that is drawn it replaces.
LONG_SIZE, LONG_AXIS = ("/long", 0), ("/long", 1)
# Another: with 1 or 2, that axis has size 0 or 1 instead.
SHORT_SIZE = ("/short", 0)


class Hints(NamedTuple):
    """What a rule mentions, and so may depend on."""

    numbers: tuple[int | float, ...] = ()
    strings: tuple[str, ...] = ()
    types: tuple[Type, ...] = ()
    ops: tuple[str, ...] = ()
    # Those built-in functions that call for other programs.
    functions: tuple[str, ...] = ()


class Draws:
    """Gives the choices in `given` again, and takes the others from `random`. Choice 0 is always the simplest."""

    def __init__(self, random: Random | None, given: Choices, hints: Hints) -> None:
        self.random = random
        self.given = given
        self.hints = hints
        self.taken: dict[tuple[str, int], int] = {}
        # How much each choice can change when it is drawn again.
        self.breadth: dict[tuple[str, int], float] = {}
        self.place = ""
        self.shapes: list[Shape] = []
        self.elements: list[Type] = []
        # For each element type that was drawn, the choices that it took.
        self.element_choices: list[list[tuple[str, int]]] = []
        self._orders: list[Shape] = []
        self._counts: dict[str, int] = {}
        self._sizes = [n for n in hints.numbers if isinstance(n, int) and 4 < n <= MAX_SIZE]
        self._flagging = self.pick(("none", "none", "all", "some", "some"))
        self._usual_sizes = self.pick((SIZES, (2,), SIZES, (3,), SIZES, (1, 1, 1, 2, 2, 3)))
        # Many faults need several attributes at once to be other than plain, which separate choices seldom give.
        self.eventful = self.chance(0.25)
        self._empty = self.chance(0.08)
        self.place = "/long"
        self._long = self._next(1 << 20, 0)
        self._long_axis, usual = self.below(MAX_RANK), self.chance(0.1) * self.pick(LONG_SIZES)
        self._long = self._long or usual
        self.place = "/short"
        self._short = self._next(3, 0)
        self.place = ""
        self.most_elements = max(MAX_ELEMENTS, 4 * self._long)

    def _next(self, count: int, likelihood: float | None = None) -> int:
        number = self._counts[self.place] = self._counts.get(self.place, -1) + 1
        if len(self.taken) > MAX_CHOICES:
            raise Invalid("it takes too many choices")
        choice = self.given.get((self.place, number))
        if choice is None:
            roll = self.random.random() if self.random else 0
            choice = int(roll * count) if likelihood is None else int(roll > 1 - likelihood)
        choice = self.taken[self.place, number] = choice % count
        self.breadth[self.place, number] = min(count - 1, 8) if likelihood is None else likelihood + choice
        return choice

    def below(self, count: int) -> int:
        if count <= 0:
            raise Invalid("there is nothing to choose from")
        return self._next(count)

    def chance(self, likelihood: float) -> bool:
        return bool(self._next(2, likelihood))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[Item]) -> tuple[Item, ...]:
        left = list(items)
        return tuple([left.pop(self.below(len(left))) for _ in range(len(left))])

    def permutation(self, rank: int) -> Shape:
        """Often one that does nothing or undoes an earlier one, or that nearly does."""
        order = self.pick([tuple(range(rank)), *[each for each in self._orders if len(each) == rank]])
        found = list(self.shuffled(order) if self.chance(0.55) else order)
        if rank > 1 and self.chance(0.5):
            axis = rank - 2 - self.below(rank - 1) * self.chance(0.5)
            found[axis : axis + 2] = found[axis + 1], found[axis]
        self._orders += tuple(found), tuple(map(found.index, range(rank)))
        return tuple(found)

    def subset(self, items: Iterable[Item], likelihood: float = 0.5) -> tuple[Item, ...]:
        return tuple([item for item in items if self.chance(likelihood)])

    def axes(self, rank: int, count: int) -> Shape:
        """So many different dimensions, in order."""
        return tuple(sorted(self.shuffled(range(rank))[:count]))

    def flags(self, names: Sequence[str]) -> tuple[str, ...]:
        """The ops of one program tend to agree, since rules often ask for a flag on all of them."""
        return self.subset(names) if self._flagging == "some" else tuple(names) if self._flagging == "all" else ()

    def size(self) -> int:
        usual, self._long_axis = self._usual_size(), self._long_axis - 1
        if self._long_axis != -1:
            return usual
        return self._short - 1 if self._short else self._long or usual

    def _usual_size(self) -> int:
        if self._empty and self.chance(0.4):
            return 0
        if self._sizes and self.chance(0.15):
            return self.pick(self._sizes) * self.pick((1, 1, 1, 2)) + self.pick((0, 1, -1))
        return self.pick(self._usual_sizes)

    def sizes(self, rank: int) -> Shape:
        return tuple([self.size() for _ in range(rank)])

    def shape(self) -> Shape:
        # A rule that looks at so many axes may be wrong about the next two.
        ranks = [n + more for n in self.hints.numbers if type(n) is int and n > 2 for more in (0, 1, 2)]
        sizes = list(self.sizes(self.pick((*RANKS, *[int(rank) for rank in ranks if rank <= MAX_RANK]))))
        # Axes of size 1 among longer ones make ops that differ look alike.
        for _ in range(self.below(3) if self.eventful and 1 < len(sizes) < 4 else 0):
            sizes.insert(self.below(len(sizes) + 1), 1)
        return tuple(sizes)

    def element(self, candidates: Sequence[Type]) -> Type:
        """Often one that the program or the rule already has, since rules often ask for equal types."""
        start, found = len(self.taken), self.pick(candidates)
        known = [type for type in (*self.elements, *self.hints.types) if type in candidates]
        found = self.pick(known) if known and self.chance(0.35) else found
        self.element_choices.append(list(self.taken)[start:])
        self.elements.append(found)
        return found

    def parts(self, total: int, count: int) -> Shape:
        """So many sizes that add up to `total`. Few are 0 unless some must be."""
        least = int(total >= count and not self.chance(0.15))
        sizes = [least] * count
        left = total - least * count if count else 0
        while left:
            share = max(left // 8, 1)
            sizes[self.below(count)] += share
            left -= share
        return tuple(sizes)

    def reshaped(self, shape: Shape) -> Shape:
        """Another shape with as many elements."""
        self.shapes.append(shape)
        way = self.below(5)
        if way == 0:
            return self.pick([other for other in self.shapes if _factors(other) == _factors(shape)])
        if way == 1:
            return self.shuffled(shape)
        sizes = [size for size in shape if size != 1]
        if way > 2:
            sizes = [1] * (1 + self.below(3))
            for factor in _factors(shape):
                sizes[self.below(len(sizes))] *= factor
        for _ in range(self.below(3) if way == 2 else 0):
            sizes.insert(self.below(len(sizes) + 1), 1)
        return tuple(sizes)

    def narrowed(self, shape: Shape) -> Shape:
        """A shape of the same rank that broadcasts to this one."""
        return tuple([1 if self.chance(0.4) else size for size in shape]) if self.chance(0.5) else shape


def _factors(shape: Shape) -> list[int]:
    factors = []
    for size in shape:
        for prime in (2, 3):
            while size and size % prime == 0:
                factors.append(prime)
                size //= prime
        factors += [size] * (size != 1)
    return [0] if 0 in factors else sorted(factors)
