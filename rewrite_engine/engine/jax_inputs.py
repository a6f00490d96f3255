"""The text of JAX's own objects, and of StableHLO's portable bytecode. JAX is imported only for the bytecode."""

from __future__ import annotations

import re
from typing import Any

from rewrite_engine.diagnostics import BYTECODE, Error, ParseError, Source

_PORTABLE = rf"(?s){BYTECODE}.{{1,9}}StableHLO_v([0-9.]+)\0"


def generic_text(module: Any, locations: bool = True) -> str:
    """The text of one of jaxlib's modules, in the form that needs no dialect's syntax."""
    return str(module.operation.get_asm(print_generic_op_form=True, enable_debug_info=locations))


def source_of(program: object, name: str) -> Source:
    """The source of a text, of its bytes, or of an `Exported` or `Lowered` function."""
    if hasattr(program, "compiler_ir"):
        program = generic_text(program.compiler_ir("stablehlo"))
    program = getattr(program, "mlir_module_serialized", program)
    if isinstance(program, bytes | bytearray | memoryview):
        program = str(program, "utf-8", "surrogateescape")
    if not isinstance(program, str):
        raise Error(f"expected MLIR text or bytecode, or JAX's Exported or Lowered, not {type(program).__name__}")
    return Source(program, name)


def portable_version(source: Source) -> str | None:
    """The version of StableHLO, if this is its portable bytecode."""
    header = re.match(_PORTABLE, source.text)
    return header and header[1]


def unpacked(source: Source) -> Source:
    """The text of portable bytecode."""
    try:
        from jax.extend.mlir import deserialize_portable_artifact
        from jax.interpreters.mlir import make_ir_context
    except ImportError:
        advice = "to read it, install JAX with: pip install 'rewrite-engine[jax]'"
        raise Error(f"{source.name} is StableHLO's portable bytecode; {advice}") from None
    try:
        with make_ir_context():
            module = deserialize_portable_artifact(source.text.encode("utf-8", "surrogateescape"))
            return Source(generic_text(module), source.name)
    except RuntimeError:
        what = f"portable bytecode of StableHLO {portable_version(source)}"
        raise ParseError(f"{source.name} is {what} that is damaged, or too new for the installed JAX") from None
