"""What ops compute, in NumPy. The folder and the interpreter both find their kernels here.

Each dialect has a module with a `KERNELS` table, imported on first need. The other modules hold the arithmetic that
dialects share. Importing this package does not import NumPy.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from rewrite_engine.semantics.former_names import current_name

if TYPE_CHECKING:
    from rewrite_engine.semantics.kernels.calls import Kernel

# Those whose ops fold. The shape dialect runs, but has no constant to fold to.
DIALECTS = ("arith", "math", "tensor", "sparse_tensor", "linalg", "tosa", "stablehlo", "chlo", "mhlo")


@cache
def find(name: str) -> Kernel | None:
    """The kernel of a region-free op without effects."""
    dialect, _, op = current_name(name).partition(".")
    if dialect not in (*DIALECTS, "shape"):
        return None
    kernels: dict[str, Kernel] = import_module(f"{__name__}.{dialect}").KERNELS
    return kernels.get(op)
