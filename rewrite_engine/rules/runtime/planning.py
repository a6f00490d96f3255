"""Checks that a rule's result can replace its root, and says what edits that takes."""

from __future__ import annotations

from functools import partial
from typing import Final

from rewrite_engine.ir.copying import same_op
from rewrite_engine.ir.definitions import Invalid, OpDef, split
from rewrite_engine.ir.ops import Argument, Block, Op, Result, Value
from rewrite_engine.rules.runtime import composing, flow, questions
from rewrite_engine.rules.runtime.coercing import spread
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.flow import Edit, Flow
from rewrite_engine.rules.runtime.questions import Question
from rewrite_engine.rules.runtime.reading import GLANCE, PRODUCER, Reader
from rewrite_engine.rules.runtime.refining import Refinement
from rewrite_engine.rules.runtime.scheduling import Schedule
from rewrite_engine.rules.runtime.stages import Site
from rewrite_engine.rules.runtime.values import Data, Declined, Items, Replacements, TypeChanged, describe

_UNAVAILABLE: Final = "its result uses {}, which is not available in front of the op it replaces"
_OTHER_TYPE: Final = "the replacement has type {}, but the op it would replace has type {}"


class Plan:
    """The edits of one firing: insert the `built` ops, and replace the root's results by `values`, or erase it.

    `top` is the new op that takes over from the root. If that happens `in_place`, the root turns into it, and it is
    not among the `built`. `flow` has any new blocks. A plan with an `edit` does that and nothing else.
    """

    def __init__(self, built: list[Op], top: Op | None, in_place: bool, values: list[Value], bindings: Items) -> None:
        self.built = built
        self.top = top
        self.in_place = in_place
        self.values = values
        self.bindings = bindings
        self.homes: dict[Op, Op] | None = None
        self.unverified: dict[Op, Site] | None = None
        # For several roots: all of their edits, and the new op that takes over from each.
        self.schedule: Schedule | None = None
        self.tops: dict[Op, Op] | None = None
        self.flow: Flow | None = None
        self.edit: Edit | None = None
        self.refinement: Refinement | None = None


def offer(new: Draft, result: Data) -> Plan | None:
    """The plan for a value, a list of values, or the results of an op. If there is none, `new.declined` says why."""
    refinement = result if isinstance(result, Refinement) else None
    result = result if refinement is None else refinement.result
    top = result if isinstance(result, Op) and new.pending.get(result) is not None else None
    form = None if top is None else new.pending[top]
    try:
        if isinstance(result, Replacements):
            return _plan_several(new, result.results)
        if top is not None:
            _carry_over(new, top)
        plan = _plan(new, result, top, refinement is not None)
        plan.refinement = refinement
        return plan
    except Declined as reason:
        new.declined = reason.with_traceback(None)
        # What a `let` built stays pending, since the rule's clauses may hold in another way.
        if top is not None and form is not None and form.carried:
            del new.pending[top]
        return None


def _carry_over(new: Draft, top: Op) -> None:
    """An op that came out of a `let` or a def learns only now which op it replaces."""
    form = new.pending[top]
    if form is not None and not form.carried and new.read.root.attrs.all:
        definition = new.registry.get(top.name) or OpDef(top.name)
        top.attrs = composing.attributes_for(new.read, definition, form.given, new.read.root)


