"""Cuts the text of a module between its functions, into shares that are modules by themselves, and joins their output.

The cuts are guessed from the indentation. A wrong guess gives a share that does not parse, and never another meaning,
since each share has the module's own first and last lines around it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.text.module import Module
from rewrite_engine.text.top_level import read_contents

# With fewer lines, a share is not worth a process. With longer ones, it is mostly weights, which need no work.
LEAST_LINES = 5000
_LONGEST_LINES = 1000
# A process that has more lines than this takes them in turns, and uses the same memory for each.
MOST_LINES = 300_000
_PREAMBLE = r"(?:[ \t]*(?:(?:[#!]|//).*)?\n)*"
_OPENING = r'(?:module\b|"builtin\.module").*\{\n'
_MENTION = r"@([\w$.-]*)"
_GENERIC_DEFINITION = r'sym_name = "([\w$.-]+)'
# Lines are counted in so many stretches of so many characters.
_SAMPLES, _SAMPLE = 32, 4096


class Share(NamedTuple):
    """The offsets of its `own` functions, and those of the `guests` in other shares that they mention."""

    own: range
    guests: list[range]


def shares_wanted(text: str, processes: int) -> int:
    """How many shares the text may be worth, judged from a sample of its lines."""
    samples = range(0, len(text), max(len(text) // _SAMPLES, _SAMPLE))
    lines = sum(text.count("\n", at, at + _SAMPLE) for at in samples) * samples.step // _SAMPLE
    turns = lines // (MOST_LINES * processes) + 1
    return 1 if len(text) > lines * _LONGEST_LINES else min(lines // LEAST_LINES, processes * turns)


class Layout:
    """The text before and after a module's ops. It may be cut after any line that closes one of those.

    No other core can start before this is done, so it looks only near the cuts and at symbols.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        text = source.text
        head = re.match(rf"{_PREAMBLE}({_OPENING}{_PREAMBLE})?", text)
        assert head
        wrapped = bool(head[1])
        start, end = head.end(), text.rfind("\n}") + 1 if wrapped else len(text)
        indent = re.compile(r"[ \t]*").match(text, start)
        assert indent
        self._indent, self._ops = indent[0], range(start, end)
        # Aliases may follow the last op.
        if re.compile(_PREAMBLE).fullmatch(text, last := self._cut_before(end), end):
            self._ops = range(start, last)
        self._head = text[:start] + ("" if wrapped else "module {\n")
        self._tail = ("" if wrapped else "\n}\n") + text[self._ops.stop :]

    def _cut_before(self, offset: int) -> int:
        at = self.source.text.rfind(f"\n{self._indent}}}", self._ops.start, offset)
        return self._ops.start if at < 0 else self._cut_after(at)

    def _cut_after(self, offset: int) -> int:
        text, stop = self.source.text, self._ops.stop
        at = text.find(f"\n{self._indent}}}", offset, stop)
        return (at >= 0 and text.find("\n", at + 1, stop) + 1) or stop

    def shares(self, most: int) -> list[Share]:
        """About equal shares, or none where that would gain too little or have them read more than twice the text."""
        text, ops = self.source.text, self._ops
        for count in range(most, 1, -1) if ops else ():
            cuts = {ops.start, ops.stop, *(self._cut_after(ops[len(ops) * at // count]) for at in range(1, count))}
            if max(stop - start for start, stop in pairwise(sorted(cuts))) > len(ops) * 2 // 3:
                return []
            if self._needs is None or text.find("{-#", self._cut_before(ops.stop - 1)) >= 0:
                return []
            # A small first function is a share of its own, to show early whether the rules keep to functions.
            if ((first := self._cut_after(ops.start)) - ops.start) * 16 * count < len(ops):
                cuts.add(first)
            shares = [self._share(range(*pair), self._needs) for pair in pairwise(sorted(cuts))]
            read = sum(len(self._head + self._tail) + sum(map(len, [own, *guests])) for own, guests in shares)
            if read <= 2 * len(text):
                return shares
        return []

    def _share(self, own: range, needs: Sequence[tuple[int, int]]) -> Share:
        homes = {home for at, home in needs if (at in own or at not in self._ops) and home not in own}
        cuts = {self._cut_before(home): self._cut_after(home) for home in sorted(homes)}
        return Share(own, [range(*pair) for pair in cuts.items()])

    @cached_property
    def _needs(self) -> list[tuple[int, int]] | None:
        """Where each symbol is mentioned, and where it seems to be defined. None if an op's is nowhere to be found."""
        text, mention, at = self.source.text, re.compile(_MENTION), 0
        mentions: list[re.Match[str]] = []
        while (at := text.find("@", at)) >= 0 and (found := mention.match(text, at)):
            mentions.append(found)
            at = found.end()
        homes = self._homes(mentions)
        if any(found[1] not in homes for found in mentions):
            homes |= self._homes(re.finditer(_GENERIC_DEFINITION, text))
        if any(found[1] not in homes and found.start() in self._ops for found in mentions):
            return None
        return [(found.start(), homes[found[1]]) for found in mentions if found[1] in homes]

    def _homes(self, names: Iterable[re.Match[str]]) -> dict[str, int]:
        """The offsets of those that come first on a line of one of the module's own ops."""
        text, homes, done = self.source.text, dict[str, int](), 0
        for found in names:
            line = text.rfind("\n", done, found.start()) + 1
            is_first = line > 0 or done == 0
            if is_first and found[1] and found.start() in self._ops and text[line + len(self._indent)] not in " \t":
                homes.setdefault(found[1], found.start())
            done = found.end()
        return homes

    def read(self, share: Share, registry: Registry) -> Module:
        """The share's module. Its `guests` are there to be looked up, and are no part of it."""
        text = self.source.text
        text = "".join([self._head, *[text[part.start : part.stop] for part in (share.own, *share.guests)], self._tail])
        module = Module(Source(text, self.source.name), registry)
        module.whole_text = self.source.text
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
