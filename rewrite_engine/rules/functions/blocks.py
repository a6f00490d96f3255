"""Blocks and branches. A function that gives *an edit* must be the rule's result, and declines if it is not legal."""

from __future__ import annotations

from rewrite_engine.ir import passing
from rewrite_engine.ir.attributes import NO_ATTRIBUTES
from rewrite_engine.ir.copying import Copier, result_labels
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.dominance import BlockDominance
from rewrite_engine.ir.ops import Argument, Block, Op, Region, Value
from rewrite_engine.ir.reshaping import Reshaper
from rewrite_engine.rules.runtime import flow
from rewrite_engine.rules.runtime.coercing import Values, as_op, spread
from rewrite_engine.rules.runtime.drafting import UNPLACED, Draft, check_arguments
from rewrite_engine.rules.runtime.flow import Edit
from rewrite_engine.rules.runtime.questions import ANYTHING, FOUND, LINKS, OP, ROOT, SEARCH, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.stages import Site
from rewrite_engine.rules.runtime.values import Data, Declined, Items, describe


def _placed(block: Data) -> Block:
    if not isinstance(block, Block) or not hasattr(block.region, "parent") or not block.region.parent.live:
        raise Invalid(f"expected a block of the module, not {describe(block)}")
    return block


def _argument(value: Data) -> Argument:
    if not isinstance(value, Argument) or _placed(value.block) is value.block.region.blocks[0]:
        raise Declined("{} is not an argument that branches pass", value)
    return value


def rest(new: Draft, values: Values = None) -> Block:
    """The block of all that follows the root, for branches to go to. Its arguments replace the root's results.

    With `values`, it has no arguments, and they replace the results.
    """
    root = new.read.root
    kind = new.registry.get(root.name)
    if root.next is root.block.end or (kind is not None and kind.terminator):
        raise Declined("nothing follows the op")
    for block in new.loose:
        if flow.is_rest(block):
            if block.end.prev.operands != (block.arguments if values is None else list(spread(values))):
                raise Invalid("it gives rest(...) different values in two places")
            return block
    block = new.loose_block()
    for type in root.result_types if values is None else ():
        block.add_argument(type, next(new.labels), root.pos)
    given = list(block.arguments if values is None else spread(values))
    Op.create(flow.REST, given, NO_ATTRIBUTES, (), (), UNPLACED).place_before(block.end)
    return block


def splice(new: Draft, region: Region, arguments: Values) -> tuple[Value, ...]:
    """`inline` for a region of the root, which moves its ops and does not copy what they hold.

    The root must go away. Patterns cannot look into the values that it gives.
    """
    regions = new.read.root.regions
    if region not in regions or any(regions[index] is region for _, index in new.splices):
        return new.inline(region, spread(arguments))
    taken, given = new.read.ask(flow.SIGNATURE, (region,))
    check_arguments(taken, spread(arguments))
    labels = result_labels(new.labels, len(given))
    placeholder = Op.create(flow.SPLICE, list(spread(arguments)), NO_ATTRIBUTES, given, labels, UNPLACED)
    new.pending[placeholder] = None
    new.splices.append((placeholder, regions.index(region)))
    return placeholder.results


def inline_blocks(new: Draft, region: Region, exit: str, branch: str, target: Block) -> Block:
    """Copies a region's blocks, and gives the first. Each `exit` op that ends one becomes a `branch` to the target."""
    new.read.spoil()
    if not isinstance(region, Region) or not region.blocks:
        raise Declined("{} has no blocks", region)
    copier = Copier({}, new.labels)
    copy = copier.region(region)
    copier.finish()
    new.work += len(copier.copies)
    for block in copy.blocks:
        last, block.label = block.end.prev, ""
        new.loose[block] = None
        if last.name == exit:
            op = new.op(Site(None), branch, [tuple(last.operands)], types=(), regions=(target,))
            del new.pending[op]
            check_arguments(tuple([each.type for each in target.arguments]), tuple(op.operands))
            new.unverified.pop(op, None)
            last.prev.next, block.end.prev = block.end, last.prev
            op.place_before(block.end)
    return copy.blocks[0]