def _plan_several(new: Draft, results: dict[Op, Data]) -> Plan:
    read, roots = new.read, list(results)
    if new.splices or new.loose:
        raise Invalid("a rule with several roots cannot splice regions or add blocks")
    if read.root not in results:
        raise Declined("the root is not among the ops that it replaces")
    # Whether there is a place depends on all that stands between the roots.
    read.watchers.watch_all()
    values: dict[Op, list[Value]] = {}
    replaced: dict[Op, Op] = {}
    for root, result in results.items():
        definition = new.registry.get(root.name)
        if root.parent is None or root.block is not read.root.block:
            raise Declined("the ops that it replaces stand in different blocks")
        if result is not root and (not root.results or result != root.results):
            if root.successors or (definition is not None and definition.terminator):
                raise Declined(f"{root.name} ends its block, so it cannot be replaced along with other ops")
            values[root] = new.rooted(root, partial(_prepare, new, result, replaced))
    tops = {root: top for top, root in replaced.items()}
    if all(root in tops and new.rooted(root, partial(_is_unchanged, new, tops[root], root)) for root in values):
        raise Declined("the replacement equals the match")
    needs: set[Value] = {*tops.values(), *[value for each in values.values() for value in each]}
    built = new.needed(needs)
    for root in [root for root in values if not values[root]]:
        for value in root.results:
            if value in needs or any(user not in values for user in value.users()):
                raise Declined("the op cannot be erased while {} is used", value)
    for op in built:
        definition = new.registry.get(op.name)
        if definition is not None and definition.terminator:
            raise Invalid(f"{op.name} ends a block, so it cannot replace one of several roots")
    plan = Plan(built, None, False, [], new.bindings)
    plan.schedule, plan.tops = Schedule(new, roots, values, built), tops
    plan.homes = dict(new.homes) if new.homes else None
    plan.unverified = dict(new.unverified) if new.unverified else None
    return plan


def _prepare(new: Draft, result: Data, replaced: dict[Op, Op]) -> list[Value]:
    """The values that replace one of several roots. `replaced` has the root that each top op takes over from."""
    root, values = new.read.root, _replacements(new, result)
    if isinstance(result, tuple) and not values:
        return []
    _check_types(new, values)
    if isinstance(result, Op) and new.pending.get(result) is not None and result not in replaced:
        _carry_over(new, result)
        if result.regions and result.regions is root.regions:
            result.adopt(tuple([new.own(region) for region in root.regions]))
        replaced[result] = root
    for index, old in enumerate(root.results):
        if values[index].type is not old.type:
            values[index] = new.pending_cast([values[index]], (old.type,))
    return values


def _replacements(new: Draft, result: Data) -> list[Value]:
    """The values of a result. Where several, or none, stand for one of the root's, a placeholder joins them."""
    root, types = new.read.root, new.read.types
    if not types.splits(root.results):
        return _values(result)
    values = _values(tuple([v for item in result for v in spread(item)]) if isinstance(result, tuple) else result)
    sizes = [len(types.flat([type])) for type in root.result_types]
    if sum(sizes) != len(values) or tuple([value.type for value in values]) == root.result_types:
        if values and len(values) != len(sizes):
            found = tuple([value.type for value in values])
            raise TypeChanged(_OTHER_TYPE, found, types.flat(root.result_types))
        return values
    return [
        group[0] if len(group) == 1 else new.pending_cast(group, (type,))
        for group, type in zip(split(values, sizes), root.result_types, strict=True)
    ]


def _plan(new: Draft, result: Data, top: Op | None, refining: bool) -> Plan:
    if isinstance(result, Edit):
        return _plan_of_edit(new, result)
    root = new.read.root
    has_gaps = isinstance(result, tuple) and None in result
    values = _replacements(new, _with_gaps_filled(new, result) if has_gaps else result)
    blocks = flow.reached([result], new.loose) if new.loose and isinstance(result, Op) else []
    splits = bool(blocks) and flow.is_rest(blocks[-1])
    if splits:
        _check_types(new, blocks[-1].end.prev.operands)
    elif isinstance(result, tuple) and not values:
        used = new.read.ask(_USED_RESULT, (root,)) if root.results else None
        if used is not None:
            raise Declined("the op cannot be erased while {} is used", used)
    elif not refining:
        _check_types(new, values)
        if top is None and values == list(root.results) and not has_gaps:
            raise Declined("the replacement is the op itself")
    if top is not None and _is_unchanged(new, top, root) and not _adds_effect(new, top):
        raise Declined("the replacement equals the match")
    needs: set[Value] = set(values) if top is None else {top, *values}
    if has_gaps:
        needs = {value for value in result if value is not None}
    built = new.needed(needs)
    if hidden := _unavailable(new, needs):
        plain = not (refining or has_gaps or new.converting or new.splices or new.loose)
        if plain and new.read.ask(_STAND_BELOW, (tuple(hidden),)):
            new.read.spoil()
            return _plan_several(new, {root: result})
        raise Declined(_UNAVAILABLE, min(hidden, key=describe))
    if new.originals and top is not None and top.name is root.name:
        _check_effects_kept(new, top)
    if splits and (values or built[-1] is not result):
        raise Invalid("a branch to rest(...) must have no results, and be the last op that the rule builds")
    _check_terminators(new, built[:-1] if splits else built)
    in_place = top is not None and top is built[-1] and top.regions == root.regions
    in_place = in_place and top is not None and top.successors == root.successors
    in_place = in_place and not new.splices
    plan = Plan(built[:-1] if in_place else built, top, in_place, [] if in_place else values, new.bindings)
    if new.splices or blocks or any(op.successors for op in built):
        _add_flow(new, plan, blocks)
    plan.homes = dict(new.homes) if new.homes else None
    plan.unverified = dict(new.unverified) if new.unverified else None
    return plan


