"""The end of a conversion: its placeholder casts cancel, merge, or become what the `cast` rules build."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any

from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.rules.runtime.compiled import CANCEL_CASTS, CAST, Matcher
from rewrite_engine.rules.runtime.run import Run


def resolve_casts(run: Run, casts: Set[Op], matchers: Mapping[str, Matcher]) -> list[Op]:
    """Returns the placeholders that remain."""
    placed = [op for op in run.module.walk() if op in casts] if casts else []
    earlier: dict[Any, Op] = {}
    for cast in placed:
        if not cast.live:
            continue
        key = (cast.block, cast.operands[0], cast.type)
        twin = earlier.get(key)
        value = _origin(cast, casts) or (twin if twin and twin.live else None)
        if value is None:
            earlier[key] = cast
        else:
            run.forward(CANCEL_CASTS, cast, (), (), value)
    match = matchers.get(CAST)
    return [cast for cast in placed if cast.live and not (match and match(run, cast))]


def _origin(cast: Op, casts: Set[Op]) -> Value | None:
    """A value behind this cast, or behind the one it follows, that already has its type."""
    value = cast.operands[0]
    if value.type is not cast.type and isinstance(value, Op) and value in casts:
        value = value.operands[0]
    return value if value.type is cast.type else None
