"""A module: the top op, and what else its file held."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any

from rewrite_engine.diagnostics import Source, Span
from rewrite_engine.ir.bulk import BulkWork, collect_if_due
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.dense import ALIGNMENT_BYTES, Blob
from rewrite_engine.ir.interned import Lease
from rewrite_engine.ir.locations import LocationAttr, children_first
from rewrite_engine.ir.ops import Argument, Op, location_parts
from rewrite_engine.text.contents import Contents
from rewrite_engine.text.printer import Printer
from rewrite_engine.text.tools import printed_by
from rewrite_engine.text.top_level import read_contents

if TYPE_CHECKING:
    import networkx as nx

    from rewrite_engine.ir.journal import Journal


class Module(Contents):
    """A program. `opt` is the tool that it was read through, if any, which also prints its custom form."""

    def __init__(self, source: Source, registry: Registry) -> None:
        collect_if_due()
        super().__init__(source, registry)
        self.lease = Lease()
        self.runs = 0
        self.opt: str | None = None
        self.journal: Journal | None = None

    @cached_property
    def graph(self) -> nx.MultiDiGraph[Any]:
        """The dataflow graph. It is a view of the IR, and so is always current."""
        from rewrite_engine.ir.graph import dataflow_graph

        return dataflow_graph(self)

    def walk(self) -> Iterator[Op]:
        """Every op in the order of the text, starting with the top module."""
        return self.op.walk()

    def span(self, op: Op) -> Span:
        return Span(self.source, op.pos)

    def resource(self, key: str) -> bytes | None:
        """The elements of `dense_resource<key>`, if the file has them."""
        blob = self.resources.get("dialect_resources", {}).get("builtin", {}).get(key)
        return bytes(blob.after(ALIGNMENT_BYTES)) if isinstance(blob, Blob) else None

    def write(self, file: IO[str], generic: bool = False, locations: bool = False) -> None:
        """Write the text in pieces, so that it is never all in memory. A tool's text comes whole."""
        if self.opt and not generic:
            file.write(self.to_text(generic, locations))
            return
        with BulkWork():
            Printer(self.registry, generic, locations).module(self, file.write)

    def to_text(self, generic: bool = False, locations: bool = False, opt: str | None = None) -> str:
        if (tool := opt or self.opt) and not generic:
            return printed_by(tool, self.to_text(generic=True, locations=locations), locations)
        with BulkWork():
            return Printer(self.registry, generic, locations).module_text(self)

    def __str__(self) -> str:
        return self.to_text()

    def _located(self) -> Iterator[Op | Argument]:
        for op in self.walk():
            yield op
            for region in op.regions:
                for block in region.blocks:
                    yield from block.arguments

    def __getstate__(self) -> tuple[Any, ...]:
        """The ops as text, since pickle would recurse along their links."""
        locs = [tuple(location_parts(x.loc)) if isinstance(x.loc, tuple) else x.loc for x in self._located()]
        parts = [part for loc in locs if not isinstance(loc, int) for part in location_parts(loc)]
        named = {name: item for name, item in self.aliases.items() if isinstance(item, LocationAttr)}
        # Listing inner locations first keeps pickle from recursing along a call stack.
        shallow = children_first([part for part in parts if isinstance(part, LocationAttr)] + list(named.values()))
        positions = [op.pos for op in self.walk()]
        return shallow, named, locs, positions, self.to_text(generic=True), self.source, self.registry, self.opt

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, named, locs, positions, text, source, registry, opt = state
        twin = Module(Source(text, source.name), registry)
        read_contents(twin)
        vars(self).update(vars(twin), whole_text=source.text, source=source, opt=opt, aliases=twin.aliases | named)
        for holder, loc in zip(self._located(), locs, strict=True):
            holder.loc = loc
        for op, pos in zip(self.walk(), positions, strict=True):
            op.pos = pos
