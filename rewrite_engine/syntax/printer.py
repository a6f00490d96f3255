"""Printing modules and ops.

Ops that differ only in their labels share a template, which is made by printing a stand-in for the first of them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby, repeat
from typing import TYPE_CHECKING, Any

from rewrite_engine.ir.attributes import NO_ATTRIBUTES, name_text
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.dense import Blob
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.ops import Block, Location, Op, Region, Value
from rewrite_engine.syntax.aliases import BLOB_MARK, Spelling
from rewrite_engine.syntax.op_printer import NEWLINE_MARK, REGION_MARK, OpPrinter
from rewrite_engine.syntax.outline import outline

if TYPE_CHECKING:
    from rewrite_engine.syntax.module import Module

_OPERAND_MARK = "\0"
_BLOCK_LABEL = re.compile(r"\^(?:[0-9]+|[A-Za-z_$.-][\w$.-]*)", re.ASCII)
# Lines are handed on in batches of this many.
_BATCH = 2048
# Past this many templates, one is made only for a form that comes a second time.
_EAGER_TEMPLATES = 1 << 10


def result_names(results: Sequence[Value]) -> str:
    """`%a, %b:2 = `, or nothing."""
    names = []
    for name, group in groupby([result.label for result in results], lambda label: label.partition("#")[0]):
        labels = list(group)
        names.append(f"{name}:{len(labels)}" if "#" in labels[0] else name)
    return f"{', '.join(names)} = " if names else ""


class Printer(OpPrinter):
    def __init__(self, registry: Registry, generic: bool = False, locations: bool = False) -> None:
        super().__init__(generic, locations)
        self.registry = registry
        self._spelling = Spelling({}, None)
        self._out: list[str] = []
        self._write: Callable[[str], object] | None = None
        # By default dialect: the pieces of text around operands that print in order, and formats for any others.
        self._templates: dict[str, tuple[dict[Any, Any], dict[Any, str]]] = {}
        self._seen: set[int] = set()

    def show(self, item: Interned) -> str:
        return self._spelling.show(item)

    def location(self, location: Location) -> str:
        if not self.locations:
            return ""
        return f" loc({self._spelling.trailing(location)})"

    def module(self, module: Module, write: Callable[[str], object]) -> None:
        """Write a module. The text is held back only while it is unknown which aliases must be defined above it."""
        self._write = None if module.aliases else write
        for piece in self._module_pieces(module):
            write(piece)

    def module_text(self, module: Module) -> str:
        return self._joined(self._module_pieces(module))

    def text(self, op: Op) -> str:
        self._op(op, "\n", "")
        return self._joined(self._expanded())[1:]

    def _joined(self, pieces: Iterator[str]) -> str:
        if not self._spelling.blobs:
            return "".join(pieces)
        # CPython grows the string in place, where `join` would hold every piece and the result at once.
        text = ""
        for piece in pieces:
            text += piece
        return text

    def _module_pieces(self, module: Module) -> Iterator[str]:
        self._spelling = Spelling(module.aliases, module.source)
        self._op(module.op, "\n", "builtin", first=True)
        before, after = self._spelling.finish()
        self._out = [before, *self._out, "\n", after, self._resources(module)]
        return self._expanded()

    def _resources(self, module: Module) -> str:
        def entries(table: dict[str, Any], indent: str) -> str:
            lines = []
            for key, value in table.items():
                if isinstance(value, dict):
                    value = f"{{{entries(value, indent + '  ')}\n{indent}}}"
                text = self._spelling.blob(value) if isinstance(value, Blob) else value
                lines.append(f"\n{indent}{name_text(key)}: {text}")
            return ",".join(lines)

        return f"\n{{-#{entries(module.resources, '  ')}\n#-}}\n" if module.resources else ""

    def _expanded(self) -> Iterator[str]:
        """Empty the text so far, with the hex digits of blobs filled in."""
        out, self._out = self._out[::-1], []
        while out:
            parts = out.pop().split(BLOB_MARK) if self._spelling.blobs else [out.pop()]
            yield parts[0]
            for number, text in zip(parts[1::2], parts[2::2], strict=True):
                for chunk in self._spelling.blobs[int(number)].chunks():
                    yield chunk.hex().upper()
                yield text

    def _op(self, op: Op, newline: str, dialect: str, first: bool = False) -> None:
        """Print any op. `newline` is a line break and the op's indent."""
        text, custom = self.op_text(op, dialect)
        regions = self.regions
        pieces = text.replace(NEWLINE_MARK, newline).split(REGION_MARK)
        self._out.append(f"{'' if first else newline}{result_names(op.results)}{pieces[0]}")
        inner = self.definition.default_dialect if custom else ""
        for piece, (region, header, terminator) in zip(pieces[1:], regions, strict=True):
            self._region(region, header, terminator, newline, inner)
            self._out.append(piece)
        if self.locations:
            self._out.append(self.location(op.loc))

    def _region(self, region: Region, header: bool, terminator: str, newline: str, dialect: str) -> None:
        self._name_blocks(region.blocks)
        self._out.append("{")
        for block in region.blocks:
            if header or block is not region.blocks[0]:
                arguments = ", ".join([self.parameter(argument) for argument in block.arguments])
                self._out.append(f"{newline}{self.successor(block)}{f'({arguments})' if arguments else ''}:")
            last = block.end.prev
            self._ops(
                block.end.next, last if self._is_implicit(last, terminator) else block.end, f"{newline}  ", dialect
            )
        self._out.append(f"{newline}}}")

    def _is_implicit(self, op: Op, terminator: str) -> bool:
        if not terminator or op.name != terminator or op.operands or op.results or op.attrs is not NO_ATTRIBUTES:
            return False
        return not op.regions and (not self.locations or isinstance(op.loc, int))

    def _name_blocks(self, blocks: Sequence[Block]) -> None:
        """Keep each block's label, unless it is malformed or taken."""
        owners = {block.label: block for block in blocks[:1] + blocks[:0:-1] if _BLOCK_LABEL.fullmatch(block.label)}  # type: ignore[operator]
        fresh = (label for label in map("^bb{}".format, count()) if label not in owners)
        for block in blocks:
            self.block_labels[block] = block.label if owners.get(block.label) is block else next(fresh)

    def _ops(self, op: Op, end: Op, newline: str, dialect: str) -> None:
        """Print the ops from `op` up to `end`. This loop writes most of a large file."""
        known, located = self._templates.setdefault(dialect, ({}, {}))[0].get, self.locations
        while op is not end:
            lines = [""]
            line: str | None = ""
            for _ in repeat(None, _BATCH):
                if op is end:
                    break
                operands = op.operands
                if op.regions or op.successors:
                    t = None
                elif len(operands) == 2:
                    a, b = operands
                    if t := known((op.name, op.attrs, op.type, a.type, b.type)):
                        line = f"{op.label}{t[0]}{a.label}{t[1]}{b.label}{t[2]}"
                elif len(operands) == 1:
                    a = operands[0]
                    if t := known((op.name, op.attrs, op.type, a.type)):
                        line = f"{op.label}{t[0]}{a.label}{t[1]}"
                elif t := not operands and known((op.name, op.attrs, op.type)):
                    line = op.label + t[0]
                if not t and (line := self._line(op, dialect)) is None:
                    break
                lines.append(f"{line}{self.location(op.loc)}" if located else line)  # type: ignore[arg-type]
                op = op.next
            self._out.append(newline.join(lines))
            if line is None:
                self._op(op, newline, dialect)
                op = op.next
            if self._write and (len(lines) > _BATCH or len(self._out) > _BATCH):
                for piece in self._expanded():
                    self._write(piece)

    def _line(self, op: Op, dialect: str) -> str | None:
        """The text of an op by a template, which is made if need be. None if it must print regions or successors."""
        region = outline(op) if op.regions and not self.generic else None
        if op.successors or (op.regions and region is None):
            return None
        pieces, formats = self._templates[dialect]
        types = [value.type for value in op.operands]
        key = (op.name, op.attrs, op.type if op.outputs is None and not region else (op.result_types, region), *types)
        names = f"{op.label} = " if op.outputs is None else result_names(op.outputs)
        if key not in formats:
            if len(formats) > _EAGER_TEMPLATES and hash(key) not in self._seen and not region:
                self._seen.add(hash(key))
                return names + self.op_text(op, dialect)[0].replace(NEWLINE_MARK, " ")
            parts = self._stand_in_text(op, dialect).split(_OPERAND_MARK)
            if op.outputs is None and not region and len(types) < 3 and parts[1::2] == ["0", "1"][: len(types)]:
                pieces[key] = (f" = {parts[0]}", *parts[2::2])
            escaped = [part.replace("{", "{{").replace("}", "}}") for part in parts]
            format = "".join([f"{{{part}}}" if i & 1 else part for i, part in enumerate(escaped)])
            formats[key] = "" if self.regions else format
        return names + formats[key].format(*[value.label for value in op.operands]) if formats[key] else None

    def _stand_in_text(self, op: Op, dialect: str) -> str:
        """The op's text with each operand's number, between marks, in place of its label."""
        operands = [Value(value.type, f"{_OPERAND_MARK}{i}{_OPERAND_MARK}") for i, value in enumerate(op.operands)]
        stand_in = Op.create(op.name, operands, op.attrs, op.result_types, ["%"] * len(op.results), op.pos)
        stand_in.regions, stand_in.loc = op.regions, op.loc
        return self.op_text(stand_in, dialect)[0].replace(NEWLINE_MARK, " ")


def op_text(op: Op, registry: Registry, generic: bool = False) -> str:
    """The text of one op with its regions, without aliases or locations."""
    with BulkWork():
        return Printer(registry, generic).text(op)
