"""What a rule may read of the IR. Anything beyond forms it asks as a `Question`, so that it is watched and recorded."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Final

from rewrite_engine.ir.attributes import Attribute, FloatAttr, IntegerAttr, OpAttributes
from rewrite_engine.ir.definitions import ANY_ATTRIBUTE, Invalid
from rewrite_engine.ir.dense import DenseAttr
from rewrite_engine.ir.ops import WIDE, Block, Op, Region, Result, Value
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.rules.runtime import keys, questions
from rewrite_engine.rules.runtime.branches import Branches
from rewrite_engine.rules.runtime.dependence import Dependence
from rewrite_engine.rules.runtime.keys import Seen
from rewrite_engine.rules.runtime.memory import Memory
from rewrite_engine.rules.runtime.placement import Placement
from rewrite_engine.rules.runtime.questions import DECLINED, Question, Recorder
from rewrite_engine.rules.runtime.retyping import TypeConverter
from rewrite_engine.rules.runtime.symbols import Symbols
from rewrite_engine.rules.runtime.twins import Twins
from rewrite_engine.rules.runtime.values import Data, Declined, decode, is_unknown, number, undeclared_kind
from rewrite_engine.rules.runtime.watching import Answer, Watchers

if TYPE_CHECKING:
    from rewrite_engine.text.module import Module

# Calls of defs allowed while the rules are tried at one op.
MAX_CALLS: Final = 1_000_000
_SHORT_LOOP: Final = 4


class Reader:
    """One stage's view of a module. `root` is the op at which rules are being tried."""

    def __init__(self, module: Module, rewriter: Rewriter, helpers: Mapping[str, Callable[..., Data]]) -> None:
        self.module = module
        self.rewriter = rewriter
        self.registry = rewriter.registry
        self.effects = rewriter.effects
        self.helpers = helpers
        self.root = module.op
        # The ops that the source matched below the root.
        self.matched: tuple[Op, ...] = ()
        self.calls = 0
        # Set by whatever reads more than the forms of the root and of its constants.
        self.looked_around = False
        # How often `start` has been called.
        self.starts = 0
        self._is_share = module.guests is not None
        self._labels = module.labels
        self._block: Block | None = None
        self.watchers = Watchers(rewriter.entries, module.op)
        self.recorder: Recorder | None = None
        self.placement = Placement(rewriter)
        self.memory = Memory(rewriter)
        self.dependence = Dependence(rewriter)
        self.symbols = Symbols(module, rewriter)
        self.branches = Branches(rewriter)
        self.twins = Twins(module, rewriter, self.watchers)
        self.types = TypeConverter(self.registry)
        # The results of computations on forms alone, by what went into them.
        self.memo = Trail()
        self._seen = Seen()
        self._answers = Trail()
        self._lists: dict[int, Answer] = {}
        self._attributes = Trail()
        self._holders: dict[str, str] = {}
        self._numbers: dict[OpAttributes, Data] = {}

    def start(self, root: Op) -> None:
        self.root = self.watchers.root = root
        self.calls = 0
        self.starts += 1
        if not root.is_top and root.block is not self._block:
            self._block = root.block
            self._labels.enter(self._scope_of(root.block.region))

    def _scope_of(self, region: Region) -> Region | None:
        """The body of the function around this region, if that counts its own labels."""
        while region.fresh < 0:
            if region.parent.is_top:
                return None
            region = region.parent.block.region
        if region is not self._labels.scope:
            definition = self.registry.get(region.parent.name)
            if definition is None or not definition.isolated or len(region.parent.regions) > 1:
                return None
        return region

    def count_call(self) -> None:
        self.calls += 1
        if self.calls > MAX_CALLS:
            raise Invalid(f"defs were called more than {MAX_CALLS:,} times for one op")

    def spoil(self) -> None:
        """Say that this firing must not become a template."""
        self.looked_around = True
        if self.recorder is not None:
            self.recorder.spoiled = True

    def key_for(self, owner: object, data: Data) -> Trail:
        """Where `memo` keeps what comes of the forms in the data. If they have no key, nothing shares this one."""
        self._seen.count = 0
        return keys.add(self.memo.then(owner), self._seen, data) or Trail()

    def recall(self, function: Callable[..., Data], arguments: tuple[Data, ...]) -> Data:
        """Call a def that reads only forms. It is computed once for each, unless its result holds values."""
        key = self.key_for(function, arguments)
        if key.note is not NOTHING:
            return key.note
        found = function(self, *arguments)
        if keys.is_plain(found):
            key.note = found
        return found

    def ask(self, question: Question, arguments: tuple[Data, ...]) -> Data:
        recorder = self.recorder
        if recorder is None:
            return self.answer(question, arguments)
        self.recorder, found = None, DECLINED
        try:
            found = self.answer(question, arguments)
        finally:
            self.recorder = recorder
            recorder.note(question, arguments, found)
        return found

    def answer(self, question: Question, arguments: tuple[Data, ...]) -> Data:
        """`ask`, without a record."""
        if question.reads != questions.OP or not arguments or arguments[0] is not self.root:
            self.looked_around = True
        if self._is_share and arguments and _shows_module(question, arguments[0]):
            self.module.need_whole()
        if question.by_form and isinstance(op := arguments[0], Op):
            return self._by_form(question, op, arguments)
        if not self.watchers.enabled:
            return self._call(question, arguments)
        if question.reads & questions.KEPT and self._is_worth_keeping(question, arguments):
            return self._kept(question, arguments)
        return self._watched(question, arguments)

    def _by_form(self, question: Question, op: Op, arguments: tuple[Data, ...]) -> Data:
        self.watchers.watch_op(op)
        key = self.key_for(question, (op.name, op.attrs, arguments, op.operands, op.regions, op.successors))
        if key.note is not NOTHING:
            return key.note
        found = self._call(question, arguments)
        if keys.is_plain(found) and not self.twins.holds_elided(op):
            key.note = found
        return found

    def _call(self, question: Question, arguments: tuple[Data, ...]) -> Data:
        function, count = question.function, len(arguments)
        try:
            if count == 1:
                return function(self, arguments[0])
            if count == 2:
                return function(self, arguments[0], arguments[1])
            if count == 3:
                return function(self, arguments[0], arguments[1], arguments[2])
            return function(self, *arguments) if count else function(self)
        except Declined:
            raise
        except Exception as error:
            # A compiled function leaves no frame that would show what it was given.
            vars(error).setdefault("asked", (question, arguments))
            raise

    def _watched(self, question: Question, arguments: tuple[Data, ...]) -> Data:
        watchers, reads = self.watchers, question.reads
        watchers.watch_argument(reads, arguments[0] if arguments else None)
        if not reads & questions.FOUND:
            return self._call(question, arguments)
        try:
            found = self._call(question, arguments)
        except Declined:
            watchers.watch_all()
            raise
        watchers.watch_found(found)
        if reads & questions.SEARCH and len(found) < arguments[-1]:
            watchers.watch_all()
        return found

    def _is_worth_keeping(self, question: Question, arguments: tuple[Data, ...]) -> bool:
        """A short loop is quicker to run again. So is what is asked about a small root, which few others will ask."""
        subject = arguments[0] if arguments else None
        if question.reads & questions.LOOP:
            return not isinstance(subject, tuple) or len(subject) > _SHORT_LOOP
        return subject is not self.root or len(self.root.operands) > WIDE or len(self.root.regions) > 0

    def _key_of_answer(self, question: Question, arguments: tuple[Data, ...]) -> Trail | None:
        """A list that a kept answer gave goes by that answer, and not item by item."""
        key: Trail | None = self._answers.then(question)
        for argument in arguments:
            source = self._lists.get(id(argument)) if type(argument) is tuple else None
            if key is not None:
                key = keys.add(key, None, argument) if source is None else key.then(source)
        return key

    def _kept(self, question: Question, arguments: tuple[Data, ...]) -> Data:
        watchers, key = self.watchers, self._key_of_answer(question, arguments)
        position = len(watchers.entries)
        kept = key.note if key is not None and isinstance(key.note, Answer) else None
        if kept is None or kept.stale or (kept.open and kept.position != position):
            kept = Answer(position)
            outer, watchers.answer = watchers.answer, kept
            try:
                kept.value = self._watched(question, arguments)
            except Declined as reason:
                kept.declined = reason
            finally:
                watchers.answer = outer
            if key is not None and not kept.private:
                key.note = kept
                if type(kept.value) is tuple and len(kept.value) > 1:
                    self._lists[id(kept.value)] = kept
        watchers.follow(kept)
        if kept.declined is not None:
            raise kept.declined.with_traceback(None)
        return kept.value

    def opens(self, value: Data, name: str) -> bool:
        """Whether it is an op, of this name unless that is empty. If so, its parts may then be read directly."""
        if not isinstance(value, Value):
            return False
        self.looked_around = True
        if self.recorder is not None:
            self.ask(_OPENED, (value, name))
        elif isinstance(value, Op):
            self.watchers.watch_op(value)
        return value.name is name if name else bool(value.name)

    def attribute(self, op: Op, name: str) -> Data:
        """An attribute as a plain value. One that is absent gives its declared default, or None."""
        key = self._attributes.then(name).then(op.name).then(op.attrs)
        plain = key.note
        if plain is NOTHING:
            definition = self.registry.get(op.name)
            declared = definition.attributes.get(name) if definition else None
            found = op.attrs.all.get(name, declared.default if declared else None)
            fitting = declared is not None and found is not None and declared.kind.accepts(found)
            kind = declared.kind if declared and fitting else None
            plain = None if found is None else decode(kind or undeclared_kind(found), found)
            if found is None or not is_unknown(found):
                key.note = plain
        return plain

    def other_attributes(self, op: Op, named: tuple[str, ...]) -> dict[str, Data]:
        """The attributes of an op but for those that a pattern has named."""
        key = self._attributes.then(named).then(op.attrs)
        others: dict[str, Data] = {} if key.note is NOTHING else key.note
        if key.note is NOTHING:
            known = True
            for name, item in op.attrs.all.items():
                if name not in named:
                    others[name] = decode(ANY_ATTRIBUTE, item) if is_unknown(item) else item
                    known = known and others[name] is item
            key.note = others if known else NOTHING
        return others

    def holder(self, name: str) -> str:
        """For the name of a constant op, the attribute that holds its value. It is empty for any other op."""
        holder = self._holders.get(name)
        if holder is None:
            definition = self.registry.get(name)
            holder = self._holders[name] = definition.constant if definition else ""
        return holder

    def constant_attribute(self, value: Value) -> Attribute | None:
        """The attribute of a constant op, and None for any other value."""
        holder = self.holder(value.name)
        return value.attrs.all.get(holder) if holder and isinstance(value, Op) else None

    def constant(self, value: Value) -> Data:
        """The number in a scalar or splat constant, and None for any other value."""
        if not isinstance(value, Op) or not self.holder(value.name):
            return None
        self.looked_around = self.looked_around or len(value.operands) > 0
        found = self._numbers.get(value.attrs, DECLINED)
        if found is DECLINED:
            attribute = self.constant_attribute(value)
            scalar = attribute.splat if isinstance(attribute, DenseAttr) else attribute
            known = isinstance(attribute, (DenseAttr, IntegerAttr, FloatAttr))
            found = self._numbers[value.attrs] = number(scalar) if known and scalar is not None else None
        return found

    def may_fold(self, op: Op) -> bool:
        """A quick test. Every operand must be a constant, unless one is an array that the others might broadcast to."""
        constants = bool(op.operands) or not self.holder(op.name)
        for value in op.operands:
            if not isinstance(value, Op) or value.operands:
                constants = False
            elif self.holder(value.name) and self.constant(value) is None:
                return True
        return constants

    def earlier_twin(self, op: Op) -> Op | None:
        return self.twins.earlier(op, not op.operands and bool(self.holder(op.name)))

    def operand_groups(self, op: Op) -> list[Data]:
        """One item for each declared operand: a value, a list of values, or None for an absent optional one."""
        definition = self.registry.get(op.name)
        assert definition
        pairs = zip(definition.operands, definition.operand_groups(op), strict=True)
        return [tuple(group) if slot.arity == "many" else group[0] if group else None for slot, group in pairs]


