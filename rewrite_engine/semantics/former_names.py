"""Ops that MLIR has renamed. Once a rule file declares one, it runs as its successor does."""

_SUCCESSORS = {
    **{f"std.{name}": f"func.{name}" for name in ("func", "call")},
    **{f"std.{name}": f"arith.{name}" for name in ("addf", "subf", "mulf", "divf", "addi", "subi", "muli")},
    "std.divi_signed": "arith.divsi",
    "std.divi_unsigned": "arith.divui",
    "linalg.init_tensor": "tensor.empty",
}


def current_name(name: str) -> str:
    return _SUCCESSORS.get(name, name)
