"""Turns a live run into records, in one pass over its journal.

The promise: the records grow with the input plus the edits. Whatever can be large, such as an attribute or a fused
location, is written once as a numbered term, and an edit holds only what it changes.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from rewrite_engine.drivers.apply import with_declarations
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.attributes import Attribute, OpAttributes
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.ir.definitions import OpDef, Registry
from rewrite_engine.ir.dense import Blob
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.journal import Became, Entry, Erased, Headed, Inserted, Listed, Moved, Retyped, Rewired
from rewrite_engine.ir.locations import CallSiteLoc, FusedLoc, LocationAttr, NameLoc, children_first
from rewrite_engine.ir.ops import Argument, Block, Location, Op, Result, Value, location_of
from rewrite_engine.ir.types import Type
from rewrite_engine.opdef.declare import declare
from rewrite_engine.rules.runtime.stages import CANCEL_CASTS, ERASE_UNUSED, RuleInfo
from rewrite_engine.text.module import Module
from rewrite_engine.trace.brief import binding_text
from rewrite_engine.trace.records import VERSION, WITH_BLOCKS, Record, Records, ending, header


def encode(recording: Recording, registry: Registry) -> Records:
    """`registry` is the one that the module had before the run."""
    module, journal = recording.module, recording.journal
    rules = [*dict.fromkeys(rule for ruleset in recording.rulesets for rule in ruleset), ERASE_UNUSED, CANCEL_CASTS]
    numbers = {rule: number for number, rule in enumerate(rules)}
    encoder, firings = _Encoder(), []
    ends = [*(fired.start for fired in recording.firings[1:]), len(journal.entries)]

    def replay() -> Record:
        journal.seek(0)
        first = encoder.input(module, with_declarations(registry, *recording.rulesets))
        for fired, end in zip(recording.firings, ends, strict=False):
            record = {"kind": "firing", "rule": fired.rule.name, "definition": numbers[fired.rule]}
            record["matched"] = [encoder.number(op) for op in dict.fromkeys((fired.root, *fired.matched))]
            record["bindings"] = dict(zip(fired.rule.variables, map(binding_text, fired.bindings), strict=False))
            for position in range(fired.start, end):
                encoder.edit(journal.entries[position])
                journal.step_to(position + 1)
            firings.append(encoder.close(record))
        return first

    with BulkWork(), _users_in_order(module):
        first = journal.revisit(replay)
    version = WITH_BLOCKS if any(isinstance(entry, Listed | Headed) for entry in journal.entries) else VERSION
    return Records(
        header(version), _rules(recording, rules), first, firings, ending(recording.outcome, recording.error)
    )


@contextmanager
def _users_in_order(module: Module) -> Iterator[None]:
    """Seeking shuffles each value's users, whose order steers the worklist, and so could alter a later run."""
    used = {value for op in module.walk() for value in op.operands}
    saved = [(value, value.links[:]) for value in used if isinstance(value.links, list)]
    try:
        yield
    finally:
        for value, links in saved:
            value.links = links


def _rules(recording: Recording, rules: list[RuleInfo]) -> Record:
    files: dict[tuple[str, str], int] = {}
    for ruleset in recording.rulesets:
        for file in ruleset.compiled.files:
            files.setdefault(file, len(files))
    entries = []
    for span, name, doc, *_ in rules:
        place = {"span": [files[span.source.name, span.source.text], span.start, span.end]} if span else {}
        entries.append({"name": name, "doc": doc, **place})
    return {
        "kind": "rules",
        "files": [{"name": name, "text": text} for name, text in files],
        "rules": entries,
        "stages": [{"name": stage.name, "mode": stage.mode, "after": after} for stage, after in recording.stages],
    }


def _declaration(definition: OpDef) -> Record | str:
    """A user's op in full, and a built-in one by name."""
    make, arguments = definition.recipe
    if make is not declare:
        return definition.name
    name, signature, traits, syntax, like, spelled = arguments
    fields = {"name": name, "signature": signature, "traits": list(traits), "syntax": syntax, "spelled": spelled}
    return fields | {"like": like and _declaration(like)}


def _resource(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: _resource(inner) for key, inner in item.items()}
    return [bytes(item).hex()] if isinstance(item, Blob) else item


