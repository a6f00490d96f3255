"""The grammar of a rule file's declarations."""

from __future__ import annotations

import gc
import re
from collections.abc import Callable
from typing import Any

import pyparsing as pp

from rewrite_engine.diagnostics import Diagnostic, RuleError, Source, Span, suggestion
from rewrite_engine.lang import hints, terms, tree, words
from rewrite_engine.lang.insulation import insulate, insulated
from rewrite_engine.lang.terms import arrow, between, clauses, keyword, mark, node, several, term, token

MAX_NESTING = 40
STAGE_WORDS = ("rule", "import", "legal", "illegal", "type", "cast")
_COMMENT = re.compile(rf"(?:\bsyntax\s*{words.FORMAT}(?:\s*{words.FORMAT})*|{words.STRING})|//[^\n]*")
_POLICY = rf"keep\s+annotations{terms.END}"
_FRACTION = r"[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"
_PARAMETRIC = r"type(?=\s+!)|attribute(?=\s+#)"
_NEXT_DECLARATION = re.compile(rf"^[ \t]*(?:{'|'.join(words.DECLARATIONS)})\s", re.MULTILINE)


def doc_above(span: Span) -> str:
    """The `///` lines directly above a declaration."""
    text, lines = span.source.text, []
    end = text.rfind("\n", 0, span.start)
    while end > 0 and (line := text[(start := text.rfind("\n", 0, end)) + 1 : end].strip()).startswith("///"):
        lines.append(line[3:].strip())
        end = start
    return " ".join(reversed(lines))


def _rule(first: Any, name: tree.Name, options: tuple[Any, ...], source: Any, where: Any, result: Any) -> tree.Rule:
    benefits = [option for option in options if isinstance(option, int)]
    marks = {option.text for option in options if isinstance(option, terms.Token)}
    approximate, asserting = "approximate" in marks, "asserting" in marks
    loops = tuple(option for option in options if isinstance(option, tree.Clause))
    span = between(first, result)
    benefit = benefits[-1] if benefits else None
    tolerance = next((option for option in reversed(options) if isinstance(option, float)), None)
    doc = doc_above(span)
    return tree.Rule(span, name, doc, benefit, approximate, loops, source, where, result, asserting, tolerance)


def _several(*items: tree.Term) -> tree.Term:
    return items[0] if len(items) == 1 else tree.Several(between(items[0], items[-1]), items)


def _op(first: Any, name: tree.Name, signature: Any, *parts: Any) -> tree.OpDeclaration:
    traits = tuple(part for part in parts if isinstance(part, tree.Name))
    options = {key: value for part in parts if isinstance(part, dict) for key, value in part.items()}
    meanings = tuple(part for part in parts if isinstance(part, tree.Clause))
    return tree.OpDeclaration(
        between(first, name), name, signature.text if signature else "", traits, options, meanings
    )


def _definition(first: Any, name: tree.Name, *parts: Any) -> tree.Definition:
    _, *parameters, _, body, where = parts
    return tree.Definition(
        between(first, where[-1] if where else body), first.text, name, tuple(parameters), body, where
    )


def _legality(first: Any, *parts: Any) -> tree.Legality:
    return tree.Legality(between(first, (parts[-1] or parts[:-1])[-1]), first.text == "legal", parts[:-1], parts[-1])


def declaration_grammar(in_stage: Callable[[pp.ParserElement], pp.ParserElement] = lambda x: x) -> pp.ParserElement:
    """The grammar of one declaration. `in_stage` may wrap that of a stage's items."""
    word = token(words.WORD + terms.END, "a name without a dot", tree.Name)
    op_name = token(words.OP_NAME, "an op name with a dot, such as toy.add", tree.Name)
    text = node(
        pp.OneOrMore(token(words.FORMAT, "a string", terms.string_of)),
        lambda *parts: "".join(part.value for part in parts),
    ).set_name("a string")

    import_ = node(
        keyword("import") - (terms.string | word).set_name("a shipped set's name or a quoted path"),
        lambda first, what: tree.Import(between(first, what), what[1], isinstance(what, tree.Name)),
    )
    group = terms.balanced(r"({\[", r")}\]")
    others = rf"(?:{'|'.join(words.DECLARATIONS)}){terms.END}|{_POLICY}|{_PARAMETRIC}"
    trait = token(rf"(?!{others}){words.WORD}", "a trait", tree.Name)
    option = node(keyword("syntax", "spelled") - text, lambda key, value: {key.text: value}) | node(
        keyword("like") - op_name, lambda key, value: {key.text: value.text}
    )
    signature = token(rf"(?:{group}|->)(?:\s*(?:{group}|->))*", "a signature")
    meaning = node(
        keyword("means", "infer", "verify") - term,
        lambda first, value: tree.Clause(between(first, value), first.text, None, value),
    )
    op = node(keyword("op") - op_name - pp.Opt(signature, False) - pp.ZeroOrMore(option | meaning | trait), _op)
    own_name = token(f"[!#]{words.OP_NAME}", "a name with a dot, such as !toy.box", tree.Name)
    syntax = node(keyword("syntax") - text, lambda key, value: {key.text: value})
    op |= node(
        token(_PARAMETRIC, "a declaration") - own_name - pp.Opt(signature, False) - pp.ZeroOrMore(syntax | meaning), _op
    )

    header = word - terms.enclosed("(", terms.variable, ")") - terms.equals
    definition = node(keyword("def") - header - term - several(pp.NoMatch()), _definition)
    pattern = node(keyword("pattern") - header - term - clauses, _definition)

    benefit = keyword("benefit").suppress() - token("-?[0-9]{1,9}", "a whole number", lambda _, digits: int(digits))
    fraction = token(_FRACTION, "a tolerance above 0 and below 1, such as 1e-3", lambda _, digits: float(digits))
    fraction.add_condition(lambda found: 0 < found[0] < 1, message=f"Expected {fraction.name}")
    tolerance = pp.Literal("(").suppress() - fraction - pp.Literal(")").suppress()
    options = several(
        benefit | keyword("approximate") + pp.Opt(tolerance) | keyword("asserting") | terms.loop(terms.primary)
    )
    colon = pp.Literal(":").suppress().set_name("':' after the rule's name")
    roots = node(term + pp.ZeroOrMore(pp.Literal(",").suppress() - term), _several)
    rule = node(keyword("rule") - word - options - colon - roots - clauses - arrow - roots, _rule)

    type_rule = node(
        keyword("type") - term - clauses - arrow - term,
        lambda first, *parts: tree.TypeRule(between(first, parts[-1]), *parts),
    )
    cast = node(
        keyword("cast") - term - keyword("to").suppress() - term - clauses - arrow - term,
        lambda first, *parts: tree.Cast(between(first, parts[-1]), *parts),
    )
    legality = node(keyword("legal", "illegal") - pp.DelimitedList(term, pp.Literal(",")) - clauses, _legality)

    def stage(start: pp.ParserElement, item: pp.ParserElement, expected: str) -> pp.ParserElement:
        return node(
            start - mark("{") - several(in_stage(item)) - token(r"\}", expected),
            lambda first, name, mode, _, items, last: tree.Stage(between(first, last), name, mode, items),
        )

    mode = node(pp.Opt(keyword("partial", "full")), lambda found=None: found.text if found else "partial")
    greedy = stage(
        keyword("stage") - word - node(pp.Empty(), lambda: "greedy"), rule | import_, "'rule', 'import' or '}'"
    )
    conversion = stage(
        keyword("conversion") - word - mode,
        rule | import_ | legality | type_rule | cast,
        ", ".join(f"'{choice}'" for choice in STAGE_WORDS) + " or '}'",
    )
    policy = token(_POLICY, "a policy", lambda span, _: tree.Policy(span))
    declaration = rule | import_ | op | definition | pattern | greedy | conversion | policy
    return declaration.set_name(f"a declaration ({', '.join(words.DECLARATIONS)})").streamline()


