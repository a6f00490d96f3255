"""Keys that tell rules' data apart by form: by names, types, attributes and numbers, not by which values they hold.

The promise: a computation that reads nothing but forms goes the same way for all data with one key. Each value, region
or block gets a place in `Seen` when it is first met, and the key says which of them are the same one. So what was
worked out for one lot can be `frozen`, and `thawed` for another.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.ops import NO_TYPE, Argument, Block, Op, Region, Result, Value
from rewrite_engine.ir.trails import Trail
from rewrite_engine.rules.runtime.values import Data, Remembering

if TYPE_CHECKING:
    from mypy_extensions import i64

# Past these sizes, a form is too unlikely to come again.
MAX_SEEN: Final = 128
_MAX_KEY: Final = 2048
# Data for which no key can be made.
NO_KEY: Final = object()


class Seen:
    """The first `count` of the `items`. One serves for firing after firing."""

    __slots__ = ("count", "items")

    def __init__(self) -> None:
        self.items: list[object] = []
        self.count: i64 = 0

    def add(self, item: object) -> None:
        if self.count < len(self.items):
            self.items[self.count] = item
        else:
            self.items.append(item)
        self.count += 1

    def place_of(self, item: object) -> i64:
        index: i64 = 0
        for other in self.items:
            if index == self.count:
                break
            if other is item:
                return index
            index += 1  # noqa: SIM113
        return -1


class Place:
    """Stands for the item at this index of what is seen."""

    def __init__(self, index: int) -> None:
        self.index = index


class _Several:
    def __init__(self, items: list[object]) -> None:
        self.items = items


class Unseen(Exception):
    """The data holds a value, region or block that has no place."""


# For other classes of data: `_SPELLED`, or else whether they remember an attribute.
_MARKS: Final[dict[type, object]] = {}
_PLACES: Final = [Place(index) for index in range(MAX_SEEN)]
_ENDS_BLOCK: Final = object()
_PARTS: Final = object()
_LIST: Final = object()
_END: Final = object()
_STRUCT: Final = object()
_SPELLED: Final = object()
_ATTRIBUTES: Final = OpAttributes
_FLOAT: Final = object()
_RESULTS: Final = object()
_TRUE: Final = object()
_FALSE: Final = object()


def _add_placed(key: Trail, seen: Seen, item: object, form: object) -> Trail | None:
    index = seen.place_of(item)
    if index >= 0:
        return key.then(_PLACES[index])
    if seen.count >= MAX_SEEN:
        return None
    seen.add(item)
    return key.then(form)


def _add_value(key: Trail, seen: Seen, value: Value) -> Trail | None:
    if value.type is not NO_TYPE or not isinstance(value, Op) or value.outputs is None:
        return _add_placed(key, seen, value, value.type)
    count = seen.count
    longer = _add_placed(key, seen, value, _RESULTS)
    return longer if longer is None or seen.count == count else _add_items(longer, seen, value.outputs)


def _add_items(key: Trail, seen: Seen | None, items: tuple[Data, ...]) -> Trail | None:
    if seen is not None and key.length + len(items) > _MAX_KEY:
        return None
    key = key.then(_LIST)
    for item in items:
        longer = add(key, seen, item)
        if longer is None:
            return None
        key = longer
    return key.then(_END)


def add(key: Trail, seen: Seen | None, data: Data) -> Trail | None:
    """A key with the data added, if that can be done. With no `seen`, values go in by identity."""
    kind = type(data)
    if kind is tuple:
        return _add_items(key, seen, cast("tuple[Data, ...]", data))
    if kind is str or kind is int or data is None:
        return key.then(data)
    if kind is _ATTRIBUTES:
        return key.then(_SPELLED).then(data)
    if kind is bool:
        return key.then(_TRUE if data else _FALSE)
    if kind is Op or kind is Argument or kind is Result or kind is Value:
        return key.then(data) if seen is None else _add_value(key, seen, data)
    if isinstance(data, (Region, Block)):
        return key.then(data) if seen is None else _add_placed(key, seen, data, kind)
    if kind is list:
        return _add_items(key, seen, tuple(cast("list[Data]", data)))
    if kind is dict:
        return _add_items(key.then(_STRUCT), seen, tuple(cast("dict[str, Data]", data).items()))
    if kind is float or kind is complex:
        # Equality would confuse the two zeros.
        return key.then(_FLOAT).then(repr(data))
    mark = _MARKS.get(kind)
    if mark is None:
        mark = _MARKS[kind] = _SPELLED if isinstance(data, Interned) else isinstance(data, Remembering)
    if mark is _SPELLED:
        return key.then(_SPELLED).then(data)
    return key.then(data.kind).then(data.attribute) if mark else None


def add_root(key: Trail, seen: Seen, root: Op) -> Trail | None:
    """Start `seen` afresh with an op, and add its form."""
    seen.count = 0
    key = key.then(root.name).then(root.attrs)
    longer = _add_value(key.then(_ENDS_BLOCK) if root.next is root.block.end else key, seen, root)
    if longer is None:
        return None
    key = longer
    for value in root.operands:
        longer = _add_value(key, seen, value)
        if longer is None:
            return None
        key = longer
    if not root.regions and not root.successors:
        return key.then(_END)
    longer = _add_items(key.then(_PARTS), seen, root.regions)
    return None if longer is None else _add_items(longer, seen, root.successors)


def is_plain(data: Data) -> bool:
    """Whether it holds no value, region or block."""
    kind = type(data)
    if kind is tuple or kind is dict:
        for item in data.values() if kind is dict else data:  # noqa: SIM110
            if not is_plain(item):
                return False
        return True
    return not isinstance(data, (Value, Region, Block))


def frozen(data: Data, seen: Seen) -> object:
    """The data with a `Place` for each value, region and block. Raises `Unseen`."""
    if is_plain(data):
        return data
    if type(data) is tuple:
        return _Several([frozen(item, seen) for item in data])
    index = seen.place_of(data)
    if index < 0:
        raise Unseen
    return Place(index)


def thawed(data: object, seen: Seen) -> Data:
    if isinstance(data, Place):
        return seen.items[data.index]
    if isinstance(data, _Several):
        return tuple(thawed(item, seen) for item in data.items)
    return data
