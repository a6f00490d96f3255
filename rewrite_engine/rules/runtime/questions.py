"""Functions that read more of the IR than forms, and the record of what one firing asked of them.

Such a function declares what it reads. From that the engine knows when to try a rule again, which answers it may keep,
and what it must ask again before it reuses a template.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.rules.runtime import keys
from rewrite_engine.rules.runtime.keys import Seen
from rewrite_engine.rules.runtime.values import Data

# Links that edits leave alone, such as the arguments of a region.
LINKS: Final = 1
# The name, attributes and operands of the op in the first argument. For a region, those of its terminator.
OP: Final = 2
# Whether that op's operands are constants, and which.
CONSTANTS: Final = 4
# All that is nested in that op or region.
INSIDE: Final = 8
# The uses of the first argument: enough to compare their number with a small one, or every one of them.
FEW_USES: Final = 16
USES: Final = 32
# The ops in the answer. If there are fewer than the last argument asks for, `SEARCH` has looked everywhere.
FOUND: Final = 64
SEARCH: Final = 128
# The root at which the rule is being tried.
ROOT: Final = 256
ANYTHING: Final = 512
# Other functions, by their symbols.
SYMBOLS: Final = 1024
# Not something that it reads: its answer is worth keeping until what it read changes.
KEPT: Final = 2048
# Nor is this: it is a loop over its first argument.
LOOP: Final = 4096

DECLINED: Final = object()


class Question:
    """`function` takes the reader, and then the rule's arguments.

    A `sieve` takes the reader and the root. Where it gives nothing, the function would give none for the root.
    A question `by_form` reads nothing but the form of the op in its first argument.
    """

    def __init__(
        self,
        function: Callable[..., Data],
        reads: int,
        sieve: Callable[..., object] | None = None,
        by_form: bool = False,
    ) -> None:
        self.function = function
        self.reads = reads
        self.sieve = sieve
        self.by_form = by_form


def reads(what: int, sieve: Callable[..., object] | None = None) -> Callable[[Callable[..., Data]], Question]:
    """Declares what a function reads. Call it with `Reader.ask`."""
    return lambda function: Question(function, what, sieve)


class Probe:
    """A question with frozen arguments. It is kept under a key, which goes on with the form of the answer."""

    def __init__(self, question: Question, arguments: object) -> None:
        self.question = question
        self.arguments = arguments


def add_answer(key: Trail, seen: Seen, answer: Data) -> Trail | None:
    return key.then(DECLINED) if answer is DECLINED else keys.add(key, seen, answer)


class Recorder:
    """Notes the questions of one firing. It is `spoiled` once something happens that a template could not repeat.

    Each is kept under the `key` so far, which then goes on with its answer.
    `seen` starts with the root and the rule's inputs, of which the first `at_hand` are defined in front of the root.
    """

    def __init__(self, root: Op, key: Trail, seen: Seen, at_hand: int) -> None:
        self.root = root
        self.key = key
        self.seen = seen
        self.at_hand = at_hand
        self.spoiled = False
        self._asked = Trail()

    def is_at_hand(self, value: Value) -> bool:
        return value.producer is not self.root and 0 <= self.seen.place_of(value) < self.at_hand

    def note(self, question: Question, arguments: tuple[Data, ...], answer: Data) -> None:
        if self.spoiled or (arguments and self._is_implied(question.reads, arguments[0])):
            return
        asked = None if question.reads & ANYTHING else keys.add(self._asked.then(question), None, arguments)
        if asked is not None:
            if asked.note is not NOTHING:
                return
            asked.note = answer
        try:
            probe = Probe(question, keys.frozen(arguments, self.seen))
        except keys.Unseen:
            self.spoiled = True
            return
        key = add_answer(self.key, self.seen, answer)
        if key is None:
            self.spoiled = True
        else:
            self.key.note, self.key = probe, key

    def _is_implied(self, reads: int, subject: Data) -> bool:
        """The form of the root is in every key, and that of a new op follows from it."""
        op = subject.producer if isinstance(subject, Value) else None
        if op is None or reads & ~(OP if op.regions else OP | INSIDE):
            return False
        return op is self.root or not op.live
