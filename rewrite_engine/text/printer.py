"""Printing modules and ops."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, Final

from rewrite_engine.diagnostics import Error
from rewrite_engine.ir.attributes import NO_ATTRIBUTES, DialectAttr, name_text
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.dense import Blob
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.ops import Block, Location, Op, Value
from rewrite_engine.ir.signals import heed_signals
from rewrite_engine.text.aliases import BLOB_MARK, Spelling
from rewrite_engine.text.contents import Contents
from rewrite_engine.text.memos import templates
from rewrite_engine.text.memos.templates import Hole, Template, Templates
from rewrite_engine.text.op_printer import OpPrinter

_BLOCK_LABEL: Final = r"(?a)\^(?:[0-9]+|[A-Za-z_$.-][\w$.-]*)"
# Pieces of text are joined in batches of about this many.
_BATCH: Final = 2048
# Rules can nest regions deeper than the reader allows, and compiled code has no check on recursion.
_MAX_DEPTH: Final = 1024


def result_names(results: Sequence[Value]) -> str:
    """`%a, %b:2 = `, or nothing."""
    if len(results) < 2 and (not results or "#" not in results[0].label):
        return f"{results[0].label} = " if results else ""
    names = []
    for name, group in groupby([result.label for result in results], lambda label: label.partition("#")[0]):
        labels = list(group)
        names.append(f"{name}:{len(labels)}" if "#" in labels[0] else name)
    return f"{', '.join(names)} = " if names else ""


class Printer(OpPrinter):
    def __init__(self, registry: Registry, generic: bool = False, locations: bool = False, memos: bool = True) -> None:
        super().__init__(generic, locations)
        self.registry = registry
        self._spelling = Spelling({}, None)
        self._pieces: list[str] = []
        # Joined pieces, which are held back unless there is somewhere to `_write` them at once.
        self._batches: list[str] = []
        self._write: Callable[[str], object] | None = None
        self._templates: dict[str, Templates] = {}
        self._memos = memos
        self._depth = 0
        self._well_formed: set[str] = set()

    def show(self, item: Interned) -> str:
        return self._spelling.show(item)

    def location(self, location: Location) -> str:
        if not self.locations:
            return ""
        # The location of a stand-in's argument is a mark.
        return location.text if isinstance(location, DialectAttr) else self._spelling.trailing(location)

    def module(self, module: Contents, write: Callable[[str], object]) -> None:
        """Write a module. The text is held back only while it is unknown which aliases must be defined above it."""
        self._write = None if module.aliases else write
        self._module(module)
        for piece in self._expanded():
            write(piece)

    def module_text(self, module: Contents) -> str:
        self._module(module)
        return self._joined()

    def text(self, op: Op) -> str:
        self._top(op, "")
        return self._joined()

    def _joined(self) -> str:
        if not self._spelling.blobs:
            return "".join(self._batches)
        # CPython grows the string in place, where `join` would hold every piece and the result at once.
        text = ""
        for piece in self._expanded():
            text += piece
        return text

    def _module(self, module: Contents) -> None:
        self._spelling = Spelling(module.aliases, module.source)
        self._top(module.op, "builtin")
        before, after = self._spelling.finish()
        self._batches = [before, *self._batches, "\n", after, self._resources(module)]

    def _top(self, op: Op, dialect: str) -> None:
        template = self._under(dialect).find(op)
        self._pieces.append(result_names(op.results) + template.head)
        self._fill(op, template, "\n")
        self._pieces.append(self.location(op.loc))
        self._flush()
        # They refer back to this printer.
        self._templates.clear()

    def _resources(self, module: Contents) -> str:
        def entries(table: dict[str, Any], indent: str) -> str:
            lines = []
            for key, value in table.items():
                if isinstance(value, dict):
                    value = f"{{{entries(value, indent + '  ')}\n{indent}}}"
                text = self._spelling.blob(value) if isinstance(value, Blob) else value
                lines.append(f"\n{indent}{name_text(key)}: {text}")
            return ",".join(lines)

        resources = module.live_resources()
        return f"\n{{-#{entries(resources, '  ')}\n#-}}\n" if resources else ""

    def _flush(self) -> None:
        heed_signals()
        self._batches.append("".join(self._pieces))
        self._pieces.clear()
        if self._write is not None:
            for piece in self._expanded():
                self._write(piece)

    def _expanded(self) -> Iterator[str]:
        """Empty the batches so far, with the hex digits of blobs filled in."""
        batches, self._batches = self._batches[::-1], []
        while batches:
            parts = batches.pop().split(BLOB_MARK) if self._spelling.blobs else [batches.pop()]
            yield parts[0]
            for index in range(1, len(parts), 2):
                for chunk in self._spelling.blobs[int(parts[index])].chunks():
                    yield chunk.hex().upper()
                yield parts[index + 1]

    def _under(self, dialect: str) -> Templates:
        found = self._templates.get(dialect)
        if found is None:
            found = self._templates[dialect] = Templates(self, dialect, self._memos)
        return found

    def _ops(self, op: Op, end: Op, newline: str, memo: Templates) -> None:
        """Print the ops from `op` up to `end`."""
        pieces = self._pieces
        while op is not end:
            t, operands = memo.find(op), op.operands
            if not t.simple:
                outputs = op.outputs
                pieces.append(newline)
                if outputs is None:
                    pieces.append(op.label)
                elif len(outputs):
                    pieces.append(result_names(outputs))
                pieces.append(t.first)
                self._fill(op, t, newline)
            elif len(operands) == 2:
                pieces.append(f"{newline}{op.label}{t.first}{operands[0].label}{t.second}{operands[1].label}{t.third}")
            elif operands:
                pieces.append(f"{newline}{op.label}{t.first}{operands[0].label}{t.second}")
            else:
                pieces.append(f"{newline}{op.label}{t.first}")
            if self.locations:
                pieces.append(self._spelling.trailing(op.loc))
            if len(pieces) >= _BATCH:
                self._flush()
            op = op.next

    def _fill(self, op: Op, template: Template, newline: str) -> None:
        """Print all that follows the template's head. `newline` is a line break and the op's indent."""
        pieces = self._pieces
        for hole in template.holes:
            kind = hole.kind
            if kind == templates.OPERAND:
                pieces.append(op.operands[hole.index].label)
            elif kind == templates.REGION:
                self._region(op.regions[hole.region].blocks, hole, newline, self._under(template.dialect))
            elif kind == templates.SUCCESSOR:
                pieces.append(self.successor(op.successors[hole.index]))
            elif kind == templates.NEWLINE:
                pieces.append(newline)
            else:
                argument = op.regions[hole.region].blocks[0].arguments[hole.index]
                pieces.append(argument.label if kind == templates.ARGUMENT else self.location(argument.loc))
            pieces.append(hole.text)

    def _region(self, blocks: list[Block], hole: Hole, newline: str, memo: Templates) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise Error(f"cannot print regions that nest more than {_MAX_DEPTH} deep")
        pieces, header, indented = self._pieces, hole.header, newline + "  "
        if len(blocks) > 1 or (header and blocks[0].label != "^bb0"):
            self._name_blocks(blocks)
        pieces.append("{")
        for block in blocks:
            if header:
                pieces.append(newline)
                pieces.append(self.successor(block))
                for argument in block.arguments:
                    pieces.append(", " if argument.index else "(")
                    pieces.append(self.parameter(argument))
                pieces.append("):" if block.arguments else ":")
            header, end = True, block.end
            if hole.terminator and self._is_implicit(end.prev, hole.terminator):
                end = end.prev
            self._ops(block.end.next, end, indented, memo)
        pieces.append(newline)
        pieces.append("}")
        self._depth -= 1

    def _is_implicit(self, op: Op, terminator: str) -> bool:
        if op.operands or op.name != terminator or op.outputs != () or op.attrs is not NO_ATTRIBUTES:
            return False
        return not op.regions and (not self.locations or isinstance(op.loc, int))

    def _name_blocks(self, blocks: list[Block]) -> None:
        """Keep each block's label, unless it is malformed or taken."""
        owners: dict[str, Block] = {}
        for block in blocks[:1] + blocks[:0:-1]:
            if block.label in self._well_formed or re.fullmatch(_BLOCK_LABEL, block.label):
                self._well_formed.add(block.label)
                owners[block.label] = block
        number = 0
        for block in blocks:
            if owners.get(block.label) is not block:
                while f"^bb{number}" in owners:
                    number += 1
                self.block_labels[block] = f"^bb{number}"
                number += 1


def op_text(op: Op, registry: Registry, generic: bool = False) -> str:
    """The text of one op with its regions, without aliases or locations."""
    with BulkWork():
        return Printer(registry, generic).text(op)
