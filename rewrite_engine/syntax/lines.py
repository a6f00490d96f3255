"""A memo in front of the op parser, for lines that differ only in their value names.

Its promise: replaying a line builds the op that the parser would have built. It learns each form from the parser, and
hands back any line about which there is doubt, so every error is the parser's.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, count, repeat
from operator import add
from typing import TYPE_CHECKING, Any, NamedTuple

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.ops import Block, Location, Op
from rewrite_engine.ir.types import Type
from rewrite_engine.syntax.outline import Outline, outline, outlined_region
from rewrite_engine.syntax.scope import group_labels
from rewrite_engine.syntax.state import Use

if TYPE_CHECKING:
    from rewrite_engine.syntax.op_parser import OpParser

_RESULT_NAMES = r"%[\w$.-]+(?:\s*:\s*\d+)?\s*(?:,\s*%[\w$.-]+(?:\s*:\s*\d+)?\s*)*="
RESULT_NAMES = re.compile(_RESULT_NAMES, re.ASCII)
# What cannot continue the op on the line before.
_FRESH_START = re.compile(rf'{_RESULT_NAMES}|\}}|\^[\w$.-]+:|"[\w.]+"\(|[a-z]\w*\.|return |call ', re.ASCII)
# A location that is resolved once the whole text is read, and that is blanked like a name: `"file":1:2`.
FILE_LOCATION = r'"[ !$-\[\]-~]*":(?:0|[1-9][0-9]*):(?:0|[1-9][0-9]*)(?=\))'
_NAMES = r"(%[\w$.-]+)"
_NAMES_AND_LOCATIONS = rf"(%[\w$.-]+|(?<= loc\(){FILE_LOCATION})"
_BLANK = "\0"
# Lines are prepared this many characters at a time.
_WINDOW = 1 << 16
_MAX_FORMS = 1 << 14
# Past this many forms, a line is learnt only when it comes a second time.
_EAGER_FORMS = 1 << 10
# The shapes of line that have code of their own: one result, and that many plainly named operands in order.
_OTHER = -1


class _Form(NamedTuple):
    """What a line says apart from its names. `operands` gives each one's place among the names, suffix and type."""

    name: str
    attrs: OpAttributes
    types: tuple[Type, ...]
    groups: tuple[int, ...]
    operands: tuple[tuple[int, str, Type], ...]
    # The place of a deferred location among the names, or -1.
    alias: int
    loc: Location | None
    region: Outline | None
    placed: bool


class Line(NamedTuple):
    """A line that the memo does not know: its text with names blanked, and its extent."""

    key: str
    start: int
    end: int


