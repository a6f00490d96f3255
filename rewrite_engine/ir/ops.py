"""Values, ops, blocks and regions.

An op with exactly one result is that result, so a matcher steps from operand to producer without a lookup. Op names
are interned with `sys.intern`, and types and attributes are interned too, so all three compare with `is`.

A reader may build IR with the methods here. After that, every change goes through `ir.rewriter`.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final, TypeAlias, cast

from rewrite_engine.ir.attributes import NO_ATTRIBUTES

if TYPE_CHECKING:
    from mypy_extensions import i32, u8

    from rewrite_engine.ir.attributes import Attribute, OpAttributes
    from rewrite_engine.ir.types import Type

# An offset into the module's source, a location attribute, or a tuple of these that stands for their fusion.
Location: TypeAlias = "int | Attribute | tuple[Location, ...]"

# How an op keeps its location. None stands for its `pos`, and some ops for the fusion of theirs, last first, with that.
Origin: TypeAlias = "Location | tuple[Op, ...] | None"

# Ops with more operands than this are never searched operand by operand on a hot path.
WIDE: Final = 32
# Stands in `Op.type` where `outputs` has the results.
NO_TYPE: Final = cast("Type", None)
# Shared by the ops that close the rings of blocks.
_NO_OPERANDS: Final[list[Value]] = []


class Value:
    """An SSA value.

    `name` is the op's name when the value is an op, and empty otherwise. `label` is how the text refers to it: `%0`,
    `%arg1`, `%2#1`. `uses` counts the operands that hold it. `links` lists each user once per use, and may also list
    former users: dropping a use only lowers the count, which keeps that O(1). Read it through `users()`.
    """

    __slots__ = ("label", "links", "name", "type", "uses", "watched")

    name: str
    type: Type
    label: str
    links: Op | list[Op] | None
    # Compiled, these share a word with the first two fields of `Op`, which makes an op a tenth smaller.
    uses: i32
    # False as long as no run has had to hear of changes to it.
    watched: bool

    def __init__(self, type: Type, label: str) -> None:
        self.name = ""
        self.type = type
        self.label = label
        self.uses = 0
        self.watched = False
        self.links = None

    @property
    def producer(self) -> Op | None:
        """The op that defines this value, or None for a block argument."""
        return None

    def add_use(self, user: Op) -> None:
        links = self.links
        if not self.uses or links is None:
            self.links = user
        elif isinstance(links, list):
            links.append(user)
        else:
            self.links = [links, user]
        self.uses += 1

    def users(self) -> list[Op]:
        """The ops that use this value, each once."""
        links = self.links
        if not self.uses or links is None:
            return []
        if not isinstance(links, list):
            return [links]
        if len(links) != self.uses:
            live = [op for op in _distinct(links) if op.live]
            links = [op for op in live for _ in range(1 if len(op.operands) > WIDE else op.operands.count(self))]
            if len(links) != self.uses or sum(len(op.operands) > WIDE for op in live) > 1:
                links = [op for op in live for _ in range(op.operands.count(self))]
            self.links = links
        return _distinct(links)

    def __repr__(self) -> str:
        return self.label

    def __format__(self, spec: str) -> str:
        return format(repr(self), spec)

    def __str__(self) -> str:
        """Distinct for each value, since graph writers tell nodes apart by this and labels recur between functions."""
        return f"{self!r} at {id(self):#x}"


def _distinct(ops: list[Op]) -> list[Op]:
    if len(ops) == 2:
        return [ops[0]] if ops[0] is ops[1] else [ops[0], ops[1]]
    return list(dict.fromkeys(ops))


class Result(Value):
    """One result of an op that has several."""

    __slots__ = ("index", "op")

    def __init__(self, op: Op, index: int, type: Type, label: str) -> None:
        super().__init__(type, label)
        self.op = op
        self.index = index

    @property
    def producer(self) -> Op:
        return self.op


class Argument(Value):
    """A block argument."""

    __slots__ = ("block", "index", "loc")

    def __init__(self, block: Block, index: int, type: Type, label: str, loc: Location) -> None:
        self.name = ""
        self.type = type
        self.label = label
        self.uses = 0
        self.watched = False
        self.links = None
        self.block = block
        self.index = index
        self.loc = loc


class Op(Value):
    """An operation, and also its result when it has exactly one.

    `outputs` is None in that case. Otherwise it holds the results, and `type` is meaningless. `pos` is the offset in
    the module's source of this op, or of the op it replaced. `live` is zero until the op is part of a module and after
    it is erased; a driver may keep any other 8-bit number there. The op of a module itself `is_top`.
    The `pos` of a `stray` op says nothing of its place in its block.
    """

    __slots__ = (
        "attrs", "block", "is_top", "live", "next", "operands", "origin", "outputs", "pos", "prev", "regions",
        "stray", "successors",
    )  # fmt: skip
    __deletable__ = ("block", "next", "prev")

    live: u8
    is_top: bool
    stray: bool
    block: Block
    prev: Op
    next: Op

    def __init__(self, name: str, operands: list[Value], attrs: OpAttributes, type: Type, label: str, pos: int) -> None:
        """A detached op with one result. `create` makes any other."""
        self.name = name
        self.operands = operands
        self.attrs = attrs
        self.type = type
        self.label = label
        self.pos = pos
        self.origin: Origin = None
        self.uses = 0
        self.watched = False
        self.live = 0
        self.is_top = self.stray = False
        self.links = None
        self.outputs: tuple[Result, ...] | None = None
        self.regions: tuple[Region, ...] = ()
        self.successors: tuple[Block, ...] = ()

    @staticmethod
    def create(
        name: str,
        operands: list[Value],
        attrs: OpAttributes,
        types: Sequence[Type],
        labels: Sequence[str],
        pos: int,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
    ) -> Op:
        """A detached op with one label for each result type."""
        name = sys.intern(name)
        if len(types) == 1:
            op = Op(name, operands, attrs, types[0], labels[0], pos)
        else:
            op = Op(name, operands, attrs, NO_TYPE, "", pos)
            op.outputs = tuple([Result(op, index, type, labels[index]) for index, type in enumerate(types)])
        if regions:
            op.adopt(tuple(regions))
        if successors:
            op.successors = tuple(successors)
        return op

    def adopt(self, regions: tuple[Region, ...]) -> None:
        """Make these the regions of a detached op."""
        self.regions = regions
        for region in regions:
            region.parent = self

    @property
    def loc(self) -> Location:
        return self.pos if self.origin is None else location_of(self.origin, self.pos)

    @loc.setter
    def loc(self, location: Location) -> None:
        self.origin = location

    @property
    def producer(self) -> Op:
        return self

    @property
    def results(self) -> tuple[Value, ...]:
        return (self,) if self.outputs is None else self.outputs

    @property
    def result_types(self) -> tuple[Type, ...]:
        return (self.type,) if self.outputs is None else tuple([result.type for result in self.outputs])

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    @property
    def parent(self) -> Op | None:
        """The op whose region holds this one."""
        if self.is_top:
            return None
        try:
            block = self.block
        except AttributeError:
            return None
        return block.region.parent

    def place_before(self, anchor: Op) -> None:
        """Link this op into the anchor's block. Its operands do not learn of it until `activate`."""
        self.prev = previous = anchor.prev
        self.next = anchor
        self.block = anchor.block
        previous.next = anchor.prev = self

    def activate(self, stamp: u8 = 1) -> None:
        """Count this op, but none nested in it, as a user of its operands."""
        self.live = stamp
        for value in self.operands:
            value.add_use(self)

    def ancestor_in(self, region: Region) -> Op | None:
        """This op or the one around it that stands directly in `region`, if there is one."""
        op = self
        while (parent := op.parent) is not None:
            if op.block.region is region:
                return op
            op = parent
        return None

    def blocks(self) -> list[Block]:
        """The blocks of all its regions."""
        return [block for region in self.regions for block in region.blocks]

    def children(self) -> Iterator[Op]:
        """The ops directly inside this one's regions."""
        for region in self.regions:
            for block in region.blocks:
                end = block.end
                op = end.next
                while op is not end:
                    yield op
                    op = op.next

    def walk(self) -> Iterator[Op]:
        """This op and every op nested in it, in the order of the text."""
        yield self
        stack = [self.children()] if self.regions else []
        while stack:
            for op in stack[-1]:
                yield op
                if op.regions:
                    stack.append(op.children())
                    break
            else:
                stack.pop()

    def nested(self) -> list[Op]:
        """`walk` as a list, which is quicker where all of it is wanted."""
        found = [self]
        self.add_inner(found)
        return found

    def add_inner(self, found: list[Op]) -> None:
        for region in self.regions:
            for block in region.blocks:
                op = block.end.next
                while op is not block.end:
                    found.append(op)
                    if op.regions:
                        op.add_inner(found)
                    op = op.next

    def __repr__(self) -> str:
        results = ", ".join(result.label for result in self.results)
        return f"{results}{' = ' if results else ''}{self.name}({', '.join(v.label for v in self.operands)})"


