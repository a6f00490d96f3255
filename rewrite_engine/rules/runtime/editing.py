"""Carries out plans, through the rewriter.

Wherever a value changes type, a placeholder cast gives its other users the type they had, so that the IR stays well
typed between firings. The conversion removes or replaces the placeholders at its end.
"""

from __future__ import annotations

from rewrite_engine.ir.journal import Headed
from rewrite_engine.ir.ops import Argument, Block, Location, Op, Origin, Value
from rewrite_engine.ir.reshaping import Reshaper
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.ir.types import Type
from rewrite_engine.ir.verifier import OpError, Program, needs_context, verify_placed, verify_placement
from rewrite_engine.rules.runtime import flow
from rewrite_engine.rules.runtime.drafting import UNPLACED, Draft
from rewrite_engine.rules.runtime.planning import Plan
from rewrite_engine.rules.runtime.refining import settle
from rewrite_engine.rules.runtime.scheduling import Schedule
from rewrite_engine.rules.runtime.stages import Misbuilt, RuleInfo, Site
from rewrite_engine.rules.runtime.values import Items
from rewrite_engine.text.memos.outline import with_form
from rewrite_engine.text.memos.placement import unlike


class Fired:
    """A firing as it is recorded. Its edits begin at `start` in the journal."""

    __slots__ = ("bindings", "matched", "others", "root", "rule", "start")

    def __init__(self, rule: RuleInfo, start: int, root: Op, matched: tuple[Op, ...], bindings: Items) -> None:
        self.rule = rule
        self.start = start
        self.root = root
        # The ops that the source matched below the root.
        self.matched = matched
        # How many of those, at the front, are further roots.
        self.others = 0
        self.bindings = bindings


