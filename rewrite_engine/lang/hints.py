"""What to tell someone who writes a rule as they would in Python, C++, MLIR, DRR or PDLL."""

from __future__ import annotations

import re

from rewrite_engine.lang import words

_RULE = "a rule is written 'rule NAME: SOURCE => RESULT'"
_ATTRIBUTES = "attributes follow the operands, as in op($x) {name = value}"
_CALL = "an op is written as a call, such as arith.addi($a, $b)"
_OP = rf"{words.WORD}\.[\w.]+"

# What stands before a syntax error on its line, what follows it, and the hint. The first that fits is given.
_HINTS = (
    (r"\bdef\s*|^\s*", r"(?::\s*)?(?:Pat|Pattern)\b", _RULE),
    (r"^\s*rule\s*", r":", _RULE),
    (r"^\s*", r"module\b|func\.func\s+[@p]", "this looks like MLIR, where rules were wanted"),
    (r"^\s*", rf"{_OP}\(", _RULE),
    (r"^\s*", r"#?include\b|from\b", 'write import "file.rwr"'),
    (r"\bimport\s+", r"[\w/]+\.rwr", "a path goes in quotes"),
    (r"^\s*(?:def|pattern)\s+\w+\((?:[^()]*,)?\s*", r"[A-Za-z_]", "variables start with '$'"),
    (r"^\s*(?:def|pattern)\s+\w+\([^()]*\)\s*", r":", "its body follows '=', with no 'return'"),
    (r"^\s*rule\s+\w+", r"[-.]", "a name has only letters, digits and '_'"),
    (r"\bbenefit\s*", r"[(=]", "write 'benefit 2'"),
    ("", r"(?:benefit|approximate|asserting)\b", "it goes between the rule's name and ':'"),
    (rf"\(\s*{words.NAME}\s+", r"[$(]", _CALL),
    ("", r"op<", _CALL),
    (rf'"{_OP}"', r"\(", "an op's name has no quotes"),
    (rf"{_OP}\s*", r"\{", "an op needs '()' even without operands"),
    (r"<\{.*\}>\s*", "", _ATTRIBUTES),
    (r"[(,]\s*\w+\s*", r"=(?![=>])", _ATTRIBUTES),
    (r"[{,]\s*\"?[\w.]+\"?\s*", r":", "write {name = value}"),
    (r":\s*\([^()]*\)\s*|:\s*\([^()]*", r"->|,", "give only the result's type after ':', or a list of several"),
    (r"\$\w+\.\w+", r"\(", "there are no methods; call a function, as in has_one_use($x)"),
    (r"!\w+", r"\(", "write 'not'"),
    (r"<", r"<", "write shift_left(a, b)"),
    (r">", r">", "write shift_right(a, b)"),
    (r"\*", r"\*", "there is no '**'; see shift_left, or product(repeat(a, n))"),
    (r"[(\[,]\s*", r"\*+\$|\.\.\.", "any number of items is written '$rest...' or '_...'"),
    (r"\[[^\[\]]*:\s*|\[\s*", r"[\]:]", "there are no slices; see take and drop"),
    (r"\bwhere\b[^()\[\]]*(?:\([^()]*\)[^()\[\]]*)*", r",", "join conditions with 'and'"),
    ("", r"(?:where|let)\b", "clauses stand between the source and '=>'"),
    ("", rf"{words.VARIABLE}\s*=(?![=>])", "write 'let $name = ...'"),
    ("", r"->", "a rule's result follows '=>'"),
    ("", r"&&", "write 'and'"),
    ("", r"\|\|", "write 'or'"),
    ("", r"[&^~]", "see bit_and, bit_or, bit_xor and bit_not"),
    ("", r"!", "write 'not'"),
    ("", r"%", "variables start with '$'"),
    ("", r"@\w", 'a symbol is its name in quotes, such as "main"'),
    ("", r"'", "strings have double quotes"),
    ("", r";", "declarations need no ';'"),
    ("", r"=(?!>)", "write '==' to compare, and '=>' before a result"),
    ("", r"/\*|#", "comments start with '//'"),
    ("", r"if\b", "a condition starts with 'where', and a choice is 'if A then B else C'"),
)
# Enough of a line to recognise a habit by, and little enough to search at once.
_CONTEXT = 200
_DIVISOR = re.compile(rf"// ?(?:(?:[0-9]+|{words.VARIABLE})(?:\s*$|([)\]]+(?!\s*\w)))|[0-9]+\s*=>)")


def _line_before(text: str, position: int) -> str:
    return text[max(position - _CONTEXT, 0) : position].rpartition("\n")[2]


def habit(text: str, position: int) -> str:
    """The end of the message for a syntax error here, or nothing."""
    line = _line_before(text, position)
    for before, after, hint in _HINTS:
        if re.match(after, text[position : position + _CONTEXT]) and re.search(f"(?:{before})$", line):
            return f"; {hint}"
    return ""


def is_floor_division(comment: re.Match[str]) -> bool:
    """Whether a comment is really Python's `$n // 2`, which would otherwise quietly mean `$n`."""
    divisor = _DIVISOR.match(comment[0])
    line = _line_before(comment.string, comment.start()) if divisor else ""
    if not divisor or not re.search(r"(?:\$\w+|[0-9)\]]) ?$", line):
        return False
    unclosed = line.count("(") + line.count("[") > line.count(")") + line.count("]")
    return unclosed if divisor[1] else "=>" not in line and bool(re.search(r"\b(?:let|where|def)\b", line))
