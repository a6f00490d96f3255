"""The public API.

>>> from rewrite_engine import engine
>>> module = engine.load_module("model.mlir")
>>> result = engine.apply(module, engine.load_rules("stablehlo_simplify"))
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rewrite_engine.diagnostics import ConversionError, Error, NoFixpointError, ParseError, RuleError, VerifyError
from rewrite_engine.engine.applying import Result, apply
from rewrite_engine.engine.loading import load_module, load_rules, parse_module, parse_rules
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.values import Declined
from rewrite_engine.rules.shipped import shipped_sets
from rewrite_engine.text.module import Module
from rewrite_engine.trace.trace import Firing, Trace
from rewrite_engine.validation.terms import Validation, ValidationWarning

if TYPE_CHECKING:
    from rewrite_engine.engine.batch import apply_all
    from rewrite_engine.engine.explaining import why_not
    from rewrite_engine.interpreter.run import run
    from rewrite_engine.trace.dot import to_dot
    from rewrite_engine.trace.loading import load_trace
    from rewrite_engine.validation.validate import ValidationError

# Where to find the names that a plain `apply` does not need, and so should not pay to import.
_ON_DEMAND = {
    "ValidationError": "validation.validate",
    "apply_all": "engine.batch",
    "load_trace": "trace.loading",
    "run": "interpreter.run",
    "to_dot": "trace.dot",
    "why_not": "engine.explaining",
}

__all__ = [
    "ConversionError",
    "Declined",
    "Error",
    "Firing",
    "Module",
    "NoFixpointError",
    "ParseError",
    "Result",
    "RuleError",
    "RuleSet",
    "Trace",
    "Validation",
    "ValidationError",
    "ValidationWarning",
    "VerifyError",
    "apply",
    "apply_all",
    "load_module",
    "load_rules",
    "load_trace",
    "parse_module",
    "parse_rules",
    "run",
    "shipped_sets",
    "to_dot",
    "why_not",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"rewrite_engine.{_ON_DEMAND[name]}"), name)