_DECLARATION = insulated(declaration_grammar())


def syntax_error(source: Source, text: str, error: pp.ParseBaseException) -> Diagnostic:
    start = len(text) - len(text[error.loc :].lstrip())
    found = re.compile(r"\$?\w[\w.]*|->|=>|&&|\|\||/\*|.").match(text, start)
    wanted = error.msg.replace("Expected", "expected", 1)
    if found is None:
        return Diagnostic(f"{wanted}, found the end of the file", Span(source, len(text.rstrip())))
    hint = hints.habit(text, start)
    if found[0] not in words.RESERVED + words.CONTEXTUAL:
        hint = hint or suggestion(found[0], words.RESERVED + words.CONTEXTUAL)
    elif found[0] in STAGE_WORDS[2:]:
        hint = "; it belongs inside 'conversion NAME { ... }'"
    return Diagnostic(f"{wanted}, found {found[0]!r}{hint}", Span(source, start, found.end()))


def _too_deep(source: Source, text: str) -> Diagnostic | None:
    depth = 0
    for found in re.finditer(rf"{words.STRING}|([(\[{{])|([)\]}}])", text):
        depth += bool(found[1]) - bool(found[2])
        if depth > MAX_NESTING:
            return Diagnostic(f"brackets nest more than {MAX_NESTING} deep", Span(source, found.start()))
    return None


# pyparsing leaves about a kilobyte of cyclic garbage for each character, and the collector may be paused.
_SWEEP_EVERY = 30_000


def parse(source: Source, grammar: pp.ParserElement = _DECLARATION) -> tuple[list[tree.Item], list[Diagnostic]]:
    """The declarations of a file, and its syntax errors. After an error, reading goes on at the next declaration."""
    text = _COMMENT.sub(lambda found: " " * len(found[0]) if found[0][0] == "/" else found[0], source.text)
    if refusal := _too_deep(source, text):
        return [], [refusal]
    terms.SOURCE.set(source)
    items: list[tree.Item] = []
    errors = [
        Diagnostic("'//' starts a comment; '/' on two integers rounds down", Span(source, *comment.span()))
        for comment in _COMMENT.finditer(source.text)
        if hints.is_floor_division(comment)
    ]
    declaration = pp.And([grammar]).set_parse_action(lambda _text, _start, parts: items.append(parts[0]))
    insulate(declaration)
    position, end = 0, len(text.rstrip())
    swept = 0
    while position < end:
        if position - swept > _SWEEP_EVERY:
            gc.collect(0)
            swept = position
        try:
            position = declaration.try_parse(text, position, raise_fatal=True, do_actions=True)
            continue
        except pp.ParseBaseException as error:
            errors.append(syntax_error(source, text, error))
        except RuleError as error:
            errors += error.diagnostics
        except RecursionError:
            errors.append(Diagnostic("this declaration nests too deeply", Span(source, _next_word(text, position))))
        position = _recover(text, position, errors[-1])
    return items, errors


def _next_word(text: str, position: int) -> int:
    return len(text) - len(text[position:].lstrip())


def _recover(text: str, position: int, error: Diagnostic) -> int:
    """Where the next declaration starts. A fault inside a stage skips the rest of that stage."""
    start = _next_word(text, position)
    resume = max(start + 1, text.rfind("\n", 0, error.span.start if error.span else 0) + 1)
    if text.startswith(("stage", "conversion"), start):
        closing = text.find("\n}", resume - 1)
        return len(text) if closing < 0 else closing + 2
    following = _NEXT_DECLARATION.search(text, resume)
    return following.start() if following else len(text)
