"""The options of `rwr apply` that ask for validation."""

from __future__ import annotations

import argparse
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rewrite_engine.cli.terminal import print_diagnostics
from rewrite_engine.validation.terms import Validation, ValidationWarning


def add_validation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("validation", "Each of these options implies --validate.").add_argument
    add("--validate", action="store_true", help="run the module before and after, and fail if its results change")
    add("--input", action="append", default=[], metavar="ARG", help="the next argument, as for 'rwr run'; may repeat")
    add("--entry", metavar="NAME", help="compare only this function")
    add("--rtol", type=float, metavar="R", help="let each float move by this share of itself")
    add("--atol", type=float, metavar="A", help="let each float move by this much more")


def validation_of(arguments: argparse.Namespace) -> Validation | bool:
    terms = Validation((), arguments.entry, arguments.rtol, arguments.atol)
    terms.check()
    if arguments.input:
        from rewrite_engine.cli.arrays import read_arrays

        return terms._replace(inputs=[read_arrays(arguments.input)])
    return terms if arguments.validate or terms != Validation() else False


@contextmanager
def showing_doubts() -> Iterator[None]:
    """Print validation's warnings as other diagnostics are printed."""
    with warnings.catch_warnings(action="always", category=ValidationWarning):
        others = warnings.showwarning

        def show(message: Warning | str, *rest: Any, **named: Any) -> None:
            if isinstance(message, ValidationWarning):
                print_diagnostics(message.args, sys.stderr)
            else:
                others(message, *rest, **named)

        warnings.showwarning = show
        yield