class Block:
    """Arguments and a ring of ops. `end` closes the ring, and has no name. Placing an op before it appends."""

    __slots__ = ("arguments", "end", "label", "region")

    region: Region

    def __init__(self, label: str = "^bb0") -> None:
        self.label = label
        self.arguments: list[Argument] = []
        self.end = end = Op("", _NO_OPERANDS, NO_ATTRIBUTES, NO_TYPE, "", 0)
        end.outputs = ()
        end.prev = end.next = end
        end.block = self

    def add_argument(self, type: Type, label: str, loc: Location) -> Argument:
        argument = Argument(self, len(self.arguments), type, label, loc)
        self.arguments.append(argument)
        return argument

    def append(self, op: Op) -> None:
        """`place_before` the end and `activate`, in one step since every op that is read takes it."""
        op.next = end = self.end
        op.prev = previous = end.prev
        op.block = self
        previous.next = end.prev = op
        op.live = 1
        for value in op.operands:
            if value.uses:
                value.add_use(op)
            else:
                value.links, value.uses = op, 1

    @property
    def last(self) -> Op | None:
        return None if self.end.prev is self.end else self.end.prev

    def ops(self) -> list[Op]:
        """Quicker than iterating, where all of them are wanted."""
        found, op = [], self.end.next
        while op is not self.end:
            found.append(op)
            op = op.next
        return found

    def __iter__(self) -> Iterator[Op]:
        end = self.end
        op = end.next
        while op is not end:
            yield op
            op = op.next


class Region:
    """`fresh` is -1, unless this is the body of a function that counts its own `Labels`."""

    __slots__ = ("blocks", "fresh", "parent")

    parent: Op

    def __init__(self, blocks: Sequence[Block] = ()) -> None:
        self.blocks: list[Block] = list(blocks)
        self.fresh = -1
        for block in self.blocks:
            block.region = self

    def append(self, block: Block) -> None:
        block.region = self
        self.blocks.append(block)


def location_of(origin: Origin, pos: int) -> Location:
    if isinstance(origin, tuple) and origin and isinstance(origin[0], Op):
        return (*[op.pos for op in reversed(origin)], pos)
    return pos if origin is None else cast("Location", origin)


def location_parts(location: Location) -> list[int | Attribute]:
    """The offsets and attributes in a location, in order and each once."""
    parts: dict[int | Attribute, None] = {}
    seen: set[int] = set()
    stack = [location]
    while stack:
        item = stack.pop()
        if not isinstance(item, tuple):
            parts[item] = None
        elif id(item) not in seen:
            seen.add(id(item))
            stack.extend(reversed(item))
    return list(parts)
