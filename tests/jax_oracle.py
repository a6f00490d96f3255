"""jaxlib as the oracle for stablehlo, chlo, mhlo and sdy.

jaxlib aborts the process on some inputs, so it runs in one worker process that serves every call and is started
again if it dies. A call takes about a millisecond once the worker is up.
"""

import atexit
import os
import pickle
import re
import subprocess
import sys
from importlib.util import find_spec

from tests.support import ROOT, missing


class Rejected(Exception):
    """jaxlib refused the text, or died on it."""


def generic(text, locations=False):
    """jaxlib's generic print of `text`, which it must parse and verify."""
    return _call("show", text, True, locations)


def custom(text, locations=False):
    return _call("show", text, False, locations)


def accepts(text):
    try:
        generic(text)
    except Rejected:
        return False
    return True


def transform(text, pipeline):
    """`text` after a pass pipeline such as `builtin.module(func.func(chlo-legalize-to-stablehlo))`."""
    return _call("transform", text, pipeline)


def interpret(text, *arrays):
    """The results of `@main` from StableHLO's reference interpreter, with chlo legalised first."""
    return _call("interpret", text, arrays)


def execute(text, *arrays):
    """The results of `@main` compiled by XLA for the CPU. XLA departs from the spec in places: it adds i1 as xor."""
    return _call("execute", text, arrays)


def evaluate(text, *arrays):
    """The reference interpreter's results, or XLA's where the interpreter lacks an op or a result is complex."""
    try:
        return interpret(text, *arrays)
    except Rejected:
        return execute(text, *arrays)


_workers = []


@atexit.register
def _stop():
    while _workers:
        _workers.pop().communicate()


def _call(method, *arguments):
    if not _workers:
        if find_spec("jax") is None:
            missing("jax")
        command = [sys.executable, "-m", "tests.jax_oracle"]
        environment = {**os.environ, "JAX_PLATFORMS": "cpu", "JAX_ENABLE_X64": "1"}
        pipe = subprocess.PIPE
        _workers.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=ROOT, env=environment))
    worker = _workers[0]
    pickle.dump((method, arguments), worker.stdin)
    worker.stdin.flush()
    try:
        succeeded, answer = pickle.load(worker.stdout)
    except EOFError:
        _stop()
        raise Rejected(f"jaxlib died with status {worker.returncode}") from None
    if not succeeded:
        raise Rejected(answer)
    return answer


class _Worker:
    """The methods that `_call` names. Only the worker process imports jax."""

    def __init__(self):
        from jax._src.interpreters import mlir
        from jaxlib.mlir import ir, passmanager
        from jaxlib.mlir.dialects import mhlo, stablehlo

        mhlo.register_mhlo_passes()
        stablehlo.register_stablehlo_passes()
        self.mlir, self.ir, self.passes, self.stablehlo = mlir, ir, passmanager.PassManager, stablehlo

    def serve(self, requests, answers):
        while requests.peek(1):
            method, arguments = pickle.load(requests)
            with self.mlir.make_ir_context() as context, self.ir.Location.unknown():
                context.allow_unregistered_dialects = True
                try:
                    answer = True, getattr(self, method)(*arguments)
                except Exception as error:
                    answer = False, str(error)
            pickle.dump(answer, answers)
            answers.flush()

    def show(self, text, generic, locations):
        module = self.ir.Module.parse(text)
        return module.operation.get_asm(print_generic_op_form=generic, enable_debug_info=locations)

    def transformed(self, text, pipeline):
        module = self.ir.Module.parse(text)
        self.passes.parse(pipeline).run(module.operation)
        return module

    def transform(self, text, pipeline):
        return str(self.transformed(text, pipeline))

    def legalised(self, text):
        steps = "func.func(chlo-legalize-to-stablehlo,shape-legalize-to-stablehlo)" if "chlo." in text else ""
        return self.transformed(text, f"builtin.module({steps})")

    def interpret(self, text, arrays):
        results = self.stablehlo.eval_module(self.legalised(text), [self.attribute(array) for array in arrays])
        return [self.array(result) for result in results]

    def execute(self, text, arrays):
        import jax
        import jax.extend
        import numpy as np
        from jaxlib import xla_client

        backend = jax.extend.backend.get_backend("cpu")
        options = jax.extend.backend.get_compile_options(num_replicas=1, num_partitions=1)
        devices = xla_client.DeviceList((backend.devices()[0],))
        executable = backend.compile_and_load(self.legalised(text), devices, options)
        return [np.asarray(result) for result in executable.execute([jax.device_put(array) for array in arrays])]

    def attribute(self, array):
        import numpy as np

        array = np.asarray(array)
        tensor = self.ir.RankedTensorType.get(array.shape, self.mlir.dtype_to_ir_type(array.dtype))
        if array.dtype.kind == "c":
            return self.ir.DenseElementsAttr.get(array.copy(), type=tensor.element_type)
        elements = str(array.tolist()).lower() if array.dtype.kind == "b" else f'"0x{array.tobytes().hex()}"'
        return self.ir.Attribute.parse(f"dense<{elements if array.size else ''}> : {tensor}")

    def array(self, attribute):
        """Read from the attribute's text, since the bindings give no buffer for bf16, f8 or i4."""
        import ml_dtypes
        import numpy as np

        tensor = self.ir.RankedTensorType(attribute.type)
        dtypes = (d for d in self.mlir._dtype_to_ir_type if d.names is None)
        dtype = next(d for d in dtypes if self.mlir.dtype_to_ir_type(d) == tensor.element_type)
        body = str(attribute).removeprefix("dense<").partition(">")[0]
        words = re.findall(r"[\w.+-]+", body)
        if body.startswith('"'):
            flat = np.frombuffer(bytes.fromhex(body[3:-1]), dtype)
            if dtype.kind == "b" and flat.size != np.prod(tensor.shape):
                flat = np.unpackbits(flat.view("u1"), count=np.prod(tensor.shape), bitorder="little").view(bool)
        elif dtype.kind == "b":
            flat = np.array([word == "true" for word in words], bool)
        elif isinstance(tensor.element_type, self.ir.IntegerType):
            flat = np.array([int(word) for word in words], dtype)
        else:
            part = ml_dtypes.finfo(dtype).dtype
            bits = f"u{part.itemsize}"
            floats = [np.array(int(w, 16), bits).view(part) if "x" in w else np.array(float(w), part) for w in words]
            flat = np.array(floats, part).view(dtype)
        return np.resize(flat, tensor.shape)


if __name__ == "__main__":
    # jaxlib may print, so answers get a descriptor of their own.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _Worker().serve(sys.stdin.buffer, channel)