class LineMemo:
    def __init__(self, parser: OpParser) -> None:
        self._parser = parser
        # For each default dialect, what each known line means, laid out for `_run`.
        self._forms: dict[str, dict[str, tuple[Any, ...]]] = {}
        self._seen: set[int] = set()
        # The window: each line's key, its offset and the place of its first name. A last offset marks the end.
        self._keys: list[str] = []
        self._starts = [0]
        self._firsts = [0]
        self._names: list[str] = []

    def _prepare(self, start: int) -> None:
        text = self._parser.text
        chunk = text[start : max(text.rfind("\n", start, start + _WINDOW), start)]
        self._starts = list(map(add, accumulate(map(len, chunk.split("\n")), initial=0), count(start)))
        if _BLANK in chunk or " loc(%" in chunk:
            chunk = "\n" * chunk.count("\n")
        names = _NAMES_AND_LOCATIONS if ' loc("' in chunk else _NAMES
        parts = re.split(names, chunk.replace(" loc(#", " loc(%"), flags=re.ASCII)
        self._names = parts[1::2]
        self._keys = _BLANK.join(parts[::2]).split("\n")
        self._firsts = list(accumulate(map(str.count, self._keys, repeat(_BLANK)), initial=0))

    def _line_at(self, pos: int) -> int:
        """The index of the line whose first token is at `pos`, or -1."""
        p = self._parser
        start = p.text.rfind("\n", p.end, pos) + 1
        if not start:
            return -1
        if not self._starts[0] <= start < self._starts[-1]:
            self._prepare(start)
        return bisect_right(self._starts, start) - 1

    def replay(self, block: Block) -> Line | None:
        """Append the ops of the known lines that come next. Returns the line after them, if it starts with a token."""
        p = self._parser
        forms = self._forms.setdefault(p.default_dialect, {})
        while (first := self._line_at(p.pos)) >= 0:
            index = self._run(block, forms, first) if self._keys[first] in forms else first
            if index > first:
                p.advance(self._starts[index] - 1)
                if _FRESH_START.match(p.text, p.pos) or p.done:
                    continue
                index -= 1
                self._take_back(block.end.prev)
            return Line(self._keys[index], self._starts[index], self._starts[index + 1] - 1)
        return None

    def _take_back(self, op: Op) -> None:
        """Undo the last line, because the next one may be more of the same op."""
        p = self._parser
        op.prev.next, op.next.prev = op.next, op.prev
        op.live = 0
        for value in op.operands:
            value.uses -= 1
        for result in op.results:
            p.scope.values.pop(result.label.removesuffix("#0"), None)
            p.scope.values.pop(result.label, None)
        if p.placed and p.placed[-1] is op:
            p.placed.pop()
        p.advance(op.pos)

    def _run(self, block: Block, forms: dict[str, tuple[Any, ...]], first: int) -> int:
        """Replay lines of the window from `first`, and return the index of the first that cannot be.

        This loop reads most of a large file, so it repeats `Op.__init__`, `Block.append` and `Value.add_use` inline.
        """
        keys, starts, firsts, names = self._keys, self._starts, self._firsts, self._names
        values: dict[str, Any] = self._parser.scope.values
        deferred = self._parser.deferred
        end = block.end
        last = end.prev
        new = Op.__new__
        for index in range(first, len(keys)):
            try:
                arity, name, attrs, type, type_a, type_b, indent, alias, form = forms[keys[index]]
                n = firsts[index]
                if arity == 2:
                    a = values[names[n + 1]]
                    b = values[names[n + 2]]
                    if a.type is not type_a or b.type is not type_b:
                        break
                    operands = [a, b]
                elif arity == 1:
                    a = values[names[n + 1]]
                    if a.type is not type_a:
                        break
                    operands = [a]
                elif arity == 0:
                    operands = []
                else:
                    last.next, end.prev = end, last
                    if not self._build(block, form, n, starts[index] + indent):
                        break
                    last = end.prev
                    continue
            except KeyError:
                break
            op: Any = new(Op)
            op.label = label = names[n]
            if values.setdefault(label, op) is not op:
                break
            op.name = name
            op.attrs = attrs
            op.type = type
            op.operands = operands
            op.pos = op.loc = starts[index] + indent
            op.uses = 0
            op.live = 1
            op.links = op.outputs = None
            op.regions = op.successors = ()
            op.block = block
            op.prev = last
            last.next = op
            last = op
            for a in operands:
                uses = a.uses
                if not uses:
                    a.links = op
                elif a.links.__class__ is list:
                    a.links.append(op)
                else:
                    a.links = [a.links, op]
                a.uses = uses + 1
            if alias:
                op.loc = names[n + alias]
                deferred.append(op)
        else:
            index = len(keys)
        last.next, end.prev = end, last
        return index

    def _build(self, block: Block, form: _Form, n: int, pos: int) -> bool:
        """Replay a line of any shape, whose names start at `n`. False if the parser must look at it."""
        p, names = self._parser, self._names
        values = p.scope.values
        operands = [values[names[n + place] + suffix] for place, suffix, _ in form.operands]
        groups = list(zip(names[n : n + len(form.groups)], form.groups, strict=True))
        if [value.type for value in operands] != [type for _, _, type in form.operands]:
            return False
        regions = [outlined_region(form.region, p.module.labels, pos)] if form.region else ()
        op = Op.create(form.name, operands, form.attrs, form.types, group_labels(groups), pos, regions)
        block.append(op)
        p.scope.define_results(op, groups)
        if location := names[n + form.alias] if form.alias >= 0 else form.loc:
            p.locate(op, location, implied=True)
        if form.placed:
            p.placed.append(op)
        return True

    def remember(self, line: Line, op: Op, uses: Sequence[Use], groups: Sequence[tuple[str, int]]) -> None:
        """Learn from the op that the parser has just read, if it took up exactly this line."""
        p = self._parser
        forms = self._forms[p.default_dialect]
        if len(forms) > _EAGER_FORMS and hash(line.key) not in self._seen:
            if len(self._seen) > _MAX_FORMS:
                self._seen.clear()
            self._seen.add(hash(line.key))
            return
        deferred = isinstance(op.loc, str)
        named = len(groups) + len(uses)
        if not (line.key and p.end <= line.end <= p.pos) or op.successors or op.attrs.bulky:
            return
        if line.key.count(_BLANK) != named + deferred or (op.outputs != () and not groups):
            return
        if deferred and f" loc({_BLANK})" not in line.key:
            return
        region = outline(op) if op.regions else None
        if op.regions and region is None:
            return
        places = {pos: place for place, pos in enumerate(sorted([use.pos for use in uses]), len(groups))}
        operands = tuple(
            [
                (places[use.pos], "".join(use.label.partition("#")[1:]), value.type)
                for use, value in zip(uses, op.operands, strict=True)
            ]
        )
        loc = None if deferred or isinstance(op.loc, int) else op.loc
        placed = bool(p.placed) and p.placed[-1] is op
        sizes = tuple([size for _, size in groups])
        form = _Form(
            op.name, op.attrs, op.result_types, sizes, operands, named if deferred else -1, loc, region, placed
        )
        plain = op.outputs is None and len(uses) < 3 and loc is None and not (placed or op.regions)
        plain = plain and all([item[:2] == (place, "") for place, item in enumerate(operands, 1)])  # noqa: C419
        type_a, type_b, *_ = [value.type for value in op.operands] + [None, None]
        if len(forms) >= _MAX_FORMS:
            forms.clear()
        arity, indent = len(uses) if plain else _OTHER, op.pos - line.start
        forms[line.key] = (arity, op.name, op.attrs, op.type, type_a, type_b, indent, named * deferred, form)
