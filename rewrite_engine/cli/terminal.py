"""Colour, errors and progress on the terminal."""

from __future__ import annotations

import os
import re
import sys
from typing import TextIO

from rewrite_engine.diagnostics import Error

_SEVERITIES = {"error": "1;31", "warning": "1;33", "note": "1;36"}


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def report(error: Error) -> int:
    """Print an error, and give the exit status that goes with it."""
    for diagnostic in error.diagnostics:
        text = str(diagnostic)
        if wants_colour(sys.stderr):
            label = f"{diagnostic.severity}:"
            text = text.replace(label, f"\x1b[{_SEVERITIES[diagnostic.severity]}m{label}\x1b[0m", 1)
            text = re.sub(r"\^~*\Z", "\x1b[1;32m\\g<0>\x1b[0m", text)
        print(text, file=sys.stderr)
    return 1


def progress(text: str) -> None:
    """Show one line that the next call replaces, if someone is watching. An empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text[:100]}", end="", file=sys.stderr, flush=True)