@reads(ANYTHING)
def blocks(read: Reader, region: Region) -> tuple[Block, ...]:
    """The blocks of a region."""
    return tuple(region.blocks)


@reads(LINKS)
def is_empty(read: Reader, region: Region) -> bool:
    """Whether a region has no blocks, as an `else` that is left out."""
    return not region.blocks


@reads(OP | LINKS)
def block_of(read: Reader, op: Value) -> Block:
    """The block that holds the op, or that takes the argument."""
    if not isinstance(op, Argument) and (not as_op(op).live or as_op(op).parent is None):
        raise Declined("{} is in no block", op)
    return op.block if isinstance(op, Argument) else as_op(op).block


@reads(LINKS)
def is_entry(read: Reader, block: Block) -> bool:
    """Whether it is the first block of its region."""
    read.watchers.watch_place(_placed(block).end)
    return block is block.region.blocks[0]


@reads(ROOT)
def block_arguments(read: Reader, block: Block) -> tuple[Value, ...]:
    """The arguments of a block."""
    read.watchers.watch_place(_placed(block).end)
    return tuple(block.arguments)


@reads(FOUND)
def block_ops(read: Reader, block: Block, limit: int) -> tuple[Op, ...]:
    """The last ops of a block, in order, but no more than `limit`."""
    found, op = list[Op](), _placed(block).end.prev
    while op is not block.end and len(found) < limit:
        found.append(op)
        op = op.prev
    return tuple(found[::-1])


@reads(FOUND | SEARCH)
def predecessors(read: Reader, block: Block, limit: int) -> tuple[Op, ...]:
    """The ops that branch to a block, each once, but no more than `limit`."""
    return tuple(read.branches.to(_placed(block), limit))


@reads(OP)
def passed(read: Reader, branch: Value) -> tuple[Items, ...]:
    """For each successor of a branch, the values that it passes. It declines if the op does not declare them."""
    groups = passing.passed(as_op(branch), read.registry)
    if groups is None:
        raise Declined("it is not known what {} passes", as_op(branch).name)
    return tuple([tuple(group) for group in groups])


@reads(ANYTHING)
def incoming(read: Reader, argument: Value) -> tuple[Value, ...]:
    """The values that branches pass for a block's argument. There are none if a branch does not declare them."""
    found = _argument(argument)
    return tuple([values[found.index] for _, values in _edges(read, found.block)])


def _edges(read: Reader, block: Block) -> list[tuple[Op, list[Value]]]:
    edges = []
    for branch in read.branches.to(block, None):
        groups = passing.passed(branch, read.registry)
        if groups is None:
            return []
        edges += [(branch, group) for target, group in zip(branch.successors, groups, strict=True) if target is block]
    return edges


@reads(ANYTHING)
def unreachable_blocks(read: Reader, region: Region) -> tuple[Block, ...]:
    """The blocks to which no path leads from the region's first."""
    if len(region.blocks) < 2:
        return ()
    reachable = BlockDominance(region).reachable
    return tuple([block for block in region.blocks if not reachable(block)])


@reads(ANYTHING)
def unneeded_arguments(read: Reader, region: Region) -> tuple[Value, ...]:
    """The arguments of a region's later blocks that serve only to compute each other."""
    arguments = [argument for block in region.blocks[1:] for argument in block.arguments]
    return tuple(passing.unneeded(region, arguments, read.registry)) if arguments else ()


def merge_successor(new: Draft) -> Edit:
    """An edit: the root, which is the only way into its only successor, gives way to that block's ops."""
    new.read.ask(_check_merge, ())
    return Edit(_merge, (new.read.root,))


@reads(ROOT)
def _check_merge(read: Reader) -> None:
    root = read.root
    if len(root.successors) != 1 or root.results or read.registry.effect(root) != "pure":
        raise Declined("{} is not a plain branch", root.name)
    block, groups = root.successors[0], passing.passed(root, read.registry)
    if len(branches := read.branches.to(block, 2)) > 1:
        read.watchers.watch_found(tuple(branches))
        raise Declined("another op branches to {} too", block)
    if groups is None or block is root.block or any(block_of.function(read, value) is block for value in groups[0]):
        raise Declined("the branch is part of a loop that never runs, or does not declare what it passes")
    check_arguments(tuple([argument.type for argument in block.arguments]), tuple(groups[0]))


