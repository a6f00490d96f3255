"""What several commands need to read their options."""

from __future__ import annotations

import argparse
import os
from typing import Any


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def allow_intermixed(parser: argparse.ArgumentParser) -> None:
    """Lets options stand between positional arguments, which argparse does not offer to a subcommand."""

    def intermixed(*given: Any) -> Any:
        del parser.parse_known_args
        return parser.parse_known_intermixed_args(*given)

    parser.parse_known_args = intermixed  # type: ignore[assignment, method-assign]


def same_file(first: str | None, second: str | None) -> bool:
    return bool(first and second and os.path.realpath(first) == os.path.realpath(second))
