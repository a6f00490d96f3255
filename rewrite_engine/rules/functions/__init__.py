"""The functions that rules can call.

Each public function of each module here is one, under its own name less a trailing underscore. A first parameter named
`run` is filled in by the engine. A function raises `Declined` when it does not apply to its arguments, so that the rule
does not fire, and `Invalid` when the rule is at fault. One that reads the IR beyond types tells `run` to watch it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any, NamedTuple

_VARIADIC = 0x04


class Builtin(NamedTuple):
    """`most` is None for a function that takes any number of arguments."""

    function: Callable[..., Any]
    module: str
    python_name: str
    takes_run: bool
    least: int
    most: int | None


@cache
def catalogue() -> dict[str, Builtin]:
    import pkgutil

    found = {}
    for info in pkgutil.iter_modules(__path__, f"{__name__}."):
        for name, function in vars(import_module(info.name)).items():
            if isinstance(function, FunctionType) and function.__module__ == info.name and name[0] != "_":
                code = function.__code__
                takes_run = code.co_varnames[:1] == ("run",)
                count = code.co_argcount - takes_run
                least, most = count - len(function.__defaults__ or ()), None if code.co_flags & _VARIADIC else count
                found[name.removesuffix("_")] = Builtin(function, info.name, name, takes_run, least, most)
    return found
