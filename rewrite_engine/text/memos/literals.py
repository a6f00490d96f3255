"""Lines that differ in their symbols, numbers or short strings as well as in their words.

Two such lines show what a literal means: it fills an attribute if that one alone changes with it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from rewrite_engine.diagnostics import Error
from rewrite_engine.ir.attributes import (
    BARE_NAME,
    Attribute,
    FloatAttr,
    IntegerAttr,
    OpAttributes,
    StringAttr,
    SymbolRefAttr,
)
from rewrite_engine.ir.definitions import Invalid, OpDef
from rewrite_engine.ir.dense import DenseAttr
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.text import constants
from rewrite_engine.text.memos.forms import Form, Unfit
from rewrite_engine.text.memos.words import in_name
from rewrite_engine.text.scanner import Scanner

if TYPE_CHECKING:
    from mypy_extensions import i64

# How often to try to explain the literals in one family of lines.
_ATTEMPTS: Final = 16


class Hole:
    """The literal at `place` gives the attribute `name`, which is otherwise `like` this one."""

    def __init__(self, place: int, name: str, like: Attribute) -> None:
        self.place = place
        self.name = name
        self.like = like


def split_literals(key: str) -> tuple[tuple[str, ...], list[str]]:
    """The rest of a key, with the character that leads up to each literal at its odd indices, and the literals.

    A literal is a name after `@` or `= "`, or a number after `= ` or `t ` or between angle brackets.
    """
    rest: list[str] = []
    literals: list[str] = []
    start: i64 = 0
    size: i64 = len(key)
    for pos in range(1, size):
        lead: i64 = ord(key[pos - 1])
        if lead > ord("@") or pos <= start:
            continue
        if lead == ord(" ") or lead == ord("<"):
            if not (ord("0") <= ord(key[pos]) <= ord("9") or ord(key[pos]) == ord("-")):
                continue
            if lead == ord(" ") and (pos < 2 or key[pos - 2] not in "=t"):
                continue
        elif lead != ord("@") and (lead != ord('"') or key[max(pos - 3, 0) : pos] != '= "'):
            continue
        end = _literal_end(key, pos)
        if end > pos and (lead != ord("<") or (key[end] == ">" and not key[pos:end].strip("0123456789.e+-"))):
            rest += (key[start : pos - 1], key[pos - 1])
            literals.append(key[pos:end])
            start = end
    rest.append(key[start:])
    return tuple(rest), literals


def _literal_end(key: str, pos: i64) -> i64:
    while in_name(ord(key[pos])) or ord(key[pos]) == ord("+"):
        pos += 1
    return pos


def _meaning(p: Scanner, lead: str, literal: str, like: Attribute) -> Attribute | None:
    """The attribute that is `like` this one but has the literal's value, if there is one."""
    if isinstance(like, StringAttr):
        fits = BARE_NAME.fullmatch(literal) if lead == "@" else lead == '"'
        return StringAttr(literal, like.type) if fits else None
    if lead == "@":
        return SymbolRefAttr(literal) if isinstance(like, SymbolRefAttr) and BARE_NAME.fullmatch(literal) else None
    if lead == '"' or not constants.is_number(literal):
        return None
    try:
        if lead == "<":
            return constants.splat(p, literal, like.type) if isinstance(like, DenseAttr) else None
        return constants.scalar(p, literal, like.type, 0) if isinstance(like, (IntegerAttr, FloatAttr)) else None
    except Error:
        return None


class Family:
    """Lines whose keys differ only in their literals. `leads` are the characters before each literal."""

    def __init__(self, scanner: Scanner, leads: tuple[str, ...]) -> None:
        self.attempts = _ATTEMPTS
        # The last of these lines that the parser read.
        self.form: Form | None = None
        self._attrs = OpAttributes()
        self._literals: list[str] = []
        self._definition: OpDef | None = None
        # The literals that may differ from that line's, and whether the op must then be verified.
        self._holes: list[Hole] = []
        self._checked = False
        self._scanner = scanner
        self._leads = leads

    def compare(self, form: Form, attrs: OpAttributes, literals: list[str], definition: OpDef | None) -> None:
        """Learn from another line that the parser has read."""
        self._definition, self._holes = definition, []
        if self.form is not None and self.attempts and literals != self._literals:
            try:
                self._explain(form, attrs, literals)
            except Unfit:
                self.attempts, self._holes = self.attempts - 1, []
        self.form, self._attrs, self._literals = form, attrs, literals

    def _explain(self, form: Form, attrs: OpAttributes, literals: list[str]) -> None:
        """Find a hole for each literal that differs. Raises `Unfit` unless these explain how the ops differ."""
        p, old = self._scanner, self._attrs.all
        if self.form is None or not form.is_like(self.form) or form.implied:
            raise Unfit
        for place, lead in enumerate(self._leads):
            before, now = self._literals[place], literals[place]
            if before == now:
                continue
            names = [
                name
                for name, like in attrs.all.items()
                if like is not old.get(name)
                and _meaning(p, lead, now, like) is like
                and _meaning(p, lead, before, like) is old.get(name)
            ]
            if len(names) != 1 or names[0] in [hole.name for hole in self._holes]:
                raise Unfit
            self._holes.append(Hole(place, names[0], attrs.all[names[0]]))
        self._checked = self._needs_check()
        if self._filled(attrs, self._literals) is not self._attrs:
            raise Unfit
        if self._checked and (form.regions or form.successors):
            raise Unfit

    def _needs_check(self) -> bool:
        """Whether the op's type function or verifier could object to other values. Neither looks at a symbol."""
        definition = self._definition
        names = [hole.name for hole in self._holes if hole.name != "sym_name" and self._leads[hole.place] != "@"]
        if definition is None or not names:
            return False
        if definition.regions:
            return True
        return bool(definition.verify or (definition.has_own_inference and definition.attributes.keys() & names))

    def attributes(self, literals: list[str]) -> OpAttributes | None:
        """The attributes of the op with these literals. None if it is not plainly valid and of the same form."""
        expected = self._literals.copy()
        for hole in self._holes:
            expected[hole.place] = literals[hole.place]
        attrs = self._filled(self._attrs, literals) if self._holes and literals == expected else None
        return attrs if attrs is not None and (not self._checked or self._is_valid(attrs)) else None

    def _filled(self, attrs: OpAttributes, literals: list[str]) -> OpAttributes | None:
        for hole in self._holes:
            name = hole.name
            attribute = _meaning(self._scanner, self._leads[hole.place], literals[hole.place], hole.like)
            if attribute is None:
                return None
            declared = None if self._definition is None else self._definition.attributes.get(name)
            if declared and not (declared.kind.accepts(attribute) and declared.kind.canonical(attribute) is attribute):
                return None
            attrs = attrs.replacing(name, attribute)
        return attrs

    def _is_valid(self, attrs: OpAttributes) -> bool:
        form, definition = self.form, self._definition
        assert form is not None and definition is not None
        operands, plain = [part.type for part in form.operands], definition.plain(attrs)
        try:
            if definition.infer and definition.has_own_inference:
                types = definition.infer(operands, plain)
                if types and tuple(types) != form.types:
                    return False
            if definition.verify:
                values = [Value(type, "") for type in operands]
                definition.verify(Op.create(form.name, values, attrs, form.types, [""] * len(form.types), 0), plain)
        except Invalid:
            return False
        return True
