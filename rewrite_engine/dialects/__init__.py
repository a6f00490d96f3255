"""The built-in dialects. Each module is imported when one of its ops is first needed."""

from rewrite_engine.ir.definitions import Registry

DIALECTS = (
    "builtin",
    "func",
    "arith",
    "math",
    "cf",
    "scf",
    "tensor",
    "memref",
    "linalg",
    "bufferization",
    "tosa",
    "sparse_tensor",
    "stablehlo",
    "chlo",
    "mhlo",
    "sdy",
    "shape",
)
REGISTRY = Registry("rewrite_engine.dialects")
