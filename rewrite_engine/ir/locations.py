"""Location attributes: what stands in `loc(...)`."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from typing import Self

from rewrite_engine.ir.attributes import Attribute, quoted
from rewrite_engine.ir.interned import Show
from rewrite_engine.ir.tables import intern


class LocationAttr(Attribute):
    __slots__ = ()

    @property
    def children(self) -> tuple[LocationAttr, ...]:
        return ()

    def body(self, inner: Callable[[LocationAttr], str], show: Show) -> str:
        """The text inside `loc(...)`, with `inner` spelling each of the `children`."""
        raise NotImplementedError

    def render(self, show: Show) -> str:
        def inner(location: LocationAttr) -> str:
            return location.body(inner, show)

        return f"loc({inner(self)})"


class UnknownLoc(LocationAttr):
    __slots__ = ()

    def __new__(cls) -> Self:
        return intern(cls, ())

    def body(self, inner: Callable[[LocationAttr], str], show: Show) -> str:
        return "unknown"


class FileLoc(LocationAttr):
    """`"file":line:column`. `position` is what follows the file's name: `3:7`, or a range such as `3:7 to :12`."""

    __slots__ = FIELDS = ("file", "position")
    file: str
    position: str

    def __new__(cls, file: str, position: str) -> Self:
        return intern(cls, (file, position))

    def body(self, inner: Callable[[LocationAttr], str], show: Show) -> str:
        return f"{quoted(self.file)}:{self.position}"


class NameLoc(LocationAttr):
    __slots__ = ("child", "name")
    FIELDS = ("name", "child")
    name: str
    child: LocationAttr | None

    def __new__(cls, name: str, child: LocationAttr | None = None) -> Self:
        return intern(cls, (name, child))

    @property
    def children(self) -> tuple[LocationAttr, ...]:
        return () if self.child is None else (self.child,)

    def body(self, inner: Callable[[LocationAttr], str], show: Show) -> str:
        return quoted(self.name) if self.child is None else f"{quoted(self.name)}({inner(self.child)})"


class CallSiteLoc(LocationAttr):
    __slots__ = FIELDS = ("callee", "caller")
    callee: LocationAttr
    caller: LocationAttr

    def __new__(cls, callee: LocationAttr, caller: LocationAttr) -> Self:
        return intern(cls, (callee, caller))

    @property
    def children(self) -> tuple[LocationAttr, ...]:
        return self.callee, self.caller

    def body(self, inner: Callable[[LocationAttr], str], show: Show) -> str:
        return f"callsite({inner(self.callee)} at {inner(self.caller)})"


class FusedLoc(LocationAttr):
    __slots__ = ("metadata", "parts")
    FIELDS = ("parts", "metadata")
    parts: tuple[LocationAttr, ...]
    metadata: Attribute | None

    def __new__(cls, parts: Iterable[LocationAttr], metadata: Attribute | None = None) -> Self:
        return intern(cls, (tuple(parts), metadata))

    @property
    def children(self) -> tuple[LocationAttr, ...]:
        return self.parts

    def body(self, inner: Callable[[LocationAttr], str], show: Show) -> str:
        metadata = "" if self.metadata is None else f"<{show(self.metadata)}>"
        return f"fused{metadata}[{', '.join([inner(part) for part in self.parts])}]"


def children_first(roots: Iterable[LocationAttr], skip: Container[LocationAttr] = ()) -> list[LocationAttr]:
    """These locations and those inside them, each once and after its children. Call stacks can be very deep."""
    done: dict[LocationAttr, None] = {}
    stack = list(roots)[::-1]
    while stack:
        height = len(stack)
        for child in stack[-1].children[::-1]:
            if child not in done and child not in skip:
                stack.append(child)
        if len(stack) == height and (location := stack.pop()) not in skip:
            done[location] = None
    return list(done)