def _shows_module(question: Question, subject: Data) -> bool:
    """Whether the answer may depend on which functions there are."""
    if isinstance(subject, Op):
        return subject.is_top and bool(question.reads & (questions.INSIDE | questions.ANYTHING | questions.KEPT))
    region = subject.region if isinstance(subject, Block) else subject
    return isinstance(region, Region) and hasattr(region, "parent") and region.parent.is_top


def _opened(read: Reader, value: Value, name: str) -> Data:
    if not isinstance(value, Op) or (name and value.name is not name):
        return None
    return value.name, value.attrs, value.operands, value.regions, value.successors


def _number(read: Reader, value: Data) -> Data:
    return read.constant(value) if isinstance(value, Value) else None


def _producer(read: Reader, value: Data, index: int) -> Op | None:
    if isinstance(value, Result):
        return value.op if value.index == index else None
    return value if isinstance(value, Op) and index == 0 else None


def _body(read: Reader, region: Data) -> Data:
    block = region.blocks[0] if isinstance(region, Region) and len(region.blocks) == 1 else None
    if block is None or block.last is None:
        return None
    for op in block.ops()[:-1]:
        if read.effects.of(op) != "pure":
            read.watchers.watch_all()
            return None
    return tuple(block.arguments), block.last


def _obstacle(read: Reader, op: Op, root: Op | None = None) -> Op | None:
    if not read.placement.is_carried(op):
        return None
    read.watchers.watch_argument(questions.ROOT, None)
    found = read.placement.obstacle(op, read.root if root is None else root)
    if found is not None:
        read.watchers.watch_all()
    return found


