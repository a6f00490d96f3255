"""The syntax and checks of function-like ops.

They have the attributes `sym_name`, `function_type`, `sym_visibility`, `arg_attrs` and `res_attrs`, and one region.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rewrite_engine.diagnostics import counted
from rewrite_engine.ir.attributes import ArrayAttr, Attribute, DictAttr, StringAttr, TypeAttr, entries_text, name_text
from rewrite_engine.ir.definitions import Attrs, Invalid
from rewrite_engine.ir.ops import Argument, Op
from rewrite_engine.ir.types import FunctionType, Type
from rewrite_engine.ir.verifier import brief
from rewrite_engine.opdef.format import Directive
from rewrite_engine.text.op_printer import Inexpressible, OpPrinter
from rewrite_engine.text.state import State

if TYPE_CHECKING:
    from rewrite_engine.text.op_parser import OpParser, Parameter

VISIBILITIES = ("public", "private", "nested")


class Header:
    """A function's signature as written. It has `parameters` only where its inputs are named."""

    def __init__(self, type: FunctionType, parameters: list[Parameter], variadic: bool) -> None:
        self.type = type
        self.parameters = parameters
        self.variadic = variadic


def parse_signature(p: OpParser, state: State, may_be_variadic: bool = False) -> Header:
    """`(inputs) -> results`. This sets `arg_attrs` and `res_attrs`."""

    def entry() -> tuple[Type, dict[str, Attribute]]:
        type, attributes = p.type(), p.dictionary() if p.at("{") else {}
        if p.accept("loc"):
            p.balanced()
        return type, attributes

    p.expect("(")
    named, parameters, inputs, variadic = p.at("%"), [], [], False
    more = not p.at(")")
    while more and not (variadic := may_be_variadic and p.accept("...")):
        if named:
            parameters.append(p.parameter())
        inputs.append((parameters[-1].type, parameters[-1].attributes) if named else entry())
        more = p.accept(",")
    p.expect(")")
    results = []
    if p.accept("->"):
        results = p.delimited("(", entry, ")") if p.at("(") else [(p.type(), {})]
    for name, entries in (("arg_attrs", inputs), ("res_attrs", results)):
        set_dictionaries(state, name, [attributes for _, attributes in entries])
    return Header(FunctionType([t for t, _ in inputs], [t for t, _ in results]), parameters, variadic)


def set_dictionaries(state: State, name: str, dictionaries: Sequence[dict[str, Attribute]]) -> None:
    if any(dictionaries):
        state.attributes[name] = ArrayAttr(map(DictAttr, dictionaries))


def at_body(p: OpParser) -> bool:
    return p.at("{") and not p.at("{-#")


def _parse(p: OpParser, state: State) -> None:
    if p.peek_keyword() in VISIBILITIES:
        state.attributes["sym_visibility"] = StringAttr(p.keyword())
    state.attributes["sym_name"] = StringAttr(p.symbol())
    header = parse_signature(p, state)
    state.attributes["function_type"] = TypeAttr(header.type)
    p.attr_dict(state, keyword=True)
    if at_body(p):
        pos, body = p.pos, p.region(header.parameters)
        if not body.blocks:
            raise p.error("a function's body cannot be empty", pos)
        state.regions[state.definition.regions[0].name] = [body]


def print_dictionaries(p: OpPrinter, name: str, count: int) -> list[str]:
    """What follows the type of each argument or result. A list of empty ones stays in the attribute dictionary."""
    listed: Any = p.op.attrs.all.get(name)
    if listed is None or len(listed.items) != count or not any(item.entries for item in listed.items):
        return [""] * count
    p.take(name)
    return [f" {entries_text(item.entries, p.show)}" if item.entries else "" for item in listed.items]


def print_signature(
    p: OpPrinter, type: FunctionType, arguments: Sequence[Argument] | None = None, variadic: bool = False
) -> str:
    """`(inputs) -> results`, where the inputs are named after `arguments` if those are given."""
    if arguments is not None and tuple([argument.type for argument in arguments]) != type.inputs:
        raise Inexpressible
    extras = print_dictionaries(p, "arg_attrs", len(type.inputs))
    if arguments is None:
        inputs = [p.show(item) + extra for item, extra in zip(type.inputs, extras, strict=True)]
    else:
        inputs = list(map(p.parameter, arguments, extras))
    text = f"({', '.join(inputs + ['...'] * variadic)})"
    extras = print_dictionaries(p, "res_attrs", len(type.results))
    if any(extras):
        results = [p.show(item) + extra for item, extra in zip(type.results, extras, strict=True)]
        return f"{text} -> ({', '.join(results)})"
    return f"{text} -> {p.result_types(type.results)}" if type.results else text


def _print(p: OpPrinter, op: Op) -> str:
    body, visibility = op.regions[0], p.plain("sym_visibility")
    signature = print_signature(p, p.plain("function_type"), body.blocks[0].arguments if body.blocks else None)
    text = f"{f' {visibility}' if visibility else ''} @{name_text(p.plain('sym_name'))}{signature}"
    return text + p.attr_dict(keyword=True) + (f" {p.region(body, arguments=False)}" if body.blocks else "")


FUNCTION = Directive(_parse, _print)


def expect_types(what: str, found: Sequence[Type], expected: Sequence[Type], whose: str) -> None:
    """Raise `Invalid` unless two lists of types agree."""
    if tuple(found) != tuple(expected):
        have, want = (f"({', '.join(map(brief, types))})" for types in (found, expected))
        raise Invalid(f"has {what} {have}, but {whose} {want}")


def check_parameter_attributes(attrs: Attrs, type: FunctionType) -> None:
    for name, types in (("arg_attrs", type.inputs), ("res_attrs", type.results)):
        if attrs[name] is not None and len(attrs[name]) != len(types):
            raise Invalid(f"attribute '{name}' must have {counted(len(types), 'item')}")


def verify_function(op: Op, attrs: Attrs) -> None:
    type, blocks = attrs["function_type"], op.regions[0].blocks
    if not isinstance(type, FunctionType):
        raise Invalid(f"attribute 'function_type' must be a function type, not {brief(type)}")
    if attrs["sym_visibility"] not in (None, *VISIBILITIES):
        raise Invalid("must be public, private or nested")
    check_parameter_attributes(attrs, type)
    if blocks:
        expect_types("entry arguments", [a.type for a in blocks[0].arguments], type.inputs, "its type takes")
    elif attrs["sym_visibility"] in (None, "public"):
        raise Invalid("has no body, and so must be private or nested")
