"""The regions, blocks and locations of a module that is being read. The parser and its memo both build through this."""

from __future__ import annotations

import re
from typing import Any

from rewrite_engine.diagnostics import ParseError, Span
from rewrite_engine.ir.attributes import NO_ATTRIBUTES
from rewrite_engine.ir.definitions import OpDef, Slot
from rewrite_engine.ir.labels import Labels
from rewrite_engine.ir.locations import FileLoc, LocationAttr
from rewrite_engine.ir.ops import Argument, Block, Op, Region
from rewrite_engine.ir.trails import Trail
from rewrite_engine.ir.types import Type
from rewrite_engine.ir.verifier import verify_dominance
from rewrite_engine.text.contents import Contents
from rewrite_engine.text.scope import Scope


class Owner:
    """What the op that is being read means for its regions."""

    __slots__ = ("dialect", "is_function", "isolated", "name")

    def __init__(self, definition: OpDef | None) -> None:
        self.name = "builtin.module" if definition is None else definition.name
        self.isolated = definition is not None and definition.isolated
        self.is_function = self.isolated and not (definition and definition.symbol_table)
        self.dialect = "" if definition is None else definition.default_dialect


class _Labels:
    """The blocks of a region by their labels."""

    def __init__(self, first: Block | None) -> None:
        self.blocks = {} if first is None else {first.label: first}
        # For each label that has only been used, an offset at or before its first use.
        self.undefined: dict[str, int] = {}


class Frame:
    """An open region. `dialect` is the one whose ops need no prefix in it."""

    __slots__ = (
        "block",
        "depth",
        "dialect",
        "entry",
        "function",
        "labels",
        "mark",
        "outer",
        "owner",
        "region",
        "scope",
    )

    def __init__(self, owner: Owner, outer: Frame | None, scope: Scope, dialect: str) -> None:
        self.owner = owner
        self.outer = outer
        self.depth: int = 0 if outer is None else outer.depth + 1
        self.scope = scope
        self.mark = scope.mark() if outer is not None and scope is outer.scope else 0
        self.dialect = dialect
        self.region = Region()
        # The body of the outermost function that is open.
        self.function: Region | None = None if outer is None else outer.function
        if self.function is None and owner.is_function:
            self.function, self.region.fresh = self.region, 0
        scope.function = self.function
        self.block: Block | None = None
        # The entry block, if it has a label. Most regions have no other, and need no table.
        self.entry: Block | None = None
        self.labels: _Labels | None = None

    def labelled(self) -> _Labels:
        if self.labels is None:
            self.labels = _Labels(self.entry)
        return self.labels


