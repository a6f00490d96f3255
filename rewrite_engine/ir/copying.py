"""Copying and comparing pieces of IR."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from rewrite_engine.ir.ops import Block, Op, Region, Value


def result_labels(labels: Iterator[str], count: int) -> list[str]:
    """Fresh labels for the results of one op."""
    label = next(labels) if count else ""
    return [label] if count == 1 else [f"{label}#{index}" for index in range(count)]


class Copier:
    """Makes detached copies. Values in `mapping` are replaced; with no source of `labels`, copies keep theirs."""

    def __init__(self, mapping: dict[Any, Any], labels: Iterator[str] | None) -> None:
        self.mapping = mapping
        self.labels = labels
        self.copies: list[Op] = []

    def op(self, op: Op) -> Op:
        if op.outputs is None:
            label = next(self.labels) if self.labels else op.label
            copy = self.mapping[op] = Op(op.name, op.operands, op.attrs, op.type, label, op.pos)
        else:
            results = op.outputs
            labels = result_labels(self.labels, len(results)) if self.labels else [result.label for result in results]
            copy = Op.create(op.name, op.operands, op.attrs, op.result_types, labels, op.pos)
            for index, result in enumerate(copy.results):
                self.mapping[results[index]] = result
        if op.successors:
            copy.successors = tuple([self.mapping.get(block, block) for block in op.successors])
        if op.regions:
            copy.adopt(tuple([self.region(region) for region in op.regions]))
        copy.loc = op.loc
        self.copies.append(copy)
        return copy

    def region(self, region: Region) -> Region:
        copy = Region([Block(block.label) for block in region.blocks])
        for block, twin in zip(region.blocks, copy.blocks, strict=True):
            self.mapping[block] = twin
            for argument in block.arguments:
                label = next(self.labels) if self.labels else argument.label
                self.mapping[argument] = twin.add_argument(argument.type, label, argument.loc)
        for block, twin in zip(region.blocks, copy.blocks, strict=True):
            for op in block:
                self.op(op).place_before(twin.end)
        return copy

    def finish(self) -> None:
        """Point the copies at each other. This comes last, because a use may precede its definition."""
        for copy in self.copies:
            copy.operands = [self.mapping.get(value, value) for value in copy.operands]


def same_op(a: Op, b: Op, same_value: Callable[[Value, Value], bool] = lambda x, y: x is y) -> bool:
    """Whether two ops differ only in labels and locations. `same_value` compares values from outside them."""
    pairs: dict[Any, Any] = {}
    matched = []
    for x, y in zip(a.walk(), b.walk(), strict=False):
        if x.name is not y.name or x.attrs is not y.attrs or x.result_types != y.result_types or _shape(x) != _shape(y):
            return False
        matched.append((x, y))
        pairs.update(zip(x.results, y.results, strict=True))
        for left, right in zip(x.regions, y.regions, strict=True):
            for block, twin in zip(left.blocks, right.blocks, strict=True):
                pairs[block] = twin
                pairs.update(zip(block.arguments, twin.arguments, strict=True))
    return all(
        all(pairs[v] is w if v in pairs else same_value(v, w) for v, w in zip(x.operands, y.operands, strict=True))
        and tuple(pairs.get(block, block) for block in x.successors) == y.successors
        for x, y in matched
    )


def _shape(op: Op) -> tuple[int, list[Any]]:
    regions = [[([a.type for a in b.arguments], sum(1 for _ in b)) for b in region.blocks] for region in op.regions]
    return len(op.operands), regions
