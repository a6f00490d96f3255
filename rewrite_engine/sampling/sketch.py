"""One op in the making, as its sampler sees it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from rewrite_engine.ir.affine import AffineMapAttr, StridedLayoutAttr
from rewrite_engine.ir.definitions import Invalid, OpDef, Registry
from rewrite_engine.ir.types import MemRefType, ShapedType, TensorType, Type, element_type
from rewrite_engine.sampling.draws import Draws, Item, Shape

Sampler: TypeAlias = "Callable[[Sketch], object]"
# How an op runs a region. A formula is a plain op or two, such as a reduction's. The others compute at will, and the
# last two may have effects.
Running: TypeAlias = Literal["as a formula", "for each element", "in any order", "in order"]


class Step(NamedTuple):
    """An op on the arguments of a region that have these positions. Without a name, the first of those itself.

    With a `number`, it has one more operand, which holds that.
    """

    name: str
    operands: Sequence[int]
    attributes: Mapping[str, Any] = {}
    number: int | None = None


# The test of a loop that has no trip.
NEVER = Step("", (), number=0)


class Sketch(ABC):
    """Types here are static: they are the ones that values will have when the program runs.

    `result` is the type wanted of result number `position`, and `value` the numbers wanted in it, if any. A `free` op
    has no user to please. Where type inference cannot find the result types, they are `results`, or else `result`.
    So they are too if the sampler `insists`. An inferred type loses the axes that the sampler has `dropped`.
    """

    def __init__(self, registry: Registry, definition: OpDef, draws: Draws, result: Type, value: Any) -> None:
        self.registry = registry
        self.definition = definition
        self.draws = draws
        self.result = result
        self.value = value
        self.position = 0
        self.free = self.insists = False
        self.dropped: Shape = ()
        self.results: Sequence[Type] | None = None
        self.attributes: dict[str, Any] = {}

    @abstractmethod
    def operands(self, types: Sequence[Type], values: Sequence[Any] | None = None) -> list[Type]:
        """Make the next declared group of operands. Gives the types they came to have, which a rule may dictate."""

    @abstractmethod
    def count(self, least: int, most: int) -> int:
        """A size for the next group: in this range, unless the rule wants another."""

    @abstractmethod
    def shown(self) -> Type:
        """The type of the last operand as the program spells it, perhaps with dynamic sizes."""

    @abstractmethod
    def region(
        self,
        arguments: Sequence[Type],
        terminator: str,
        results: Sequence[Type],
        steps: Sequence[Step | None] = (),
        runs: Running = "as a formula",
    ) -> None:
        """Make the next region. Unless the rule says otherwise, `steps` give its results, or else any values do."""

    @abstractmethod
    def empty_region(self) -> None:
        """Make the next region one without blocks."""

    @abstractmethod
    def callee(self, attribute: str, results: Sequence[Type]) -> None:
        """Make a function from the operands to these results, and name it in an attribute."""

    @abstractmethod
    def wanted(self, name: str) -> Any:
        """The value that the rule asks of an attribute, if that is known yet."""

    @abstractmethod
    def mentions(self, name: str) -> bool:
        """Whether the rule asks anything of an attribute."""

    @abstractmethod
    def declared(self) -> Type:
        """`result` as the program will spell it, perhaps with dynamic sizes."""

    def operand(self, type: Type, value: Any = None) -> Type:
        return self.operands([type], [value])[0]

    def shaped_operand(self, shape: Iterable[int]) -> Shape:
        """Make an operand that differs from the result only in shape, and give the shape it came to have."""
        return shape_in(self.operand(self.like(shape)))

    def some_results(self, least: int = 0) -> list[Type]:
        """Types for an op that may have any number of results."""
        count = self.draws.pick((1, 1, 2, least)) if self.free and not self.position else self.position + 1
        return [self.result] * count

    def set(self, **attributes: Any) -> None:
        self.attributes.update(attributes)

    def choose(self, name: str, drawn: Any) -> Any:
        """Set an attribute that the operands' types will depend on."""
        wanted = self.wanted(name)
        self.attributes[name] = drawn if wanted is None else wanted
        return self.attributes[name]

    @property
    def dialect(self) -> str:
        return self.definition.meaning.partition(".")[0]

    @property
    def op_name(self) -> str:
        """The op's name within `dialect`."""
        return self.definition.meaning.partition(".")[2]

    @property
    def shape(self) -> Shape:
        return shape_in(self.result)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def element(self) -> Type:
        return element_type(self.result)

    def like(self, shape: Iterable[int]) -> ShapedType:
        return self.result.with_shape(shape) if isinstance(self.result, ShapedType) else TensorType(shape, self.result)


def shape_in(type: Type) -> Shape:
    return type.shape or () if isinstance(type, ShapedType) else ()


def with_element(type: Type, element: Type) -> Type:
    return type.with_element(element) if isinstance(type, ShapedType) else element


def without_axes(type: Type, axes: Shape) -> Type:
    def kept(items: Sequence[Item]) -> list[Item]:
        return [item for axis, item in enumerate(items) if axis not in axes]

    if isinstance(type, MemRefType) and isinstance(type.layout, StridedLayoutAttr):
        layout = StridedLayoutAttr(kept(type.layout.strides), type.layout.offset)
        return MemRefType(kept(shape_in(type)), type.element, layout, type.memory_space)
    return type.with_shape(kept(shape_in(type))) if isinstance(type, ShapedType) else type


def with_size(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis + 1 :])


