"""What one firing replaced, and with what. Finding out moves the module to just before or after it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.definitions import OpDef
from rewrite_engine.ir.journal import Became, Inserted, Rewired
from rewrite_engine.ir.ops import Op


class Form(NamedTuple):
    """An op at one moment. `definition` is that of the op whose meaning it has."""

    op: Op
    name: str
    definition: OpDef
    attrs: OpAttributes

    def attribute(self, name: str) -> Any:
        return self.definition.plain(self.attrs).get(name) if name in self.attrs.all else None

    @property
    def flags(self) -> frozenset[str]:
        return frozenset(self.attribute("fastmath") or ())


class Change(NamedTuple):
    """`replaced` are the matched ops that the replacement does not use."""

    replaced: list[Form]
    built: list[Form]


def seek_firing(recording: Recording, count: int) -> None:
    """Put the module as it was after this many firings."""
    firings, journal = recording.firings, recording.journal
    journal.seek(firings[count].start if count < len(firings) else len(journal.entries))


def _definition(recording: Recording, name: str) -> OpDef:
    registry = recording.module.registry
    return registry.get(registry.meaning(name)) or OpDef(name)


def _forms(recording: Recording, ops: list[Op]) -> list[Form]:
    return [Form(op, op.name, _definition(recording, op.name), op.attrs) for op in dict.fromkeys(ops)]


def touching(recording: Recording, firings: range, test: Callable[[Form], object]) -> list[int]:
    """The firings of rules that matched an op which passed the test at some time. The module stays as it is.

    The test may look at names and attributes only.
    """

    @cache
    def passes(name: str, attrs: OpAttributes) -> object:
        return test(Form(recording.module.op, name, _definition(recording, name), attrs))

    entries = recording.journal.entries
    once = {entry.op for entry in entries if isinstance(entry, Became) and passes(entry.name, entry.attrs)}
    return [
        index
        for index, fired in zip(firings, recording.firings[firings.start : firings.stop], strict=True)
        if fired.rule.span and any(op in once or passes(op.name, op.attrs) for op in (fired.root, *fired.matched))
    ]


def matched_by(recording: Recording, index: int) -> list[Form]:
    """The root, and the other ops that the source matched."""
    fired = recording.firings[index]
    seek_firing(recording, index)
    return _forms(recording, [fired.root, *fired.matched])


def built_by(recording: Recording, index: int) -> list[Op]:
    """The new ops, and those inside them. The module stays as it is."""
    firings, entries = recording.firings, recording.journal.entries
    own = entries[firings[index].start : firings[index + 1].start if index + 1 < len(firings) else None]
    return [op for entry in own if isinstance(entry, Became | Inserted) for op in entry.op.walk()]


def change_of(recording: Recording, index: int) -> Change:
    matched = matched_by(recording, index)
    seek_firing(recording, index + 1)
    entries = recording.journal.entries[recording.firings[index].start : recording.journal.position]
    built = dict.fromkeys(entry.op for entry in entries if isinstance(entry, Became | Inserted))
    used = [value for op in built for value in op.operands]
    used += [value for entry in entries if isinstance(entry, Rewired) for value in entry.values()[1:]]
    unused = {form.op for form in matched}.difference(built)
    for value in used:
        if (op := value.producer) in unused:
            unused.remove(op)
            used += op.operands
    return Change([form for form in matched if form.op in unused or form.op in built], _forms(recording, list(built)))
