"""The syntax of the affine dialect, which writes a map together with its operands.

That takes two forms. An applied map is `#map(%dim)[%symbol]`. An inline map is `[%i + 1, symbol(%n)]`, where the
operands are the distinct values, in the order that they first appear.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewrite_engine.dialects.memref import syntax as memref
from rewrite_engine.dialects.scf.syntax import parse_carried, parse_counters, print_body, print_carried
from rewrite_engine.dialects.shared.syntax import parse_arrow, print_listed_arrow
from rewrite_engine.ir.affine import AffineExpr, AffineMapAttr, AffineSetAttr
from rewrite_engine.ir.definitions import split
from rewrite_engine.ir.types import INDEX
from rewrite_engine.opdef.format import Directive
from rewrite_engine.opdef.mixed import parse_mixed, print_mixed
from rewrite_engine.text.affine import Expressions
from rewrite_engine.text.op_printer import Inexpressible
from rewrite_engine.text.state import OPERANDS, State

if TYPE_CHECKING:
    from rewrite_engine.ir.ops import Op, Value
    from rewrite_engine.text.op_parser import OpParser, Use
    from rewrite_engine.text.op_printer import OpPrinter

_VARIABLE = re.compile(r"\b[ds][0-9]+")
_ONE_SYMBOL = AffineMapAttr(0, 1, [AffineExpr("symbol", 0)])
# Each end of a loop: the keyword before it, the one that combines several bounds, and the start of its names.
_ENDS = (("=", "max", "lower"), ("to", "min", "upper"))


class _Inline(Expressions):
    """Reads the expressions of one inline map."""

    def __init__(self, p: OpParser) -> None:
        super().__init__(p)
        self._parser = p
        self._uses: dict[str, dict[str, Use]] = {"dim": {}, "symbol": {}}
        self._variables: dict[tuple[str, str], AffineExpr] = {}

    def variable(self) -> AffineExpr:
        p = self._parser
        if p.accept("symbol"):
            p.expect("(")
            kind, use = "symbol", p.operand()
            p.expect(")")
        else:
            kind, use = "dim", p.operand()
        if use.label not in self.names:
            uses = self._uses[kind]
            self.names[use.label] = self._variables.setdefault((kind, use.label), AffineExpr(kind, len(uses)))
            uses.setdefault(use.label, use)
        return self.names[use.label]

    def group(self, combiner: str) -> list[AffineExpr]:
        """One bound of a parallel loop. A value may be a dimension in one bound and a symbol in the next."""
        self.names = {}
        return self.p.delimited("(", self.sum, ")") if self.p.accept(combiner) else [self.sum()]

    def finished(self, results: Sequence[AffineExpr]) -> tuple[AffineMapAttr, list[Use]]:
        dims, symbols = self._uses.values()
        return AffineMapAttr(len(dims), len(symbols), results), [*dims.values(), *symbols.values()]


def _inline_results(map: AffineMapAttr, operands: Sequence[Value]) -> list[str]:
    """The text of each result, unless reading it back would drop or reorder operands."""
    texts = [str(result) for result in map.results]
    labels = {f"d{n}" if n < map.dims else f"s{n - map.dims}": value.label for n, value in enumerate(operands)}
    used = _VARIABLE.findall(" ".join(texts))
    if sorted(dict.fromkeys(used), key=lambda variable: variable[0]) != list(labels):
        raise Inexpressible
    # MLIR knows a value here by its name alone, so a name may come twice only in one role, and never as `%a#1`.
    roles: dict[str, str] = {}
    for variable in used:
        name, numbered, _ = labels[variable].partition("#")
        if name in roles and (numbered or roles[name] != variable[0]):
            raise Inexpressible
        roles[name] = variable[0]
    names = {variable: label if variable[0] == "d" else f"symbol({label})" for variable, label in labels.items()}
    return [_VARIABLE.sub(lambda found: names[found[0]], text) for text in texts]


def _parse_subscripts(p: OpParser, state: State, name: str) -> list[Use]:
    inline = _Inline(p)
    state.attributes[name], uses = inline.finished(p.delimited("[", inline.sum, "]"))
    return uses


def _parse_indices(p: OpParser, state: State) -> None:
    state.operands["indices"] = _parse_subscripts(p, state, "map")


def _print_indices(p: OpPrinter, op: Op) -> str:
    return f"[{', '.join(_inline_results(p.plain('map'), p.group('indices')))}]"


def _parse_applied(p: OpParser, state: State, name: str, slot: str) -> None:
    pos, map = p.pos, p.attribute()
    if not isinstance(map, (AffineMapAttr, AffineSetAttr)):
        raise p.error("expected an affine map or set", pos)
    pos, dims = p.pos, p.delimited("(", p.operand, ")")
    symbols = p.delimited("[", p.operand, "]") if p.at("[") else []
    # MLIR lets `min` and `max` put their operands in either list.
    exact = len(dims) == map.dims or state.definition.meaning in ("affine.min", "affine.max")
    if not exact or len(dims) + len(symbols) != map.dims + map.symbols:
        raise p.error(f"expected operands for {map.dims} dimensions and {map.symbols} symbols", pos)
    state.attributes[name], state.operands[slot] = map, dims + symbols


def _print_applied(p: OpPrinter, op: Op, name: str, slot: str) -> str:
    map, operands = p.plain(name), p.group(slot)
    symbols = f"[{p.labels(operands[map.dims :])}]" if map.symbols else ""
    return f"{p.show(map)}({p.labels(operands[: map.dims])}){symbols}"


def _parse_bound(p: OpParser, state: State, combiner: str, end: str) -> None:
    name, slot, combined = f"{end}BoundMap", f"{end}BoundOperands", p.accept(combiner)
    if p.at("%"):
        state.attributes[name], state.operands[slot] = _ONE_SYMBOL, [p.operand()]
    elif p.at("#") or p.at("affine_map"):
        pos = p.pos
        _parse_applied(p, state, name, slot)
        if len(getattr(state.attributes[name], "results", ())) > 1 and not combined:
            raise p.error(f"a bound with several results needs '{combiner}' before it", pos)
    else:
        state.attributes[name] = AffineMapAttr(0, 0, [AffineExpr("constant", p.integer())])


def _print_bound(p: OpPrinter, op: Op, combiner: str, end: str) -> str:
    map, operands = p.plain(f"{end}BoundMap"), p.group(f"{end}BoundOperands")
    if map is _ONE_SYMBOL:
        return p.labels(operands)
    applied = _print_applied(p, op, f"{end}BoundMap", f"{end}BoundOperands") if operands else ""
    if len(map.results) == 1 and not operands and map.results[0].constant is not None:
        return str(map.results[0])
    return f"{combiner} " * (len(map.results) > 1) + (applied or f"{p.show(map)}()")


def _parse_for(p: OpParser, state: State) -> None:
    counter = p.parameter(INDEX)
    for keyword, combiner, end in _ENDS:
        p.expect(keyword)
        _parse_bound(p, state, combiner, end)
    state.set("step", p.integer() if p.accept("step") else 1)
    state.regions["body"] = [p.region([counter, *parse_carried(p, state, "iter_args")])]
    p.attr_dict(state)


def _print_for(p: OpPrinter, op: Op) -> str:
    bounds = " ".join([f"{keyword} {_print_bound(p, op, combiner, end)}" for keyword, combiner, end in _ENDS])
    step = "" if p.plain("step") == 1 else f" step {p.plain('step')}"
    counter = op.regions[0].blocks[0].arguments[0]
    return f" {counter.label} {bounds}{step}{print_carried(p, op, 'iter_args')}{print_body(p, op)}"


def _parse_parallel_bounds(p: OpParser, state: State, combiner: str, end: str) -> list[Use]:
    inline = _Inline(p)
    groups = p.delimited("(", lambda: inline.group(combiner), ")")
    state.attributes[f"{end}BoundsMap"], uses = inline.finished([bound for group in groups for bound in group])
    state.set(f"{end}BoundsGroups", [len(group) for group in groups])
    return uses


def _parse_parallel(p: OpParser, state: State) -> None:
    counters, uses = parse_counters(p), []
    for keyword, combiner, end in _ENDS:
        p.expect(keyword)
        uses += _parse_parallel_bounds(p, state, combiner, end)
    state.operands["mapOperands"] = uses
    state.set("steps", p.delimited("(", p.integer, ")") if p.accept("step") else [1] * len(counters))
    state.set("reductions", p.delimited("(", p.string, ")") if p.accept("reduce") else [])
    parse_arrow(p, state)
    state.regions["body"] = [p.region(counters)]
    p.attr_dict(state)


def _print_parallel(p: OpPrinter, op: Op) -> str:
    text, operands = f" ({p.labels(op.regions[0].blocks[0].arguments)})", op.operands
    for keyword, combiner, end in _ENDS:
        map = p.plain(f"{end}BoundsMap")
        count = map.dims + map.symbols
        groups = split(_inline_results(map, operands[:count]), p.plain(f"{end}BoundsGroups"))
        bounds = [group[0] if len(group) == 1 else f"{combiner}({', '.join(group)})" for group in groups]
        text, operands = f"{text} {keyword} ({', '.join(bounds)})", operands[count:]
    if set(steps := p.plain("steps")) - {1}:
        text += f" step ({', '.join([str(step) for step in steps])})"
    if reductions := [f'"{name}"' for name in p.plain("reductions")]:
        text += f" reduce ({', '.join(reductions)})"
    return text + print_listed_arrow(p, op) + print_body(p, op)


def dma(maps: Sequence[str]) -> Directive:
    """`%memref[...], ..., %count, ... : types`, with one memref for each map. MLIR reads no attributes here."""

    def parse(p: OpParser, state: State) -> None:
        places = []
        for name in maps:
            places.append([p.operand(), *_parse_subscripts(p, state, name)])
            p.expect(",")
        places[-1] += p.separated(p.operand)
        p.expect(":")
        pos, types = p.pos, p.types()
        if len(types) != len(maps):
            raise p.error("expected one type for each memref", pos)
        state.operands[OPERANDS] = [use for uses in places for use in uses]
        pairs = zip(types, places, strict=True)
        state.types[OPERANDS] = [item for type, uses in pairs for item in [type] + [INDEX] * (len(uses) - 1)]

    def show(p: OpPrinter, op: Op) -> str:
        parts, types, rest = [], [], op.operands
        for map in [p.plain(name) for name in maps]:
            end = 1 + map.dims + map.symbols
            parts.append(f"{rest[0].label}[{', '.join(_inline_results(map, rest[1:end]))}]")
            types.append(rest[0].type)
            rest = rest[end:]
        return f" {', '.join(parts)}, {p.labels(rest)} : {p.types(types)}"

    return Directive(parse, show)


FOR = Directive(_parse_for, _print_for)
PARALLEL = Directive(_parse_parallel, _print_parallel)
DIRECTIVES = memref.DIRECTIVES | {
    "Applied": Directive(_parse_applied, _print_applied),
    "Indices": Directive(_parse_indices, _print_indices),
    "Basis": Directive(
        lambda p, state: parse_mixed(p, state, "dynamic_basis", "static_basis", "()"),
        lambda p, op: print_mixed(p, op, "dynamic_basis", "static_basis", "()"),
    ),
}
