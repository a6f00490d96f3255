"""The parts of LLVM's syntax that a format cannot say."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rewrite_engine.dialects.llvm import types
from rewrite_engine.dialects.llvm.spelling import VOID, array_of, function_of, parts
from rewrite_engine.dialects.shared import branches
from rewrite_engine.ir.attributes import Attribute, DialectAttr, StringAttr, TypeAttr, quoted
from rewrite_engine.ir.definitions import split
from rewrite_engine.ir.types import I8, FunctionType, Type
from rewrite_engine.opdef import functions
from rewrite_engine.opdef.format import Directive
from rewrite_engine.text.op_printer import Inexpressible

if TYPE_CHECKING:
    from rewrite_engine.ir.ops import Op
    from rewrite_engine.text.op_parser import OpParser, Use
    from rewrite_engine.text.op_printer import OpPrinter
    from rewrite_engine.text.state import State

# Among the constant indices of a getelementptr, this stands for the next operand.
DYNAMIC_INDEX = -(1 << 31)


def _print_nothing(p: OpPrinter, op: Op) -> str:
    return ""


def _parse_member_type(p: OpParser, state: State) -> None:
    state.types["value"] = [types.member(state.types["container"][0], state.attributes["position"].plain())]


def _drop_zero_alignment(p: OpParser, state: State) -> None:
    if "alignment" in state.attributes and state.attributes["alignment"].plain() == 0:
        del state.attributes["alignment"]


def _refuse_zero_alignment(p: OpPrinter, op: Op) -> str:
    if p.definition.plain(op.attrs)["alignment"] == 0:
        raise Inexpressible
    return ""


def _parse_indices(p: OpParser, state: State) -> None:
    uses = state.operands["dynamicIndices"] = []

    def index() -> int:
        if p.at("%"):
            uses.append(p.operand())
            return DYNAMIC_INDEX
        pos, number = p.pos, p.integer()
        if not DYNAMIC_INDEX < number < -DYNAMIC_INDEX:
            raise p.error("a constant index must fit in 32 bits", pos)
        return number

    state.set("rawConstantIndices", p.delimited("[", index, "]"))


def _print_indices(p: OpPrinter, op: Op) -> str:
    operands, indices = iter(op.operands[1:]), p.plain("rawConstantIndices")
    if not indices:
        raise Inexpressible
    return f"[{', '.join([next(operands).label if index == DYNAMIC_INDEX else str(index) for index in indices])}]"


def _parse_cases(p: OpParser, state: State) -> None:
    branches.set_cases(state, p.delimited("[", lambda: branches.parse_case(p), "]"), state.types["value"][0])


def _print_cases(p: OpPrinter, op: Op) -> str:
    return f"[{','.join(branches.case_lines(p, op))}{p.newline}]"


def _parse_targets(p: OpParser, state: State) -> None:
    targets = p.delimited("[", lambda: branches.parse_target(p), "]")
    branches.set_targets(state, targets, "successors", "succOperands", "indbr_operand_segments")


def _print_targets(p: OpPrinter, op: Op) -> str:
    targets = zip(op.successors, split(op.operands[1:], p.plain("indbr_operand_segments")), strict=True)
    return f"[{','.join([p.newline + branches.print_target(p, *target) for target in targets])}{p.newline}]"


def _parse_clauses(p: OpParser, state: State) -> None:
    uses, given = state.operands["clauses"], state.types["clauses"] = [], []
    while p.accept("("):
        if not (p.accept("catch") or p.accept("filter")):
            raise p.expected("'catch' or 'filter'")
        uses.append(p.operand())
        p.expect(":")
        given.append(p.type())
        p.expect(")")


def _print_clauses(p: OpPrinter, op: Op) -> str:
    words = ["filter" if parts(value.type).keyword == "array" else "catch" for value in op.operands]
    return " ".join([f"({word} {p.typed([value])})" for word, value in zip(words, op.operands, strict=True)])


def _parse_callee(p: OpParser, state: State) -> None:
    """`@function(arguments)`, or `%pointer(arguments)`."""
    pointer = [p.operand()] if p.at("%") else []
    if not pointer:
        state.set("callee", p.symbol())
    state.operands["callee_operands"] = pointer + p.delimited("(", p.operand, ")")


def _print_callee(p: OpPrinter, op: Op) -> str:
    operands = p.group("callee_operands")
    if p.is_implied("callee"):
        return f"{operands[0].label}({p.labels(operands[1:])})"
    return f"{p.declared('callee')}({p.labels(operands)})"


def _is_indirect(slot: str, has_callee: bool) -> bool:
    return slot == "callee_operands" and not has_callee


def _parse_call_type(p: OpParser, state: State, slot: str) -> None:
    pointer = []
    if _is_indirect(slot, "callee" in state.attributes):
        pointer = [p.type()]
        p.expect(",")
    type = functions.parse_signature(p, state).type
    state.types[slot], state.types[state.definition.results[0].name] = [*pointer, *type.inputs], list(type.results)


def _print_call_type(p: OpPrinter, op: Op, slot: str) -> str:
    inputs = [value.type for value in p.group(slot)]
    pointer = f"{p.show(inputs.pop(0))}, " if _is_indirect(slot, "callee" in op.attrs.all) else ""
    return pointer + functions.print_signature(p, FunctionType(inputs, op.result_types)) + " -> ()" * (not op.results)


def _parse_bundles(p: OpParser, state: State) -> None:
    def bundle() -> tuple[str, list[Use], list[Type]]:
        tag = p.string()
        p.expect("(")
        uses, given = p.typed_operands()
        p.expect(")")
        return tag, uses, given

    if p.at("[") and (bundles := p.delimited("[", bundle, "]")):
        state.operands["op_bundle_operands"] = [use for _, uses, _ in bundles for use in uses]
        state.types["op_bundle_operands"] = [type for _, _, given in bundles for type in given]
        state.set("op_bundle_sizes", [len(uses) for _, uses, _ in bundles])
        state.set("op_bundle_tags", [tag for tag, _, _ in bundles])


def _print_bundles(p: OpPrinter, op: Op) -> str:
    groups = split(p.group("op_bundle_operands"), p.plain("op_bundle_sizes"))
    if not groups:
        return ""
    bundles = zip(p.plain("op_bundle_tags"), groups, strict=True)
    return f"[{', '.join([f'{quoted(tag)}({p.typed(values)})' for tag, values in bundles])}]"


def _parse_keyword(p: OpParser, state: State, name: str) -> None:
    """A case of an enum. If none is written, the attribute is set to the first."""
    choices = state.definition.attributes[name].kind.choices
    state.set(name, p.keyword() if p.peek_keyword() in choices else choices[0])


def _print_keyword(p: OpPrinter, op: Op, name: str) -> str:
    return p.declared(name).removeprefix("none")


def string_type(value: Attribute | None) -> Type | None:
    """The array that holds the bytes of a string."""
    if not isinstance(value, StringAttr):
        return None
    return array_of(len(value.value.encode("utf-8", "surrogateescape")), I8)


def _parse_initializer(p: OpParser, state: State) -> None:
    type = None if p.at(":") else string_type(state.attributes.get("value"))
    if type is None:
        p.expect(":")
        type = p.type()
        if functions.at_body(p):
            state.regions["initializer"] = [p.region()]
    state.attributes["global_type"] = TypeAttr(type)


def _print_initializer(p: OpPrinter, op: Op) -> str:
    type, region = p.plain("global_type"), op.regions[0]
    if type is string_type(op.attrs.all.get("value")):
        return ""
    return f": {p.show(type)}" + (f" {p.region(region)}" if region.blocks else "")


def _parse_function(p: OpParser, state: State) -> None:
    pos, header = p.pos, functions.parse_signature(p, state, may_be_variadic=True)
    type = header.type
    if len(type.results) > 1:
        raise p.error("an LLVM function has at most one result", pos)
    state.attributes["function_type"] = TypeAttr(function_of((*type.results, VOID)[0], type.inputs, header.variadic))
    if p.accept("vscale_range"):
        pos, bounds = p.pos, p.delimited("(", p.integer, ")")
        if len(bounds) != 2:
            raise p.error("expected the least and the greatest scale", pos)
        text = "#llvm.vscale_range<minRange = {} : i32, maxRange = {} : i32>"
        state.attributes["vscale_range"] = DialectAttr(text.format(*bounds))
    if p.accept("comdat"):
        p.expect("(")
        p.declared(state, "comdat")
        p.expect(")")
    p.attr_dict(state, keyword=True)
    if functions.at_body(p):
        state.regions["body"] = [p.region(header.parameters)]


def _print_function(p: OpPrinter, op: Op) -> str:
    type, body = p.plain("function_type"), op.regions[0]
    signature = types.signature(type)
    assert signature
    text = functions.print_signature(
        p, signature, body.blocks[0].arguments if body.blocks else None, parts(type).variadic
    )
    scales = str(op.attrs.all.get("vscale_range"))
    if bounds := re.fullmatch(r"#llvm.vscale_range<minRange = (\d+) : i32, maxRange = (\d+) : i32>", scales):
        p.take("vscale_range")
        text += f" vscale_range({bounds[1]}, {bounds[2]})"
    if not p.is_implied("comdat"):
        text += f" comdat({p.declared('comdat')})"
    return text + p.attr_dict(keyword=True) + (f" {p.region(body, arguments=False)}" if body.blocks else "")


DIRECTIVES = {
    "MemberType": Directive(_parse_member_type, _print_nothing),
    "ZeroAlignment": Directive(_drop_zero_alignment, _refuse_zero_alignment),
    "Indices": Directive(_parse_indices, _print_indices),
    "Cases": Directive(_parse_cases, _print_cases),
    "Targets": Directive(_parse_targets, _print_targets),
    "Clauses": Directive(_parse_clauses, _print_clauses),
    "Callee": Directive(_parse_callee, _print_callee),
    "CallType": Directive(_parse_call_type, _print_call_type),
    "Bundles": Directive(_parse_bundles, _print_bundles),
    "Keyword": Directive(_parse_keyword, _print_keyword),
    "Initializer": Directive(_parse_initializer, _print_initializer),
    "Function": Directive(_parse_function, _print_function),
}