def _helper(read: Reader, name: str, *arguments: Data) -> Data:
    helper = read.helpers[name]
    wanted = _array_parameters(helper)
    if wanted:
        from rewrite_engine.rules.arrays import as_array

        arguments = tuple([as_array(read.module, x) if i in wanted else x for i, x in enumerate(arguments)])
    return _as_data(helper(*arguments))


def _array_parameters(helper: Callable[..., Data]) -> list[int]:
    """The positions of the parameters that are annotated as NumPy arrays."""
    hints, code = getattr(helper, "__annotations__", None), getattr(helper, "__code__", None)
    names = code.co_varnames[int(hasattr(helper, "__self__")) : code.co_argcount] if hints and code else ()
    return [index for index, name in enumerate(names) if hints and "ndarray" in str(hints.get(name)).lower()]


def _as_data(value: object) -> Data:
    if hasattr(value, "dtype") and hasattr(value, "__array__"):
        from rewrite_engine.rules.arrays import from_array

        return from_array(value)
    return tuple([_as_data(item) for item in value]) if isinstance(value, list) or type(value) is tuple else value


_OPENED: Final = Question(_opened, questions.OP)
# The same, where what is seen cannot make a rule fire later.
GLANCE: Final = Question(_opened, questions.LINKS)
# The number that `const(...)` matches, or None.
NUMBER: Final = Question(_number, questions.OP)
# The op whose result of this index a value is, or None.
PRODUCER: Final = Question(_producer, questions.LINKS)
# The arguments and terminator of a region of one block that does nothing but compute, or None.
BODY: Final = Question(_body, questions.LINKS)
# An op that may write and that stands between a matched op and the root, or None.
OBSTACLE: Final = Question(_obstacle, questions.LINKS)
# Calls one of the user's Python functions, which may read whatever it can reach.
HELPER: Final = Question(_helper, questions.ANYTHING)
