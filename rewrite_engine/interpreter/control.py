"""Calls, conditions and loops, as the handlers of several dialects run them."""

from __future__ import annotations

from rewrite_engine.interpreter.machine import Attrs, Frame, Values
from rewrite_engine.ir.ops import Op, Region
from rewrite_engine.numerics.calls import TooLarge
from rewrite_engine.numerics.formats import Unsupported


def body_of(frame: Frame, user: Op, name: str) -> Region:
    function = frame.machine.symbol(user, name)
    if not (function.regions and function.regions[0].blocks):
        raise Unsupported(f"@{name} has no body")
    return function.regions[0]


def call(frame: Frame, user: Op, name: str, arguments: Values) -> Values:
    machine, body = frame.machine, body_of(frame, user, name)
    if machine.depth >= machine.limits.calls:
        raise TooLarge(f"calls are nested past the limit of {machine.limits.calls:,}")
    machine.depth += 1
    try:
        return Frame(machine, frame.in_lanes).run(body, arguments)
    finally:
        machine.depth -= 1


def run_if(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    region = op.regions[0 if frame.definite(values[0]).item() else 1]
    return frame.run(region, values[1:]) if region.blocks else ()


def run_while(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    """The loop of StableHLO and TOSA, whose first region yields only the condition."""
    while frame.definite(frame.run(op.regions[0], values)[0]).item():
        values = frame.run(op.regions[1], values)
    return values


def run_region(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    return frame.run(op.regions[0])