class Editor:
    """`retyped` says whether any type has changed."""

    def __init__(self, rewriter: Rewriter, new: Draft, firings: list[Fired]) -> None:
        self.rewriter = rewriter
        self.new = new
        self.types = new.read.types
        self.firings = firings
        self.retyped = False
        self.shaper = Reshaper(rewriter, new.labels)
        # The ops to verify in their place when the stage ends.
        self.unverified: dict[Op, Site] = {}
        self._signatures: dict[Block, list[Type]] = {}

    def commit(self, rule: RuleInfo, root: Op, matched: tuple[Op, ...], bindings: Items, plan: Plan) -> None:
        rewriter, top, attrs = self.rewriter, plan.top, root.attrs
        bindings = bindings + plan.bindings if plan.bindings else bindings
        self.firings.append(Fired(rule, len(rewriter.entries), root, matched, bindings))
        if plan.schedule is not None:
            self._commit_several(self.firings[-1], plan, plan.schedule)
            return
        if plan.edit is not None:
            plan.edit.action(self.new.read, self.shaper, *plan.edit.arguments)
            rewriter.touched.append(root)
            return
        if plan.flow is not None:
            self._commit_flow(root, _origin(root, matched), plan, plan.flow)
            return
        origin = None if top is None and not plan.built else _origin(root, matched)
        if top is not None and not plan.in_place:
            _take_labels(top, root)
        self._insert_built(root, origin, plan)
        if plan.unverified is not None:
            for op, site in plan.unverified.items():
                self.unverified[root if op is top and plan.in_place else op] = site
        if top is not None and plan.in_place:
            rewriter.update(root, top.name, top.attrs, top.operands, origin)
            if top.outputs is not None or top.type is not root.type:
                self._retype_results(root, top)
        else:
            self._replace(root, plan.values)
        if plan.refinement is not None:
            for entry in rewriter.entries[self.firings[-1].start :]:
                if entry.op in self.types.casts:
                    self.types.casts.remove(entry.op)
                    settle(rewriter, entry.op, plan.refinement.casts)
        if top is not None and self.types.rules:
            self._retype_blocks(root if root.live else top)
            self.retyped = self.retyped or top.attrs is not attrs or self.types.splits(root.results)

    def _insert_built(self, root: Op, origin: Origin, plan: Plan) -> None:
        for op in plan.built:
            _locate(op, root.pos, origin)
            self.rewriter.insert(op, root if plan.homes is None else plan.homes.get(op, root))

    def _commit_several(self, fired: Fired, plan: Plan, schedule: Schedule) -> None:
        rewriter, values, memory = self.rewriter, schedule.values, self.new.read.memory
        others = [root for root in schedule.roots if root is not fired.root]
        fired.matched, fired.others = (*others, *fired.matched), len(others)
        origin, homes = _fusion(fired.root, fired.matched), dict(schedule.steps)
        # A name that rises above a region may meet a namesake inside it.
        renamed = {op for op, home in schedule.steps if op.live and memory.has_regions_between(home, op)}
        for root, top in (plan.tops or {}).items():
            _locate(top, root.pos, origin)
            if not memory.has_regions_between(homes[top], root):
                _take_labels(top, root)
        for op, home in schedule.steps:
            if op.live:
                rewriter.move(op, home, next(self.new.labels) if op in renamed else "")
            else:
                _locate(op, fired.root.pos, origin)
                rewriter.insert(op, home if plan.homes is None else plan.homes.get(op, home))
        self.unverified.update(plan.unverified or {})
        for root in values:
            for index, value in enumerate(values[root]):
                rewriter.replace_uses(root.results[index], schedule.final(value))
        for root in schedule.roots[::-1]:
            if root.live and root in values:
                rewriter.erase(root)
            elif root.live:
                rewriter.touched.append(root)
        rewriter.collect([result for op in plan.built for result in op.results])
        for top in (plan.tops or {}).values() if self.types.rules else ():
            self.retyped = True
            self._retype_blocks(top)

    def _commit_flow(self, root: Op, origin: Origin, plan: Plan, added: flow.Flow) -> None:
        if plan.top is not None and plan.values:
            _take_labels(plan.top, root)
        values = plan.values
        placed = flow.add_blocks(self.new.read, self.shaper, root, added.blocks, plan.built, values)
        self._insert_built(root, origin, plan)
        for op in placed:
            _locate(op, root.pos, origin)
            self.rewriter.insert(op, op.block.end)
        if plan.unverified is not None:
            self.unverified.update(plan.unverified)
        for placeholder, index in added.splices:
            flow.splice(self.shaper, placeholder, root.regions[index], values)
        self._replace(root, values)
        for placeholder, _ in reversed(added.splices):
            if placeholder.live:
                self.rewriter.erase(placeholder)

    def verify_built(self) -> None:
        try:
            verify_each(self.new.read.module, [op for op in self.unverified if op.live])
        except OpError as error:
            if error.op not in self.unverified:
                raise
            raise Misbuilt(error.op, error.message, self.unverified[error.op]) from None

    def _replace(self, root: Op, values: list[Value]) -> None:
        outputs = root.outputs
        for index in range(len(values)):
            result = root if outputs is None else outputs[index]
            if values[index].type is not result.type and result.uses:
                values[index] = self._cast([values[index]], result.type, root, root)
        self.rewriter.replace(root, values)

    def _cast(self, values: list[Value], type: Type, before: Op, at: Op) -> Op:
        cast = self.new.cast(values, (type,))
        cast.pos, cast.loc = at.pos, at.loc
        self.rewriter.insert(cast, before)
        return cast

    def _retype_results(self, root: Op, top: Op) -> None:
        following, wanted = root.next, top.results
        for index, result in enumerate(root.results):
            self._retype(result, wanted[index].type, following, root)

    def _retype_blocks(self, op: Op) -> None:
        for block in op.blocks():
            self._retype_arguments(block, op)
        for block in op.successors:
            # Another branch, or the op around them, may have been here first.
            if self._signatures.get(block) != [argument.type for argument in block.arguments]:
                self._retype_arguments(block, op)

    def _retype_arguments(self, block: Block, at: Op) -> None:
        first = block.end.next
        if self.types.splits(block.arguments):
            self._split_arguments(block, at)
        else:
            for argument in block.arguments:
                self._retype(argument, self.types.flat([argument.type])[0], first, at)
        self._signatures[block] = [argument.type for argument in block.arguments]

    def _split_arguments(self, block: Block, at: Op) -> None:
        first, former = block.end.next, block.arguments
        arguments: list[Argument] = []
        groups: list[list[Value]] = []
        for old in former:
            types = self.types.flat([old.type])
            for type in types:
                label = old.label if len(types) == 1 else next(self.new.labels)
                arguments.append(Argument(block, len(arguments), type, label, old.loc))
            groups.append(list(arguments[len(arguments) - len(types) :]))
        self.retyped = True
        self.rewriter.make(Headed(block, block.label, arguments))
        for old, group in zip(former, groups, strict=True):
            if old.uses:
                same = len(group) == 1 and group[0].type is old.type
                self.rewriter.replace_uses(old, group[0] if same else self._cast(group, old.type, first, at))

    def _retype(self, value: Value, type: Type, before: Op, at: Op) -> None:
        if type is not value.type:
            self.retyped = True
            if value.uses:
                cast = self._cast([value], value.type, before, at)
                self.rewriter.replace_uses(value, cast, cast)
            self.rewriter.retype(value, type)


def verify_each(program: Program, ops: list[Op]) -> None:
    """`verify_placed`, which checks an op without regions against its definition only once for each form."""
    forms = Trail()
    new, repeated = [], []
    for op in unlike(ops, program.registry):
        form = None if op.regions or op.successors else with_form(forms, op)
        if form is None:
            new.append(op)
        elif form.note is NOTHING:
            form.note = needs_context(op, program.registry.get(op.name))
            new.append(op)
        elif form.note:
            repeated.append(op)
    verify_placed(program, new)
    verify_placement(repeated, program)


def _origin(root: Op, matched: tuple[Op, ...]) -> Origin:
    """For ops at the root's `pos`. Mostly the matched ops themselves can stand for it, and no object is made."""
    if not matched:
        return root.origin
    if root.origin is None and all(inner.origin is None for inner in matched):
        return matched
    return _fusion(root, matched)


def _fusion(root: Op, matched: tuple[Op, ...]) -> Location:
    loc = root.loc
    for inner in matched:
        loc = (inner.loc, loc)
    return loc


def _locate(op: Op, pos: int, origin: Origin) -> None:
    if op.pos == UNPLACED:
        op.pos, op.origin = pos, origin
    for region in op.regions:
        for block in region.blocks:
            inner = block.end.next
            while inner is not block.end:
                _locate(inner, pos, origin)
                inner = inner.next


def _take_labels(op: Op, old: Op) -> None:
    results = op.results
    for index, former in enumerate(old.results if len(results) == len(old.results) else ()):
        results[index].label = former.label
