"""Colour, errors and progress on the terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from typing import TextIO

from rewrite_engine.diagnostics import Diagnostic, Error
from rewrite_engine.output import wants_colour

_SEVERITIES = {"error": "1;31", "warning": "1;33", "remark": "1;34", "note": "1;36"}


def print_diagnostics(diagnostics: Iterable[Diagnostic], stream: TextIO) -> None:
    for diagnostic in diagnostics:
        text = str(diagnostic)
        if wants_colour(stream):
            label = f"{diagnostic.severity}:"
            text = text.replace(label, f"\x1b[{_SEVERITIES[diagnostic.severity]}m{label}\x1b[0m", 1)
            text = re.sub(r"\^~*\Z", "\x1b[1;32m\\g<0>\x1b[0m", text)
        print(text, file=stream)


def report(error: Error) -> int:
    """Print an error, and give the exit status that goes with it."""
    print_diagnostics(error.diagnostics, sys.stderr)
    return 1


def progress(text: str) -> None:
    """Show one line that the next call replaces, if someone is watching. An empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text[:100]}", end="", file=sys.stderr, flush=True)
