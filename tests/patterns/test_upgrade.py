"""Text from MLIR 17 to 21. Each case is accepted by the mlir-opt of its version."""

import numpy as np
import pytest

from rewrite_engine import engine
from rewrite_engine.interpreter.run import Interpreter
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.validation.inputs import array_of
from tests.oracles import generic_each
from tests.support import case, mlir_opt, shared

VERSIONS = (17, 19, 20, 21)


def upgraded(text):
    return str(engine.apply(engine.parse_module(text, dialects="upgrade"), "upgrade").module)


@pytest.mark.parametrize("version", VERSIONS)
def test_both_forms_become_the_same_valid_module(version):
    custom, generic = (upgraded(case(f"mlir_{version}{form}")) for form in ("", "_generic"))
    assert mlir_opt(custom) == mlir_opt(generic)
    assert str(engine.parse_module(custom)) == custom


@pytest.mark.parametrize(
    ("version", "function", "parts"),
    [
        (17, "expand", ["arith.divui", "output_shape [2, %"]),
        (19, "shapes", ["dense<[3, -1]>", "perms = array<i32: 1, 0>", "dense<[1, 0, 0, 2]>"]),
        (19, "arithmetic", ["max_val = 127 : i8, min_val = -3 : i8", "dense<-7>", "SINGLE_ROUND"]),
        (19, "tensors", ["to_buffer", "(d0, d1, d2) -> (d1, d2)", "linalg.mul", "linalg.unpack"]),
        (19, "quantized", ["dense<-3> : tensor<1xi8>", "acc_type = i32", "max_val = 127 : i8"]),
        (21, "modes", ["nan_mode = IGNORE", "rounding_mode = DOUBLE_ROUND"]),
    ],
)
def test_what_old_attributes_said_is_kept(version, function, parts):
    output = mlir_opt(upgraded(case(f"mlir_{version}", function)))
    assert [part for part in parts if part not in output] == []


def test_new_text_is_left_alone():
    texts = [path.read_text() for path in sorted(shared("corpus/core").glob("*.mlir"))]
    texts = [text for text in texts if "tosa." in text and len(text) < 5000][::4]
    assert len(texts) > 5 and generic_each(list(map(upgraded, texts))) == generic_each(texts)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        (case("mlir_17", "expand"), "-r upgrade'"),
        (case("mlir_19", "shapes"), "-r upgrade'"),
        (case("mlir_19", "tensors"), "-r upgrade'"),
        (case("mlir_21"), "-r upgrade'"),
        ("%0 = constant 1 : i32", "-r upgrade_2021'"),
        (case("mlir_17", "axes").replace("0 : i64", "7 : i32"), None),
    ],
)
def test_without_the_set_the_error_names_it(text, cure):
    with pytest.raises(engine.Error) as caught:
        engine.parse_module(text)
    assert cure in str(caught.value) if cure else "upgrade" not in str(caught.value)


def test_upgraded_ops_compute_what_mlir_19_lowers_them_to():
    """The lowered text is today's MLIR, so no rule has a part in the reference. Whole numbers keep its sums exact."""
    reference = Interpreter(engine.parse_module(case("mlir_19_lowered")))
    result = engine.apply(engine.parse_module(case("mlir_19_runnable"), dialects="upgrade"), "upgrade")
    assert len({step.rule for step in result.trace}) == 19
    ours, random = Interpreter(result.module), np.random.default_rng(0)
    for name in [*reference.functions] * 4:
        types = reference.argument_types(name)
        inputs = [array_of(random.integers(-128, 128, type.shape).tolist(), format_of(type)) for type in types]
        for found, wanted in zip(ours.run(name, inputs)[0], reference.run(name, inputs)[0], strict=True):
            np.testing.assert_allclose(found, wanted, rtol=1e-6, err_msg=name)