def _with_gaps_filled(new: Draft, result: Items) -> Items:
    """`none` leaves out a result that nothing uses. That result stands for itself, so that it is never replaced."""
    root = new.read.root
    if len(result) != len(root.results) or new.read.ask(_USED_AT, (root, tuple([item is None for item in result]))):
        raise Declined("it gives none for a result that is used, or that is not there")
    return tuple([old if item is None else item for old, item in zip(root.results, result, strict=True)])


def _plan_of_edit(new: Draft, edit: Edit) -> Plan:
    if new.needed(set()):
        raise Invalid("a rule whose result is an edit cannot also build ops with effects")
    plan = Plan([], None, False, [], new.bindings)
    plan.edit = edit
    return plan


def _add_flow(new: Draft, plan: Plan, blocks: list[Block]) -> None:
    root, top = new.read.root, plan.top
    flow.check_targets(new.read, [*plan.built, *[block.end.prev for block in blocks]], blocks)
    if new.splices and top is not None and top.regions == root.regions:
        raise Invalid("it splices a region of an op that keeps its regions; use inline")
    for block in blocks:
        for op in list(block)[:-1]:
            kind = new.registry.get(op.name)
            if op.successors or (kind is not None and kind.terminator):
                raise Invalid(f"{op.name} ends a block, so it cannot stand in the middle of one")
        kind = new.registry.get(block.end.prev.name)
        if kind is not None and not kind.open and not kind.terminator:
            raise Invalid(f"a block must end in a terminator, not {kind.name}")
    if new.splices or blocks:
        ops = {*[inner for op in plan.built for inner in op.nested()], *flow.ops_in(blocks)}
        plan.flow = Flow(blocks, [pair for pair in new.splices if pair[0] in ops])


def _values(result: Data) -> list[Value]:
    values = result.results if isinstance(result, Op) else result if isinstance(result, tuple) else (result,)
    for value in values:
        if not isinstance(value, Value) or (isinstance(value, Op) and value.outputs is not None):
            hint = f"; write const({describe(value)})" if isinstance(value, (int, float)) else ""
            raise Invalid(f"its result must be a value, an op or a list of values, not {describe(value)}{hint}")
    return list(values)


def _check_types(new: Draft, values: list[Value]) -> None:
    found, wanted = tuple([value.type for value in values]), new.read.root.result_types
    if len(found) != len(wanted) or (found != wanted and not new.converting):
        both = (found[0], wanted[0]) if len(found) == len(wanted) == 1 else (found, wanted)
        raise TypeChanged(_OTHER_TYPE, *both)


def _adds_effect(new: Draft, top: Op) -> bool:
    """Whether an op was built in front of the root for its effect alone."""
    effects = [op for op in new.pending if op is not top and not op.results and op not in new.homes]
    return any(new.registry.effect(op) != "pure" for op in effects)


def _is_unchanged(new: Draft, op: Op, old: Value | None) -> bool:
    """Whether a pending op, and those that it uses, only repeat ops that are there."""
    read = new.read
    if old is None or (old is not read.root and not read.ask(GLANCE, (old, op.name))) or not isinstance(old, Op):
        return False
    if op.name is not old.name or op.attrs is not old.attrs or op.result_types != old.result_types:
        return False
    if len(op.operands) != len(old.operands):
        return False
    structured = bool(op.regions or op.successors or old.regions or old.successors)
    if structured and new.converting:
        return False
    pairs = list(zip(op.operands, old.operands, strict=True))
    if any(a.type is not b.type for a, b in pairs) or not all(_is_same_value(new, a, b) for a, b in pairs):
        return False
    if not structured:
        return True
    read.spoil()
    return same_op(op, old, lambda a, b: _is_same_value(new, a, b))


