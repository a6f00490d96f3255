"""Shardy's ops, which JAX puts into sharded programs. Their attributes are kept as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rewrite_engine.ir.attributes import Attribute, DialectAttr
from rewrite_engine.ir.types import I32
from rewrite_engine.opdef.declare import Dialect
from rewrite_engine.opdef.format import Directive
from rewrite_engine.opdef.kinds import EnumKind, Kind

if TYPE_CHECKING:
    from rewrite_engine.ir.ops import Op
    from rewrite_engine.text.op_parser import OpParser
    from rewrite_engine.text.op_printer import OpPrinter
    from rewrite_engine.text.parser import Parser
    from rewrite_engine.text.state import State


class Bracketed(Kind):
    """An attribute whose short form is one bracketed text, which stands in place of `...` in `wrapper`."""

    def __init__(self, wrapper: str, opening: str) -> None:
        self.name, self.opening = wrapper, opening
        self.before, _, self.after = wrapper.partition("...")

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DialectAttr) and self._short(attribute).startswith(self.opening)

    def _short(self, attribute: DialectAttr) -> str:
        text = attribute.text
        return text.removeprefix(self.before).removesuffix(self.after).strip()

    def starts(self, p: Parser) -> bool:
        return p.at(self.opening) or p.at("#")

    def parse(self, p: Parser) -> Attribute:
        if not self.starts(p):
            raise p.expected(f"'{self.opening}'")
        return p.attribute() if p.at("#") else DialectAttr(f"{self.before}{p.balanced()}{self.after}")

    def print(self, p: OpPrinter, attribute: DialectAttr) -> str:
        return self._short(attribute)


def _parse_body(p: OpParser, state: State, slot: str) -> None:
    state.regions[slot] = [p.region(p.delimited("(", p.parameter, ")"))]


def _print_body(p: OpPrinter, op: Op, slot: str) -> str:
    parameters = [p.parameter(argument) for block in op.regions[0].blocks for argument in block.arguments]
    return f"({', '.join(parameters)}) {p.region(op.regions[0], arguments=False)}"


OPS = Dialect(
    "sdy",
    kinds={
        "mesh": Bracketed("#sdy.mesh...", "<"),
        "sharding": Bracketed("#sdy.sharding...", "<"),
        "shardings": Bracketed("#sdy.sharding_per_value<...>", "["),
        "manual_axes": Bracketed("#sdy<manual_axes...>", "{"),
        "axes": Bracketed("#sdy<axis_ref_list...>", "{"),
        "axis_lists": Bracketed("#sdy<list_of_axis_ref_lists...>", "["),
        "moves": Bracketed("#sdy<all_to_all_param_list...>", "["),
        "direction": EnumKind("NONE FORWARD BACKWARD BOTH", type=I32),
        "reduction": EnumKind("sum max min", type=I32),
    },
    directives={"Body": Directive(_parse_body, _print_body)},
)


def _annotation(names: str, attributes: str, traits: str, syntax: str, **hooks: object) -> None:
    """An op whose result is its operand, laid out another way."""
    signature = f"(input: T) {{{attributes}}} -> (result: T)"
    OPS.add(names, signature, traits, f"{syntax} attr-dict `:` type($result)", **hooks)


def _collective(name: str, attributes: str, syntax: str) -> None:
    _annotation(
        name, f"{attributes}out_sharding: sharding", "", f"{syntax} $input `out_sharding` `` `=` `` $out_sharding"
    )


_REDUCING = "reduction_op: reduction = sum, "
_COMPUTATION = " custom<Body>($body) attr-dict `:` functional-type(operands, results)"

OPS.add("mesh", "{sym_name: symbol_name, mesh: mesh}", "", "$sym_name `=` $mesh attr-dict")
OPS.add("constant", "{value: elements T} -> (output: T)", "pure constant", "attr-dict $value")
OPS.add("return", "(values...)", "pure terminator", "attr-dict ($values^ `:` type($values))?")
OPS.add(
    "sharding_group",
    "(input: tensor) {group_id: i64}",
    "",
    "$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)",
)
OPS.add(
    "manual_computation",
    "(inputs...) {in_shardings: shardings, out_shardings: shardings, manual_axes: manual_axes} -> (outputs...)"
    " [body: block]",
    "nested isolated",
    "`(` $inputs `)` `in_shardings` `` `=` `` $in_shardings `out_shardings` `` `=` `` $out_shardings"
    " `manual_axes` `` `=` `` $manual_axes" + _COMPUTATION,
)
OPS.add(
    "named_computation",
    "(inputs...) {name: string, in_shardings?: shardings, out_shardings?: shardings} -> (outputs...) [body: block]",
    "nested isolated",
    "`<` $name `>` `` `(` $inputs `)` (`in_shardings` `` `=` `` $in_shardings^)?"
    " (`out_shardings` `` `=` `` $out_shardings^)?" + _COMPUTATION,
)
# An unused constraint still constrains its operand, so it is not pure.
_annotation("sharding_constraint", "sharding: sharding", "", "$input $sharding")
_annotation("reshard", "sharding: sharding", "pure", "$input $sharding")
_annotation("data_flow_edge", "sharding?: sharding", "", "$input (`sharding` `` `=` `` $sharding^)?")
_annotation("func_data_flow_edge", "", "", "$input")
_annotation(
    "propagation_barrier",
    "allowed_direction: direction",
    "pure",
    "$input `allowed_direction` `` `=` `` $allowed_direction",
    barrier=True,
)
_collective("all_gather", "gathering_axes: axis_lists, ", "$gathering_axes")
_collective("all_slice", "slicing_axes: axis_lists, ", "$slicing_axes")
_collective("all_to_all", "params: moves, ", "$params")
_collective("collective_permute", "", "")
_collective("all_reduce", f"reduction_axes: axes, {_REDUCING}", "($reduction_op^)? $reduction_axes")
_collective("reduce_scatter", f"reduce_scatter_axes: axis_lists, {_REDUCING}", "($reduction_op^)? $reduce_scatter_axes")
_collective("replicated_to_unreduced", "axes: axes, ", "$axes")
_collective("sharded_to_unreduced", "axes: axis_lists, ", "$axes")
