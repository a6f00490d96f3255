"""What one MLIR file holds. The reader fills this in, the printer writes it, and `Module` is what users get."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.dense import Blob
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.labels import Labels
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.parts import resource_keys

_RESOURCE = r'dense_resource<\s*"?([\w$.]+)"?\s*>'


class Contents:
    """`op` is the top `builtin.module`.

    `aliases` are the `#name` and `!name` definitions of the source. `resources` is its `{-# ... #-}` section, by
    section, group and key: hex strings as blobs, and other values as their text.

    A module that is only a share of its file has `guests`: the ops of other shares whose symbols it mentions.
    """

    def __init__(self, source: Source, registry: Registry) -> None:
        self.source = source
        self.registry = registry
        self.aliases: dict[str, Interned] = {}
        self.resources: dict[str, dict[str, dict[str, Blob | str]]] = {}
        self.guests: list[Op] | None = None
        self.labels = Labels()
        # That of the whole file, even in a share.
        self.whole_text = source.text

    @property
    def op(self) -> Op:
        return self._op

    @op.setter
    def op(self, op: Op) -> None:
        self._op, op.is_top = op, True

    @cached_property
    def labels_written(self) -> int:
        """A count that is past every `%r` number in the file, for a reader that has yet to meet them all."""
        return Labels.beyond(self.whole_text).count

    def need_whole(self) -> None:
        if self.guests is not None:
            raise Error("a rule looks beyond its function, in a share of a module")

    def live_resources(self) -> dict[str, dict[str, dict[str, Blob | str]]]:
        """`resources`, without the elements of the constants that rules have removed."""
        groups = self.resources.get("dialect_resources", {})
        blobs = groups.get("builtin", {})
        unused = blobs.keys() - resource_keys(self._held(), self.aliases) if blobs else set()
        dead = unused.intersection(re.findall(_RESOURCE, self.source.text)) if unused else unused
        if not dead:
            return self.resources
        groups = groups | {"builtin": {key: blob for key, blob in blobs.items() if key not in dead}}
        sections = self.resources | {"dialect_resources": {name: group for name, group in groups.items() if group}}
        return {name: section for name, section in sections.items() if section}

    def _held(self) -> Iterator[object]:
        for op in self.op.walk():
            yield op.attrs, op.result_types, op.loc
            for region in op.regions:
                yield from ((each.type, each.loc) for block in region.blocks for each in block.arguments)
