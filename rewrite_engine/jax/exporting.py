"""Making a module into an `Exported`, which JAX can call and serialise."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

import jax
from jax.export import Exported
from jax.extend import core
from jax.extend.mlir import deserialize_portable_artifact, ir, serialize_portable_artifact
from jax.interpreters import mlir
from jax.stages import Lowered

from rewrite_engine import engine
from rewrite_engine.diagnostics import Error, note
from rewrite_engine.engine.jax_inputs import portable_version, source_of
from rewrite_engine.ir.types import TensorType
from rewrite_engine.jax.modules import call_main, check_main, main_type, parsed
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.text.reader import parse_type

_ADVICE = "make it with jax.export.export, and pass that"
_MODULE_CALL = core.Primitive("call_module")
_MODULE_CALL.multiple_results = True
_MODULE_CALL.def_abstract_eval(lambda *_, module, results: results)


@dataclasses.dataclass(frozen=True)
class _WithBackward(Exported):  # type: ignore[misc]  # JAX is not read for its types
    """An export whose VJP, if it has one, comes from `backward` and not from the function that JAX exported."""

    backward: Callable[[], Exported] | None

    def has_vjp(self) -> bool:
        return self.backward is not None

    def vjp(self) -> Exported:
        if self.backward is None:
            raise ValueError("No VJP is available")
        return self.backward()


def _changed(exported: Exported, backward: Callable[[], Exported] | None, **changes: Any) -> Exported:
    fields = {field.name: getattr(exported, field.name) for field in dataclasses.fields(Exported)}
    return _WithBackward(**fields | changes, backward=backward)


def to_exported(module: engine.Module, like: Exported | Lowered | None = None) -> Exported:
    """The module's `@main` as an `Exported`. `like` is what the module was read from.

    Without it, the function takes and gives a flat list of arrays. It has no gradient in either case.
    """
    if not isinstance(module, engine.Module) or not isinstance(like, Exported | Lowered | None):
        given = f"{type(module).__name__} and {type(like).__name__}"
        raise Error(f"to_exported takes a Module, and the Exported or Lowered that it came from, not {given}")
    return with_module(like, module, None) if isinstance(like, Exported) else _exported_afresh(module, like)


def with_module(exported: Exported, module: engine.Module, backward: Callable[[], Exported] | None) -> Exported:
    """The same export around another module, which is serialised for the same version of StableHLO."""
    version = portable_version(source_of(exported, ""))
    with mlir.make_ir_context():
        program = parsed(module)
        check_main(program, main_type(deserialize_portable_artifact(exported.mlir_module_serialized)))
        try:
            serialized = serialize_portable_artifact(program, str(version), use_mixed_serialization=True)
        except RuntimeError as error:
            raise Error(f"the module cannot be serialised as StableHLO {version}", None, [note(str(error))]) from None
    return _changed(exported, backward, mlir_module_serialized=serialized)


def _exported_afresh(module: engine.Module, lowered: Lowered | None) -> Exported:
    with mlir.make_ir_context():
        signature = main_type(parsed(module))
        inputs, results = ([_array(str(type)) for type in types] for types in (signature.inputs, signature.results))
    partitions = module.op.attrs.all.get("mhlo.num_partitions")
    if partitions and partitions.plain() != 1:
        raise Error(f"the program runs on several devices; {_ADVICE}")
    if lowered and any("jax.const" in str(op.attrs.all.get("arg_attrs")) for op in module.op.children()):
        raise Error(
            "a Lowered does not give out the large arrays that its function closes over; "
            f"lower it with JAX's option jax_embedded_constants_max_bytes at -1, or {_ADVICE}"
        )
    if lowered and lowered.in_tree.num_leaves != len(inputs):
        raise Error(
            f"JAX dropped arguments that the function does not use; give jax.jit keep_unused=True, or {_ADVICE}"
        )

    def main(*args: Any, **kwargs: Any) -> Any:
        values = _MODULE_CALL.bind(*jax.tree.leaves((args, kwargs)), module=module, results=tuple(results))
        return lowered.out_tree.unflatten(values) if lowered else values

    shapes = [jax.ShapeDtypeStruct(each.shape, each.dtype) for each in inputs]
    args, kwargs = lowered.in_tree.unflatten(shapes) if lowered else (shapes, {})
    try:
        exported = jax.export.export(jax.jit(main))(*args, **kwargs)
    except ValueError as error:
        raise Error("JAX cannot export the module", None, [note(str(error))]) from None
    return _changed(exported, None)


def _array(text: str) -> jax.core.ShapedArray:
    type = parse_type(text)
    if not isinstance(type, TensorType) or type.shape is None or type.size is None:
        raise Error(f"@main takes or gives {type}, which is not an array of known shape; {_ADVICE}")
    dtype = format_of(type).dtype
    if jax.dtypes.canonicalize_dtype(dtype) != dtype:
        raise Error(f"@main takes or gives {type}, which needs JAX's option jax_enable_x64")
    return jax.core.ShapedArray(type.shape, dtype)


def _lower(context: Any, *args: ir.Value, module: engine.Module, results: object) -> list[ir.Value]:
    program = parsed(module)
    types = [mlir.aval_to_ir_type(context.module_context, aval) for aval in context.avals_out]
    check_main(program, ir.FunctionType.get([arg.type for arg in args], types))
    return call_main(context.module_context, program, args)


mlir.register_lowering(_MODULE_CALL, _lower, cacheable=False)
