"""Where the shipped rule sets are."""

from __future__ import annotations

import os

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def shipped_sets() -> dict[str, str]:
    """The path of each shipped set, by name. A wheel holds `patterns/` inside the package, and a checkout beside it."""
    folder = os.path.join(PACKAGE, "patterns")
    if not os.path.isdir(folder):
        folder = os.path.join(os.path.dirname(PACKAGE), "patterns")
    names = sorted(name for name in os.listdir(folder) if name.endswith(".rwr"))
    return {name.removesuffix(".rwr"): os.path.join(folder, name) for name in names}
