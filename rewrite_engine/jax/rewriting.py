"""`rewrite`, for each kind of thing that it takes."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache, partial, wraps
from inspect import signature
from typing import Any, Protocol, overload

import jax
from jax.export import Exported
from jax.stages import Lowered

from rewrite_engine import engine
from rewrite_engine.diagnostics import Error
from rewrite_engine.engine.loading import Rules, rule_sets
from rewrite_engine.jax.exporting import to_exported, with_module
from rewrite_engine.jax.primitive import Rewriter

Apply = Callable[[engine.Module], engine.Result]


class Rewritten(Protocol):
    """A jitted function. `traces` gains one for each program that is rewritten."""

    traces: list[engine.Trace]

    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
    def trace(self, *args: Any, **kwargs: Any) -> Any: ...
    def lower(self, *args: Any, **kwargs: Any) -> Lowered: ...


@overload
def rewrite(f: Callable[..., Any], rules: Rules, **options: Any) -> Rewritten: ...
@overload
def rewrite(f: Exported | Lowered | bytes, rules: Rules, **options: Any) -> Exported: ...
@overload
def rewrite(f: Rules, rules: None = None, **options: Any) -> Callable[[Callable[..., Any]], Rewritten]: ...
@overload
def rewrite(f: None = None, *, rules: Rules, **options: Any) -> Callable[[Callable[..., Any]], Rewritten]: ...
def rewrite(f: Any = None, rules: Rules | None = None, **options: Any) -> Any:
    """A jitted function that runs `f` as `rules` rewrite it. Given only rules, this is a decorator.

    An `Exported`, a `Lowered` or portable bytecode gives an `Exported`. `options` are those of `engine.apply` and,
    for a function, those of `jax.jit`.
    """
    if rules is None:
        if not isinstance(f, engine.RuleSet | str | os.PathLike | list | tuple):
            raise Error('rewrite needs rules, as in rewrite(f, "stablehlo_simplify") or @rewrite("stablehlo_simplify")')
        f, rules = None, f
    if f is None:
        return partial(rewrite, rules=rules, **options)
    own = {name: options.pop(name) for name in signature(engine.apply).parameters if name in options}
    apply: Apply = partial(engine.apply, ruleset=rule_sets(rules), **own)
    if callable(f):
        return _rewrite_function(f, apply, options)
    if options:
        raise Error(f"the option '{next(iter(options))}' does not apply to {type(f).__name__}")
    if isinstance(f, Exported):
        return _rewrite_exported(f, apply)
    return to_exported(apply(engine.parse_module(f)).module, f if isinstance(f, Lowered) else None)


def _rewrite_function(f: Callable[..., Any], apply: Apply, jit_options: dict[str, Any]) -> Any:
    rewriter = Rewriter(getattr(f, "__name__", type(f).__name__), apply)

    @wraps(f, updated=())
    def rewritten(*args: Any, **kwargs: Any) -> Any:
        return rewriter.call(f, args, kwargs)

    jitted: Any = jax.jit(rewritten, **jit_options)
    jitted.traces = rewriter.traces
    return jitted


def _rewrite_exported(exported: Exported, apply: Apply) -> Exported:
    module = apply(engine.parse_module(exported, name=f"<{exported.fun_name}>")).module
    backward = cache(lambda: _rewrite_exported(exported.vjp(), apply))
    return with_module(exported, module, backward if exported.has_vjp() else None)