class Builder:
    def __init__(self, module: Contents) -> None:
        self.module = module
        self.frame = Frame(Owner(None), None, Scope(module.source, module.labels), "")
        # The tree of the boundaries of regions, for the memo.
        self.boundaries = Trail()
        # Ops that `verify_placement` must see.
        self.placed: list[Op] = []
        # The regions of an op that is to be read again, and their closing braces, by their opening braces.
        self.read_ahead: dict[int, tuple[Region, int]] = {}
        # Ops and arguments whose `loc` is still text: a file position, or an alias that may be defined later.
        self._deferred: list[Op | Argument] = []

    def _error(self, message: str, pos: int) -> ParseError:
        return ParseError(message, Span(self.module.source, pos))

    def _error_at_name(self, message: str, name: str, pos: int) -> ParseError:
        """An error at the first place after `pos` that has this name."""
        use = re.compile(rf"{re.escape(name)}(?![\w$.-])").search(self.module.source.text, pos)
        return self._error(message, use.start() if use else pos)

    def labels(self) -> Labels:
        """The source of fresh labels, for the place that is being read."""
        labels = self.module.labels
        labels.reserve(self.frame.function, self.module.labels_written)
        return labels

    def fresh(self) -> str:
        return self.labels().take()

    def open(self, owner: Owner) -> Frame:
        outer = self.frame
        scope = Scope(self.module.source, self.module.labels, outer.scope) if owner.isolated else outer.scope
        self.frame = Frame(owner, outer, scope, owner.dialect or outer.dialect)
        return self.frame

    def close(self) -> Region:
        """End the innermost region. Text order is dominance unless a scope has branches or forward references."""
        frame = self.frame
        scope, outer, region = frame.scope, frame.outer, frame.region
        if frame.labels is not None and frame.labels.undefined and outer is not None:
            label, pos = next(iter(frame.labels.undefined.items()))
            raise self._error_at_name(f"undefined block '{label}'", label, pos)
        if len(region.blocks) > 1:
            scope.irregular = True
        if outer is not None and scope is outer.scope:
            scope.forget(frame.mark)
        elif scope.irregular:
            scope.close()
            verify_dominance(Op.create(frame.owner.name, [], NO_ATTRIBUTES, (), (), 0, [region]), self.module)
        if outer is not None:
            self.frame = outer
        return region

    def block(self) -> Block:
        """The block to append to. An entry block needs no header."""
        frame = self.frame
        if frame.block is None:
            frame.block = Block()
            frame.region.append(frame.block)
        return frame.block

    def block_named(self, label: str, pos: int) -> Block:
        labels = self.frame.labelled()
        block = labels.blocks.get(label)
        if block is None:
            block = labels.blocks[label] = Block(label)
            labels.undefined[label] = pos
        return block

    def start_block(self, label: str, pos: int) -> None:
        frame = self.frame
        if frame.block is None:
            block = frame.entry = Block(label)
        elif not frame.labelled().blocks and frame.block.last is None:
            raise self._error("this region's entry block has its arguments already, and takes no label", pos)
        else:
            block = self.block_named(label, pos)
            if frame.labelled().undefined.pop(label, None) is None:
                raise self._error(f"redefinition of block '{label}'", pos)
        frame.block = block
        frame.region.append(block)

    def add_argument(self, label: str, type: Type, pos: int, loc: Any) -> None:
        argument = self.block().add_argument(type, label, loc)
        self.frame.scope.define(label, argument, pos)
        if isinstance(loc, str):
            self._deferred.append(argument)

    def complete(self, region: Region, slot: Slot, pos: int) -> None:
        """Give a region the block and the terminator that it may leave out."""
        if not region.blocks:
            region.append(Block())
        registry, last = self.module.registry, region.blocks[-1].last
        known = None if last is None else registry.get(last.name)
        if slot.terminator and not (last and (last.name == slot.terminator or (known and known.terminator))):
            definition = registry.get(slot.terminator) or OpDef(slot.terminator)
            terminator = Op.create(definition.name, [], definition.attributes_from({}), (), (), pos)
            if definition.implied_regions:
                terminator.adopt(tuple(definition.implied_regions(terminator, self.fresh)))
            region.blocks[-1].append(terminator)
            self.placed.append(terminator)

    def locate(self, op: Op, location: Any, implied: bool) -> None:
        """Give an op the location written after it. Regions that its syntax `implied` share it."""
        self._locate(op, location)
        if implied and op.regions:
            for block in op.blocks():
                for argument in block.arguments:
                    self._locate(argument, location)
                for inner in block:
                    self._locate(inner, location)

    def _locate(self, holder: Op | Argument, location: Any) -> None:
        holder.loc = location
        if isinstance(location, str):
            self._deferred.append(holder)

    def resolve_locations(self) -> None:
        """Replace the text of each deferred location by the location."""
        known: dict[object, LocationAttr] = {}
        for holder in self._deferred:
            location = known.get(holder.loc)
            if location is None:
                location = known[holder.loc] = self._location(str(holder.loc), holder)
            holder.loc = location

    def _location(self, text: str, holder: Op | Argument) -> LocationAttr:
        if text.startswith('"'):
            file, _, position = text[1:].partition('":')
            return FileLoc(file, position)
        location = self.module.aliases.get(text)
        if not isinstance(location, LocationAttr):
            pos = holder.pos if isinstance(holder, Op) else 0
            raise self._error_at_name(f"'{text}' is not defined as a location", text, pos)
        return location