def _merge(read: Reader, shaper: Reshaper, branch: Op) -> None:
    shaper.merge(branch, (passing.passed(branch, read.registry) or [[]])[0])


def erase_blocks(new: Draft, blocks: Items) -> Edit:
    """An edit: erases blocks of one region, which no other branches to or uses a value of."""
    new.read.ask(_check_erasure, (blocks,))
    return Edit(_erase, (tuple(dict.fromkeys(blocks)),))


@reads(ANYTHING)
def _check_erasure(read: Reader, blocks: Items) -> None:
    inside = {_placed(block) for block in blocks}
    if len({block.region for block in inside}) != 1 or blocks[0].region.blocks[0] in inside:
        raise Declined("expected some blocks of one region, and not its first")
    if any(branch.block not in inside for block in inside for branch in read.branches.to(block, None)):
        raise Declined("another block branches to one of them")
    if flow.is_used_beyond(blocks):
        raise Declined("another block uses one of their values")


def _erase(read: Reader, shaper: Reshaper, blocks: Items) -> None:
    shaper.remove(blocks)


def drop_arguments(new: Draft, arguments: Values) -> Edit:
    """An edit: takes these `unneeded_arguments` of one region from their blocks, and from the branches to those."""
    new.read.ask(_check_drop, (spread(arguments),))
    return Edit(_drop, (spread(arguments),))


@reads(ANYTHING)
def _check_drop(read: Reader, values: Items) -> None:
    arguments = [_argument(value) for value in dict.fromkeys(values)]
    if len({argument.block.region for argument in arguments}) != 1:
        raise Declined("expected some arguments of one region")
    if passing.unneeded(arguments[0].block.region, arguments, read.registry) != arguments:
        raise Declined("one of the arguments is needed")


def _drop(read: Reader, shaper: Reshaper, arguments: Items) -> None:
    dropped, changed = set(arguments), dict.fromkeys([argument.block for argument in arguments])
    for branch in dict.fromkeys([branch for block in changed for branch in read.branches.to(block, None)]):
        edges = zip(branch.successors, passing.passed(branch, read.registry) or (), strict=True)
        groups = [[values[each.index] for each in block.arguments if each not in dropped] for block, values in edges]
        passing.pass_instead(shaper.rewriter, branch, groups)
    for block in changed:
        shaper.set_header(block, block.label, [argument for argument in block.arguments if argument not in dropped])


def add_argument(new: Draft, block: Block, value: Value) -> Edit:
    """An edit: every branch to the block also passes this value, and the block's ops use the new argument for it."""
    new.read.ask(_check_addition, (block, value))
    return Edit(_add, (block, value))


@reads(ANYTHING)
def _check_addition(read: Reader, block: Block, value: Value) -> None:
    edges = _edges(read, _placed(block))
    if not edges or spread(value) != (value,) or not all(read.branches.dominates(value, op) for op, _ in edges):
        raise Declined("{} is not available at every branch to {}", value, block)
    if block_of.function(read, value) is block:
        raise Declined("{} belongs to the block", value)


def _add(read: Reader, shaper: Reshaper, block: Block, value: Value) -> None:
    for branch in read.branches.to(block, None):
        edges = zip(branch.successors, passing.passed(branch, read.registry) or (), strict=True)
        passing.pass_instead(shaper.rewriter, branch, [[*vs, value] if to is block else vs for to, vs in edges])
    extra = Argument(block, 0, value.type, next(shaper.labels), block.end.prev.pos)
    shaper.set_header(block, block.label, [*block.arguments, extra])
    for op in flow.ops_in([block]):
        if value in op.operands:
            operands = [block.arguments[-1] if each is value else each for each in op.operands]
            shaper.rewriter.update(op, op.name, op.attrs, operands, op.loc)