def inserted(shape: Shape, axes: Iterable[int], sizes: Iterable[int]) -> Shape:
    """The shape that has `sizes` at `axes`, and `shape` elsewhere."""
    whole = list(shape)
    for axis, size in sorted(zip(axes, sizes, strict=True)):
        whole.insert(axis, size)
    return tuple(whole)


def transposing(name: str) -> Sampler:
    """The sampler of a transpose whose permutation has this name."""

    def sample(s: Sketch) -> None:
        order = s.choose(name, s.draws.permutation(s.rank))
        if sorted(order) != list(range(s.rank)):
            raise Invalid("the permutation is for another rank")
        s.shaped_operand([s.shape[order.index(axis)] for axis in range(s.rank)])

    return sample


def concatenating(name: str) -> Sampler:
    """The sampler of a concatenation whose axis has this name."""

    def sample(s: Sketch) -> None:
        axis, count = s.choose(name, s.draws.below(s.rank)), s.count(1, 3)
        if not 0 <= axis < s.rank:
            raise Invalid("the axis is for another rank")
        sizes = s.draws.sizes(count) if s.free else s.draws.parts(s.shape[axis], count)
        s.operands([s.like(with_size(s.shape, axis, size)) for size in sizes])

    return sample


def factor_maps(s: Sketch) -> tuple[AffineMapAttr, ...]:
    """The maps of a contraction. Each axis of the result comes from one factor or both, and the last loop is summed."""
    sides = [*[s.draws.pick(("l", "r", "l", "r", "lr")) for _ in s.shape], "lr"]
    loops = [s.draws.shuffled([loop for loop, own in enumerate(sides) if side in own]) for side in "lr"]
    return tuple([AffineMapAttr.of_dims(len(sides), each) for each in (*loops, range(s.rank))])


def passing(s: Sketch, count: int) -> list[Step | None]:
    """Some of the values that a region gives are its arguments in those places."""
    likelihood = s.draws.pick((0.0, 0.5, 1.0))
    return [Step("", [lane]) if s.draws.chance(likelihood) else None for lane in range(count)]


def counting(
    s: Sketch, test: Step, add: str, counter: Type, sign: int = 1
) -> tuple[list[Type], Step, list[Step | None]]:
    """For a loop whose last operand counts its turns: the types that it carries, its test, and its next values."""
    last = s.count(s.position + 2 - s.draws.chance(0.1), s.position + 3) - 1
    types = s.operands([*[s.result] * last, counter], [*[None] * last, s.draws.pick((0, 0, 1, -1))])
    if s.draws.chance(0.15):
        return types, NEVER, passing(s, last + 1)
    test = test._replace(operands=[last], number=sign * s.draws.pick((2, 0, 1, 3)))
    return types, test, [*passing(s, last), Step(add, [last], number=sign * s.draws.pick((1, 1, 2)))]


def sliding(s: Sketch, count: int, dilating: bool = True) -> tuple[int, int, int, int, int, int]:
    """A size, and the size, stride, dilation and low and high padding of a window that fits it `count` times."""
    draws = s.draws
    size, stride, dilation = draws.pick((1, 1, 2, 3)), draws.pick((1, 1, 1, 2)), draws.pick((1, 1, 1, 1 + dilating))
    reach = (size - 1) * dilation + 1
    low, high = (draws.below(size), draws.below(size)) if draws.chance(0.6) else (0, 0)
    whole = (count - 1) * stride + reach - low - high
    if whole < 1:
        whole, low, high = whole + low + high, 0, 0
    return whole if count else 0, size, stride, dilation, low, high


def columns(rows: Sequence[Sequence[int]], count: int) -> list[Shape]:
    return [tuple([row[column] for row in rows]) for column in range(count)]


def window(s: Sketch, strided: bool = True, shape: Shape | None = None) -> tuple[Shape, Shape, Shape, Shape]:
    """The shape of a whole, and the starts, limits and strides of a part of it that has this shape, or the result's."""
    draws, rows = s.draws, []
    partial = draws.chance(0.8)
    margins, steps = ((1, 2), (1, 2, 2, 3)) if draws.eventful else ((0, 0, 1, 2), (1, 1, 1, 2, 2, 3))
    for size in s.shape if shape is None else shape:
        cut = draws.eventful or (partial and draws.chance(0.7))
        start, spare = (draws.pick(margins), draws.pick(margins)) if cut else (0, 0)
        stride = draws.pick(steps) if cut and strided else 1
        limit = start + (size and (size - 1) * stride + 1 + draws.below(stride))
        rows.append((limit + spare, start, limit, stride))
    whole, starts, limits, strides = columns(rows, 4)
    return whole, starts, limits, strides


def padding(s: Sketch, general: bool) -> tuple[Shape, Shape, Shape, Shape]:
    """A shape, and the low, high and interior padding that give the result's. Only `general` may be negative."""
    draws, rows = s.draws, []
    padded, spacings = draws.chance(0.85), draws.pick(((0,), (0, 0, 1, 2), (0, 1, 2)))
    for size in s.shape:
        if not (draws.eventful or (padded and draws.chance(0.7))):
            rows.append((size, 0, 0, 0))
        elif general and (draws.eventful or draws.chance(0.5)):
            inner, gap = draws.size(), draws.pick(spacings)
            low = draws.pick((1, -1) if draws.eventful else (0, 0, 1, -1, 2))
            rows.append((inner, low, size - low - inner - gap * max(inner - 1, 0), gap))
        else:
            margin = draws.below(size + draws.chance(0.2)) if size else 0
            low = draws.below(margin + 1)
            rows.append((size - margin, low, margin - low, 0))
    inner_shape, lows, highs, gaps = columns(rows, 4)
    return inner_shape, lows, highs, gaps