class _Encoder:
    """Collects the terms and edits of one record at a time."""

    def __init__(self) -> None:
        self.terms: list[Any] = []
        self.edits: list[Any] = []
        self._nodes: dict[Op | Block, int] = {}
        self._numbers = count()
        self._terms: dict[Any, int] = {}
        # Fusions go by identity, because hashing one would visit all that it has ever absorbed. This keeps them alive.
        self._fusions: list[Location] = []

    def close(self, record: Record) -> Record:
        if self.terms:
            record["terms"] = self.terms
        record["edits"] = self.edits
        self.terms, self.edits = [], []
        return record

    def input(self, module: Module, registry: Registry) -> Record:
        source = module.source
        self._insert(module.op, None)
        record = {"kind": "input", "name": source.name, "first_line": source.first_line, "text": source.text}
        record["declarations"] = [_declaration(definition) for definition in registry.declared.values()]
        record["aliases"] = {name: self._term(item) for name, item in module.aliases.items()}
        record["resources"] = _resource(module.resources)
        return self.close(record)

    def number(self, node: Op | Block) -> int:
        number = self._nodes.get(node)
        if number is None:
            number = self._nodes[node] = next(self._numbers)
        return number

    def edit(self, entry: Entry) -> None:
        """Record an entry that is about to be played."""
        op = entry.op
        match entry:
            case Inserted():
                self._insert(op, op.next)
            case Erased():
                self.edits.append(["erase", self.number(op)])
            case Moved():
                self._move(op, entry.anchor)
            case Listed(comes=True):
                region = op.regions.index(entry.block.region)
                self.edits.append(["block", self.number(op), region, entry.index, self._block(entry.block)])
            case Listed():
                self.edits.append(["drop", self.number(entry.block), entry.index])
            case Headed():
                self.edits.append(["header", self.number(entry.block), entry.label, self._arguments(entry.arguments)])
            case Became():
                self._become(op, entry.name, entry.attrs, entry.operands, location_of(entry.origin, op.pos))
            case Retyped():
                self.edits.append(["type", self._value(entry.value), self._term(entry.type)])
            case Rewired():
                self.edits.append(["use", self.number(op), entry.index, self._value(entry.value)])

    def _move(self, op: Op, before: Op) -> None:
        """It goes and comes back under new numbers, so that each number has one place in the text."""
        self.edits.append(["erase", self.number(op)])
        for inner in op.walk():
            del self._nodes[inner]
            for block in inner.blocks():
                del self._nodes[block]
        self._insert(op, before)
        for user in dict.fromkeys([user for result in op.results for user in result.users()]):
            for index, value in enumerate(user.operands):
                if value.producer is op:
                    self.edits.append(["use", self.number(user), index, self._value(value)])

    def _insert(self, outer: Op, following: Op | None) -> None:
        number, term = self.number, self._term
        anchor = following.block if following is not None and following is following.block.end else following
        for op in outer.walk():
            before = anchor if op is outer else op.block
            results = [[result.label, term(result.type)] for result in op.results]
            edit = ["op", number(op), before and number(before), self._form(op.name, op.attrs), results]
            edit += [self._value(value) for value in op.operands], op.pos, self._location(op.loc)
            if op.regions or op.successors:
                edit += [list(map(self._block, r.blocks)) for r in op.regions], list(map(number, op.successors))
            self.edits.append(edit)

    def _block(self, block: Block) -> list[Any]:
        return [self.number(block), block.label, self._arguments(block.arguments)]

    def _arguments(self, arguments: list[Argument]) -> list[Any]:
        return [[each.label, self._term(each.type), self._location(each.loc)] for each in arguments]

    def _become(self, op: Op, name: str, attrs: OpAttributes, new: list[Value], loc: Location) -> None:
        old = op.operands
        shared = min(len(old), len(new))
        start = next((index for index in range(shared) if old[index] is not new[index]), shared)
        tail = next((back for back in range(shared - start) if old[~back] is not new[~back]), shared - start)
        middle = [self._value(value) for value in new[start : len(new) - tail]]
        form = self._form(name, attrs)
        self.edits.append(["become", self.number(op), form, start, len(old) - tail, middle, self._location(loc)])

    def _value(self, value: Value) -> int | list[int]:
        if isinstance(value, Op):
            return self.number(value)
        assert isinstance(value, Result | Argument)
        return [self.number(value.op if isinstance(value, Result) else value.block), value.index]

    def _define(self, key: Any, term: list[Any]) -> int:
        self.terms.append(term)
        return self._terms.setdefault(key, len(self._terms))

    def _form(self, name: str, attrs: OpAttributes) -> int:
        if (name, attrs) in self._terms:
            return self._terms[name, attrs]
        parts = [
            {key: self._term(item) for key, item in part.items()} for part in (attrs.properties, attrs.discardable)
        ]
        return self._define((name, attrs), ["form", name, *parts])

    def _term(self, item: Interned) -> int:
        if item in self._terms:
            return self._terms[item]
        if not isinstance(item, LocationAttr):
            return self._define(item, ["type" if isinstance(item, Type) else "attribute", str(item)])
        for location in children_first([item], self._terms):
            self._define(location, self._location_term(location))
        return self._terms[item]

    def _location_term(self, location: LocationAttr) -> list[Any]:
        children = [self._terms[child] for child in location.children]
        if isinstance(location, CallSiteLoc):
            return ["callsite", *children]
        if isinstance(location, NameLoc):
            return ["named", location.name, *children]
        if isinstance(location, FusedLoc):
            return ["fused", children, None if location.metadata is None else self._term(location.metadata)]
        return ["attribute", str(location)]

    def _location(self, location: Location) -> int | list[int]:
        if isinstance(location, int):
            return location
        if isinstance(location, Attribute):
            return [self._term(location)]
        stack = [location]
        while id(location) not in self._terms:
            fusion = stack[-1]
            new = [part for part in fusion if isinstance(part, tuple) and id(part) not in self._terms]
            stack += new
            if not new and id(stack.pop()) not in self._terms:
                self._fusions.append(fusion)
                self._define(id(fusion), ["join", *map(self._location, fusion)])
        return [self._terms[id(location)]]