def _is_same_value(new: Draft, value: Value, old: Value) -> bool:
    op = value.producer
    if value is old or op is None or op not in new.pending:
        return value is old
    return _is_unchanged(new, op, new.read.ask(PRODUCER, (old, value.index)) if isinstance(value, Result) else old)


def _unavailable(new: Draft, needs: set[Value]) -> list[Value]:
    """The values that a replacement uses and that are not there yet."""
    read, hidden = new.read, []
    needs.difference_update(read.root.operands)
    for value in needs:
        op = value.producer
        if (op is not None and not op.live) or _is_new_argument(value):
            continue
        if (read.recorder is None or not read.recorder.is_at_hand(value)) and not read.ask(_IS_AVAILABLE, (value,)):
            hidden.append(value)
    if hidden and (own := [value for value in read.root.results if value in hidden]):
        raise Invalid(_UNAVAILABLE.format(describe(own[0])))
    return hidden


def _stand_below(read: Reader, values: Items) -> bool:
    """Whether ops of the root's block define them all, so that those might be moved up."""
    return all(value.producer is not None and value.producer.block is read.root.block for value in values)


def _is_new_argument(value: Value) -> bool:
    return isinstance(value, Argument) and not (
        hasattr(value.block.region, "parent") and value.block.region.parent.live
    )


def _check_effects_kept(new: Draft, top: Op) -> None:
    """Decline if a region of the root is rebuilt from copies of its ops, and those that may write are left behind."""
    root, writes = new.read.root, new.read.placement.writes
    copied = {op.block.region for op in new.originals.values() if op.live}
    for index in range(min(len(root.regions), len(top.regions))):
        old, fresh = root.regions[index], top.regions[index]
        if old in copied and not any(writes(op) for op in flow.ops_in(fresh.blocks) if op is not op.block.last):
            for op in flow.ops_in(old.blocks):
                if op is not op.block.last and writes(op):
                    new.read.watchers.watch_all()
                    raise Declined(f"its new region would lose {op.name}, which has effects; clone that too")


def _check_terminators(new: Draft, built: list[Op]) -> None:
    """Refuse a replacement that loses or misplaces a terminator."""
    root = new.read.root
    is_last = root.next is root.block.end
    if not is_last and all(op.outputs is None for op in built):
        return
    old = new.registry.get(root.name)
    kinds = [new.registry.get(op.name) for op in built]
    last = kinds[-1] if kinds else None
    if old and old.terminator and (not kinds or (last and not last.open and not last.terminator)):
        raise Invalid(f"{root.name} ends its block, so it must be replaced by an op that does too")
    may_end = is_last and (old is None or old.open or old.terminator)
    for kind in kinds[:-1] if may_end else kinds:
        if kind and kind.terminator:
            raise Invalid(f"{kind.name} ends a block, so it cannot stand in front of {root.name}")


def _used_result(read: Reader, op: Op) -> Value | None:
    for result in op.results:
        if result.uses:
            return result
    return None


def _used_at(read: Reader, op: Op, chosen: Items) -> bool:
    return any(is_chosen and result.uses for is_chosen, result in zip(chosen, op.results, strict=True))


def _is_available(read: Reader, value: Value) -> bool:
    root = read.root
    if value.producer is root:
        return False
    for inner in read.matched:
        if value is inner or value in inner.operands:
            return True
    if read.placement.is_visible(value, root):
        return True
    for operand in root.operands:
        if isinstance(operand, Op) and value in operand.operands:
            return True
    # Whether a region yields its own value or one from outside is up to the input, not the rule.
    read.watchers.watch_all()
    return False


_USED_RESULT: Final = Question(_used_result, questions.FEW_USES)
_USED_AT: Final = Question(_used_at, questions.FEW_USES)
_STAND_BELOW: Final = Question(_stand_below, questions.ROOT)
_IS_AVAILABLE: Final = Question(_is_available, questions.ROOT)
