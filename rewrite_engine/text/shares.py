"""Cuts the text of a module between its functions, into shares that are modules by themselves, and joins their output.

The cuts are guessed from the indentation. A wrong guess gives a share that does not parse, and never another meaning,
since each share has the module's own first and last lines around it.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.labels import Labels
from rewrite_engine.text.module import Module
from rewrite_engine.text.top_level import read_contents

# With fewer lines, a share is not worth a process. With longer ones, it is mostly weights, which need no work.
LEAST_LINES = 5000
_LONGEST_LINES = 1000
_PREAMBLE = r"(?:[ \t]*(?:(?:[#!]|//).*)?\n)*"
_OPENING = r'(?:module\b|"builtin\.module").*\{\n'
_MENTION = r"@([\w$.-]*)"
_DEFINITION = r'(?:@|sym_name = ")([\w$.-]+)'


class Share(NamedTuple):
    """The offsets of its `own` functions, and those of the `guests` in other shares that they mention."""

    own: range
    guests: list[range]


class Layout:
    """The text before and after a module's ops, and `units` of those that each end with a region."""

    def __init__(self, source: Source) -> None:
        self.source = source
        text = source.text
        head = re.match(rf"({_PREAMBLE})({_OPENING}{_PREAMBLE})?", text)
        assert head
        wrapped = head[2] and text.find("\n}") == text.rfind("\n}") >= 0
        cuts, end = ([head.end()], text.rfind("\n}") + 1) if wrapped else ([head.end(1)], len(text))
        indent = re.compile(r"[ \t]*").match(text, cuts[0])
        assert indent
        while 0 < (at := text.find(f"\n{indent[0]}}}", cuts[-1], end)) < (cut := text.find("\n", at + 1, end) + 1):
            cuts.append(cut)
        # Ops without regions may follow the last unit, and are then part of it.
        if len(cuts) > 1 and not re.compile(_PREAMBLE).fullmatch(text, cuts[-1], end):
            cuts[-1] = end
        self.units = [range(start, stop) for start, stop in pairwise(cuts)]
        self._head = text[: cuts[0]] + ("" if wrapped else "module {\n")
        self._tail = ("" if wrapped else "\n}\n") + text[cuts[-1] :] if self.units else ""

    def shares(self, most: int) -> list[Share]:
        """About equal shares, or none where that would gain too little or have them read more than twice the text."""
        text, units = self.source.text, self.units
        lines = text.count("\n")
        if (
            len(units) < 2
            or len(text) > lines * _LONGEST_LINES
            or "{-#" in self._head
            or text.find("{-#", units[-1].start) >= 0
        ):
            return []
        needs = self._needs()
        starts, size = [unit.start for unit in units], units[-1].stop - units[0].start
        for count in range(min(most, lines // LEAST_LINES), 1, -1) if needs is not None else ():
            # A small first function is a share of its own, to show early whether the rules keep to functions.
            cuts = {0, int(len(units[0]) * 16 * count < size), len(units)}
            cuts.update(bisect_left(starts, starts[0] + size * index // count) for index in range(1, count))
            shares = [self._share(range(*pair), needs or []) for pair in pairwise(sorted(cuts))]
            read = sum(len(self._head + self._tail) + sum(map(len, [own, *guests])) for own, guests in shares)
            if read <= 2 * len(text) and max(len(share.own) for share in shares) < size * 2 // 3:
                return shares
        return []

    def _share(self, chosen: range, needs: Sequence[set[int]]) -> Share:
        guests = sorted({other for need in needs[chosen.start : chosen.stop] for other in need if other not in chosen})
        own = range(self.units[chosen[0]].start, self.units[chosen[-1]].stop)
        return Share(own, [self.units[index] for index in guests])

    def _needs(self) -> list[set[int]] | None:
        """For each unit, those that may define the symbols that it mentions. None if one is nowhere to be found."""
        text, homes = self.source.text, dict[str, int]()
        definition, mention = re.compile(_DEFINITION), re.compile(_MENTION)
        for index, unit in enumerate(self.units):
            for start, stop in self._outer_lines(unit):
                if found := definition.search(text, start, stop):
                    homes.setdefault(found[1], index)
        common = {homes[name] for name in mention.findall(self._head + self._tail) if name in homes}
        needs = []
        for unit in self.units:
            need, at = set(common), unit.start
            while (at := text.find("@", at, unit.stop)) >= 0:
                found = mention.match(text, at)
                if found is None or found[1] not in homes:
                    return None
                need.add(homes[found[1]])
                at = found.end()
            needs.append(need)
        return needs

    def _outer_lines(self, unit: range) -> Iterator[tuple[int, int]]:
        """Its lines up to the first that opens a region."""
        text, start = self.source.text, unit.start
        while start < unit.stop:
            stop = text.find("\n", start, unit.stop) + 1 or unit.stop
            yield start, stop
            start = unit.stop if text.endswith("{\n", start, stop) else stop

    def read(self, share: Share, registry: Registry, first_label: int) -> Module:
        """The share's module. Its `guests` are there to be looked up, and are no part of it."""
        text = self.source.text
        text = "".join([self._head, *[text[part.start : part.stop] for part in (share.own, *share.guests)], self._tail])
        module = Module(Source(text, self.source.name), registry)
        module.labels = Labels(first_label)
        read_contents(module, guests_from=len(self._head) + len(share.own))
        if any(op.pos < len(self._head) for op in module.op.children()):
            raise Error("the first line does not open the whole module")
        return module


def joined(texts: Sequence[memoryview]) -> list[bytes | memoryview]:
    """The text of the whole module from those of its shares. Each has aliases, a first line, ops and a last line."""
    aliases: dict[bytes, None] = {}
    bodies = []
    for text in texts:
        head = re.match(rf"((?:[#!]\S+ = .*\n)*)({_OPENING})".encode(), text)
        last = len(text) - 1
        while last and text[last - 1] != ord("\n"):
            last -= 1
        if head is None or text[last] != ord("}"):
            raise Error("an attribute of several lines stands outside the functions")
        aliases.update(dict.fromkeys(re.findall(rb".*\n", head[1])))
        bodies.append(text[head.end() : last])
        opening, closing = head[2], text[last:]
    return [*aliases, opening, *bodies, closing]
