"""Several roots, and the order of ops and their effects."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.reshaping import Reshaper
from rewrite_engine.ir.trails import NOTHING
from rewrite_engine.rules.runtime.coercing import as_op
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.flow import Edit
from rewrite_engine.rules.runtime.joining import CROWD, NEAREST, Join
from rewrite_engine.rules.runtime.questions import ANYTHING, ROOT, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Declined, Items, Replacements, describe


def replace(new: Draft, ops: Items, results: Items) -> Data:
    """As a rule's result: replaces each of these ops, among them the root, by the result at its position.

    The ops stand in one block, and are replaced together or not at all. One that is its own result stays.
    """
    roots = [as_op(op) for op in ops]
    if len(roots) != len(results) or len(set(roots)) != len(roots):
        raise Invalid(
            f"replace takes distinct ops and one result for each, not {describe(ops)} and {describe(results)}"
        )
    if not all(root.live for root in roots):
        raise Invalid("replace takes ops of the module, not new ones")
    new.read.spoil()
    return Replacements(dict(zip(roots, results, strict=True)))


def erase(new: Draft, ops: Items) -> Edit:
    """An edit: erases these ops, whatever their effects and wherever they stand. It declines if another uses one."""
    new.read.ask(_check_erasure, (ops,))
    return Edit(_erase, (ops,))


@reads(ANYTHING)
def _check_erasure(read: Reader, ops: Items) -> None:
    going = dict.fromkeys(map(as_op, ops))
    if not going:
        raise Declined("there is nothing to erase")
    for op in going:
        definition = read.registry.get(op.name)
        if not op.live or op.parent is None or op.successors or (definition is not None and definition.terminator):
            raise Invalid(f"{op.name} cannot be erased, since it is new, outermost or a terminator")
        for result in op.results:
            if not all(user in going for user in result.users()):
                raise Declined("the op cannot be erased while {} is used", result)


def _erase(read: Reader, shaper: Reshaper, ops: Items) -> None:
    freed = [value for op in map(as_op, ops[::-1]) if op.live for value in shaper.rewriter.unlink(op)]
    shaper.rewriter.collect(freed)


@reads(ANYTHING | ROOT)
def siblings(read: Reader, value: Value, name: str | None = None) -> tuple[Op, ...]:
    """The ops in the root's block that use the value and have this name, by default the root's. They are in order.

    Of a larger crowd, it gives the nearest 128 on each side of the root.
    """
    root = read.root
    found = _join(read, (name or root.name, (None,), ())).ops(((_value(value),),), (), CROWD)
    return tuple(read.placement.order.sorted([op for op in found if op.block is root.block]))


@reads(ANYTHING)
def depends_on(read: Reader, value: Value, source: Value) -> bool:
    """Whether the value is the source or is computed from it, through operands and what regions use."""
    return read.dependence.depends_on(_value(value), _value(source))


@reads(ANYTHING)
def may_alias(read: Reader, first: Value, second: Value) -> bool:
    """Whether two buffers may share memory. A view shares its source's, and distinct allocations do not."""
    return read.memory.may_alias(_value(first), _value(second))


@reads(ANYTHING)
def previous_writer(read: Reader, op: Value, buffer: Value) -> Op | None:
    """The last op before this one that may write the buffer or that allocates it, or none.

    It looks in the op's block, then in those around it, as far as the ops around it only run their regions. One of
    those is the answer itself if it holds a writer.
    """
    if not as_op(op).live:
        raise Invalid("a new op has no previous writer")
    return read.memory.previous_writer(as_op(op), _value(buffer))


def _value(value: Value) -> Value:
    if not isinstance(value, Value):
        raise Invalid(f"expected a value, not {describe(value)}")
    return value


def _join(read: Reader, shape: Items) -> Join:
    key = read.memo.then(Join).then(shape)
    if key.note is NOTHING:
        key.note = Join(read, *shape)
    join: Join = key.note
    return join


# What a source with several roots is written out with.


@reads(ROOT)
def _users_at(read: Reader, join: Items, choices: Items, attributes: Items, result: int | None) -> Items:
    """The ops that fit a `Join`, or this result of each."""
    found = _join(read, join).ops(choices, attributes, NEAREST)
    return tuple(found if result is None else [op.results[result] for op in found if result < len(op.results)])


@reads(ROOT)
def _partners(read: Reader, found: Items, known: Items, wanted: str) -> tuple[Op, ...]:
    """Those that may be a further root: the ones after the root, and then the ones before it, nearest first."""
    ops = [op for op in dict.fromkeys(found) if isinstance(op, Op) and op not in known]
    rewriter, root = read.placement.rewriter, read.root
    near = [op for op in ops if op.block is root.block and not rewriter.is_dead(op)]
    if not near:
        elsewhere = any(op.block is not root.block for op in ops)
        raise Declined(f"{'only ops in other blocks fit' if elsewhere else 'no other op in its block fits'} {wanted}")
    near = rewriter.order.sorted([root, *near])
    index = near.index(root)
    return (*near[index + 1 :], *near[:index][::-1])
