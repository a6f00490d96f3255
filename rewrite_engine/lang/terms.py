"""The grammar of terms. Operators are read as a flat run and nested afterwards, which keeps pyparsing quick."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

import pyparsing as pp

from rewrite_engine.diagnostics import RuleError, Source, Span
from rewrite_engine.lang import tree, words

SOURCE: ContextVar[Source] = ContextVar("source")
END = r"(?![A-Za-z0-9_]|\.[A-Za-z_])"
ESCAPES = {"n": "\n", "t": "\t"}


class Token(NamedTuple):
    span: Span
    text: str


def token(regex: str, name: str, make: Callable[[Span, str], Any] = Token) -> pp.ParserElement:
    def action(_: str, start: int, found: pp.ParseResults) -> list[Any]:
        return [make(Span(SOURCE.get(), start, start + len(found[0])), found[0])]

    return pp.Regex(regex).set_name(name).set_parse_action(action)


def keyword(*choices: str) -> pp.ParserElement:
    return token(f"(?:{'|'.join(choices)}){END}", " or ".join(f"'{choice}'" for choice in choices))


def mark(text: str) -> pp.ParserElement:
    return token(re.escape(text), f"'{text}'")


def node(element: pp.ParserElement, make: Callable[..., Any]) -> pp.ParserElement:
    """Turn the parts of `element` into one node."""
    return element.add_parse_action(lambda _text, _start, parts: [make(*parts)])


def several(element: pp.ParserElement) -> pp.ParserElement:
    """Any number of `element`, as one tuple."""
    return node(pp.ZeroOrMore(element), lambda *parts: parts)


def enclosed(opening: str, item: pp.ParserElement, closing: str) -> pp.ParserElement:
    """Items between brackets, as the opening token, each item and the closing token. A last comma is allowed."""
    close = token(re.escape(closing), f"',' or '{closing}'")
    more = pp.Regex(rf",(?!\s*{re.escape(closing)})").suppress() - item
    items = item + pp.ZeroOrMore(more) + pp.Opt(pp.Suppress(","))
    return mark(opening) - (close | items - close).set_name(f"{item.name} or '{closing}'")


def between(first: Any, last: Any) -> Span:
    return Span(first.span.source, first.span.start, last.span.end)


def balanced(opening: str, closing: str, depth: int = 8) -> str:
    """A regex for a bracketed text, given the bracket characters escaped for use in a class."""
    inner = f"|{balanced(opening, closing, depth - 1)}" if depth else ""
    return rf'[{opening}](?:->|>=(?=\s*[-0-9])|{words.STRING}|[^{opening}{closing}"]{inner})*+[{closing}]'


def _number(span: Span, text: str) -> tree.Literal:
    return tree.Literal(span, int(text, 16) if "x" in text else int(text) if text.isdigit() else float(text))


def _string(span: Span, text: str) -> tree.Literal:
    return tree.Literal(span, re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), text[1:-1]))


def _name(span: Span, text: str) -> tree.Term:
    return tree.Literal(span, words.CONSTANTS[text]) if text in words.CONSTANTS else tree.Name(span, text)


def _call(head: Any, *parts: Any) -> tree.Term:
    if not parts:
        return head  # type: ignore[no-any-return]
    if isinstance(head, tree.Literal):
        raise RuleError(f"'{head.span.text}' cannot be called", head.span)
    _, *arguments, close, struct, regions = parts
    last = regions[-1] if regions else struct or close
    return tree.Call(between(head, last), head, tuple(arguments), struct.fields if struct else (), regions)


def _field(name: Any, equals: Token | None = None, value: Any = None) -> tree.Field:
    text = name.value if isinstance(name, tree.Literal) else name.text
    if equals is None:
        return tree.Field(name.span, text, tree.Name(name.span, "_"))
    return tree.Field(between(name, value), text, value, equals.text.startswith("?"))


def _suffixed(term: Any, *suffixes: Any) -> tree.Term:
    for suffix in suffixes:
        span = between(term, suffix)
        if isinstance(suffix, tree.List):
            term = tree.Binary(span, "[]", term, suffix.items[0])
        elif suffix.text in ("...", "?"):
            term = tree.Unary(span, suffix.text, term)
        elif suffix.text[0] == "#":
            term = tree.Binary(span, "#", term, tree.Literal(suffix.span, int(suffix.text[1:])))
        else:
            term = tree.Binary(span, "[]", term, tree.Literal(suffix.span, suffix.text[1:].strip()))
    return term  # type: ignore[no-any-return]


def _nest(*run: Any) -> tree.Term:
    """Nest a run of operands and operator tokens by precedence."""
    parts = list(reversed(run))

    def climb(weakest: int) -> Any:
        left = parts.pop()
        if isinstance(left, Token):
            inner = climb(max(weakest, words.PREFIX_PRECEDENCE[left.text]))
            if left.text == "-" and isinstance(inner, tree.Literal) and type(inner.value) in (int, float):
                left = tree.Literal(between(left, inner), -inner.value)  # type: ignore[operator]
            else:
                left = tree.Unary(between(left, inner), left.text, inner)
        compared = False
        while parts and (strength := words.PRECEDENCE[operator := " ".join(parts[-1].text.split())]) >= weakest:
            place = parts.pop().span
            if compared and strength == words.PRECEDENCE["=="]:
                raise RuleError("comparisons do not chain; join them with 'and'", place)
            compared = strength == words.PRECEDENCE["=="]
            right = climb(strength + (operator != "@"))
            left = tree.Binary(between(left, right), operator, left, right)
        return left

    return climb(0) if len(run) > 1 else run[0]  # type: ignore[no-any-return]


def _list(opening: Token, *parts: Any) -> tree.Term:
    span = between(opening, parts[-1])
    items = tuple(part for part in parts[:-1] if not isinstance(part, tree.Clause))
    loops = tuple(part for part in parts[:-1] if isinstance(part, tree.Clause))
    if loops and len(items) > 1:
        raise RuleError("a list with 'for' has one item", loops[0].span)
    return tree.Comprehension(span, items[0], loops) if loops else tree.List(span, items)


def _clause(word: Token, *parts: Any) -> tree.Clause:
    return tree.Clause(between(word, parts[-1]), word.text, parts[0] if len(parts) > 1 else None, parts[-1])


term = pp.Forward().set_name("a pattern or expression")
primary = pp.Forward().set_name("a pattern or expression")

variable = token(words.VARIABLE, "a $variable", lambda span, text: tree.Variable(span, text))
string = token(words.STRING, "a string", _string)
number = token(words.NUMBER, "a number", _number)
name = token(rf"(?!(?:{'|'.join(words.RESERVED)}){END}){words.NAME}", "a name", _name)
arrow = pp.Suppress("=>").set_name("'where', 'let' or '=>'")
equals = pp.Regex("=(?![=>])").set_name("'='").suppress()

_angled = balanced("<", ">")
_mlir = token(
    rf"(?:dense|dense_resource|sparse){_angled}\s*:\s*[a-z]+{_angled}"
    rf"|(?:tensor|memref|vector|complex|tuple|array|affine_map|affine_set|strided){_angled}"
    rf"|[!#]{words.NAME}(?:{_angled})?",
    "an MLIR type or attribute",
    lambda span, _: tree.Mlir(span),
)

clause = node(keyword("where") - term | keyword("let") - term - equals - term, _clause)
clauses = several(clause)


def loop(over: pp.ParserElement) -> pp.ParserElement:
    return node(keyword("for") - primary - keyword("in").suppress() - over, _clause)


_named_field = (token(words.NAME, "a name") | string) + pp.Opt(token(r"(?:\?\s*)?=(?![=>])", "'='") - term)
_spread_field = node(
    pp.FollowedBy(pp.Regex(rf"[$({{]|{words.WORD}\s*\(")) + term, lambda value: tree.Field(value.span, "", value)
)
_struct = node(
    enclosed("{", (_spread_field | node(_named_field, _field)).set_name("an attribute name"), "}"),
    lambda *parts: tree.Struct(between(parts[0], parts[-1]), parts[1:-1]),
)
_region_part = node(primary + pp.Opt(mark("...")), _suffixed)
_arguments = enclosed("(", term, ")") + pp.Opt(_struct, False) + several(keyword("with").suppress() - _region_part)
_loops = loop(term) + pp.ZeroOrMore(loop(term) | node(keyword("if") - term, _clause) | clause)

primary <<= pp.MatchFirst(
    [
        node(variable + pp.Opt(_arguments), _call),
        _mlir,
        node(name + pp.Opt(_arguments), _call),
        number,
        string,
        node(enclosed("[", (term + pp.Opt(_loops)).set_name(term.name), "]"), _list),
        _struct,
        pp.Suppress("(") - term - pp.Suppress(")").set_name("')'"),
        node(
            keyword("if") - term - keyword("then") - term - keyword("else") - term,
            lambda first, test, _a, then, _b, last: tree.Conditional(between(first, last), test, then, last),
        ),
        node(
            keyword("region") - enclosed("(", term, ")") - mark("{") - term - mark("}"),
            lambda *parts: tree.Region(between(parts[0], parts[-1]), parts[2:-4], parts[-2]),
        ),
        node(
            pp.OneOrMore(clause) - arrow - term,
            lambda *parts: tree.Guarded(between(parts[0], parts[-1]), parts[:-1], parts[-1]),
        ),
    ]
).set_name(term.name)

_index = node(mark("[") - term - mark("]"), _list)
_suffix = token(rf"\.\.\.|\?|#[0-9]{{1,9}}|\.\s*{words.WORD}", "a suffix") | _index
_prefix = token(f"-|not{END}", "a prefix")
_infix = token(rf"[=!<>]=|-(?!>)|\|(?!\|)|/(?!\*)|[+*%<>@:]|(?:not\s+in|is\s+not|and|or|in|is){END}", "an operator")
_operand = (pp.ZeroOrMore(_prefix) + node(primary + pp.ZeroOrMore(_suffix), _suffixed)).set_name(term.name)
term <<= node(_operand + pp.ZeroOrMore(_infix - _operand), _nest).set_name(term.name)
