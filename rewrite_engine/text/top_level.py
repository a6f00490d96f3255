"""Reading a whole text: its ops, its alias definitions and its resources."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from rewrite_engine.ir.attributes import NO_ATTRIBUTES
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.ir.dense import Blob
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.verifier import verify_placement
from rewrite_engine.text.constants import hex_string
from rewrite_engine.text.contents import Contents
from rewrite_engine.text.memos.placement import unlike
from rewrite_engine.text.op_parser import OpParser

Item = TypeVar("Item")

_TOP = "builtin.module"


def read_contents(module: Contents, memos: bool = True, guests_from: int | None = None) -> None:
    """Read and verify the module's source. Ops that stand outside a module are put in one."""
    with BulkWork():
        p = OpParser(module)
        if not memos:
            p.drop_memo()
        builder = p.builder
        block = builder.block()
        while not p.done:
            _top_level_item(p)
        p.drop_memo()
        region = builder.close()
        builder.resolve_locations()
        only = block.last if block.last is block.end.next else None
        if only and only.name == _TOP:
            module.op = only
            del only.block, only.prev, only.next
        else:
            module.op = Op.create(_TOP, [], NO_ATTRIBUTES, (), (), 0, [region])
            module.op.activate()
            builder.placed.append(module.op)
        module.labels.enter(None)
        if guests_from is not None:
            _set_guests_aside(module, guests_from)
            builder.placed = [op for op in builder.placed if op.pos < guests_from]
        verify_placement(unlike(builder.placed, module.registry) if memos else builder.placed, module)


def _set_guests_aside(module: Contents, offset: int) -> None:
    module.guests = [op for op in module.op.children() if op.pos >= offset]
    for op in module.guests:
        op.prev.next, op.next.prev = op.next, op.prev


def _top_level_item(p: OpParser) -> None:
    if p.next_character in "#!":
        p.define_aliases()
    elif p.accept("{-#"):
        if not p.at("#-}"):
            p.separated(lambda: _resource_section(p))
        p.expect("#-}")
    elif p.next_character in "}^":
        raise p.expected("an op")
    else:
        p.ops()


def _resource_section(p: OpParser) -> None:
    def entries(item: Callable[[], Item]) -> list[tuple[str, Item]]:
        def entry() -> tuple[str, Item]:
            key = p.name()
            p.expect(":")
            return key, item()

        return p.delimited("{", entry, "}")

    def value() -> Blob | str:
        start, blob = p.pos, hex_string(p)
        if blob is None and p.text.startswith('"0x', start):
            raise p.expected("an even number of hex digits")
        if blob is None:
            p.name()
        return p.text[start : p.end] if blob is None else blob

    if p.peek_keyword() not in ("dialect_resources", "external_resources"):
        raise p.expected("'dialect_resources' or 'external_resources'")
    section = p.module.resources.setdefault(p.keyword(), {})
    p.expect(":")
    for group, items in entries(lambda: entries(value)):
        section.setdefault(group, {}).update(items)
