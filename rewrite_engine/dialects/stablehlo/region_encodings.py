"""The StableHLO ops with a region, as far as their results do not depend on it: where it never runs.

Everywhere else their elements are unknown, so a rule is proved only if it is right whatever they are.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from rewrite_engine.symbolic.sites import Encoding, Site
from rewrite_engine.symbolic.tensors import Element, Tensor, chosen
from rewrite_engine.symbolic.terms import Term, Terms, any_of, equal, negated


def _is_empty(sizes: Sequence[Term]) -> Term:
    return any_of(equal(size, 0) for size in sizes)


def _gives(site: Site, result: Tensor, shape: Terms, idle: Term, kept: Tensor) -> None:
    """If the region is `idle`, the result holds what `kept` does. It may have another type, and then is unknown."""
    for value in (*site.operands, result):
        site.same_elements(value)
    site.has_shape(result, shape)
    if not site.path.choose([True, False]):
        site.require(negated(result.type.element.equals(kept.type.element)))
        return
    site.same_elements(result, kept)

    def compute(index: Terms) -> Element:
        return chosen(idle, kept.at(index if kept.shape else ()), result.unknown(index), result.type.element)

    result.compute = compute


def _reduce(site: Site) -> None:
    count = len(site.results)
    site.require(len(site.operands) == 2 * count)
    shape = site.shape(site.operands[0])
    axes = site.path.choose([each for n in range(len(shape) + 1) for each in permutations(range(len(shape)), n)])
    site.attributes["dimensions"] = axes
    left = tuple([size for axis, size in enumerate(shape) if axis not in axes])
    for x, initial, result in zip(site.operands, site.operands[count:], site.results, strict=False):
        site.has_shape(x, shape)
        site.has_shape(initial, ())
        _gives(site, result, left, _is_empty([shape[axis] for axis in axes]), initial)


def _sort(site: Site) -> None:
    shape = site.shape(site.result)
    axis = site.attributes["dimension"] = site.path.choose(range(-len(shape), len(shape)))
    for x, result in zip(site.operands, site.results, strict=True):
        site.has_shape(x, shape)
        site.same_elements(result, x)
        _gives(site, result, shape, shape[axis] <= 1, x)


def _scatter(site: Site) -> None:
    count = len(site.results)
    site.require(len(site.operands) == 2 * count + 1)
    shape, updated = site.shape(site.result), site.shape(site.operands[-1])
    for x, updates, result in zip(site.operands, site.operands[count + 1 :], site.results, strict=False):
        site.has_shape(x, shape)
        site.has_shape(updates, updated)
        _gives(site, result, shape, _is_empty(updated), x)


ENCODINGS = {
    "reduce": Encoding(_reduce, results=lambda operands: operands // 2),
    "scatter": Encoding(_scatter, results=lambda operands: operands // 2),
    "sort": Encoding(_sort, results=lambda operands: operands),
}
