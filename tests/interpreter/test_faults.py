"""What has no value is reported by name and place."""

import ml_dtypes
import numpy as np
import pytest

from rewrite_engine import engine
from rewrite_engine.interpreter import errors
from rewrite_engine.interpreter.machine import Limits
from tests.interpreter.helpers import assert_identical, function, interpreter, run

INTEGERS, FLOATS = "%a: i8, %b: i8", "%a: f32, %b: f32"


def failure(kind, text, *arguments, **options):
    with pytest.raises(kind) as caught:
        run(text, *arguments, **options)
    return caught.value


@pytest.mark.parametrize(
    ("op", "bad", "good", "reason"),
    [
        ("addi %a, %b overflow<nsw>", (127, 1), (126, 1), "nsw"),
        ("addi %a, %b overflow<nuw>", (-1, 1), (127, 1), "nuw"),
        ("subi %a, %b overflow<nuw>", (0, 1), (-128, 1), "nuw"),
        ("muli %a, %b overflow<nsw>", (-128, -1), (-64, 2), "nsw"),
        ("shli %a, %b overflow<nsw>", (64, 1), (-64, 1), "nsw"),
        ("shli %a, %b overflow<nuw>", (-64, 1), (64, 1), "nuw"),
        ("shrui %a, %b", (1, 8), (1, 7), "width"),
        ("shrsi %a, %b exact", (3, 1), (-4, 1), "exact"),
        ("divsi %a, %b exact", (3, 2), (-4, 2), "exact"),
    ],
)
def test_broken_promises_give_poison(op, bad, good, reason):
    text = function(INTEGERS, f"%p = arith.{op} : i8\n%r = arith.xori %p, %a : i8", "i8")
    error = failure(errors.PoisonError, text, *bad)
    assert error.span.line == 2
    assert f"'arith.{op.split()[0]}' gives poison" in error.message and reason in error.message
    assert run(text, *good)[0].dtype == np.int8


def test_poison_is_tracked_for_each_element_and_select_discards_it():
    t = "tensor<3xf32>"
    body = f"""%p = arith.divf %a, %b fastmath<nnan,ninf> : {t}
        %c = arith.cmpf oeq, %a, %b : {t}
        %r = arith.select %c, %a, %p : tensor<3xi1>, {t}"""
    text = function(f"%a: {t}, %b: {t}", body, t)
    (result,) = interpreter(text).evaluate(None, [[0, 1, 1], [0, 0, 2]]).results
    assert result.poison.tolist() == [False, True, False]
    assert run(text, [0, 1, 1], [0, 4, 2])[0].tolist() == [0, 0.25, 0.5]


def test_nsz_frees_the_sign_of_zero_and_of_what_follows_from_it():
    body = """%s = arith.addf %a, %b fastmath<nsz> : f32
        %q = arith.divf %a, %s : f32
        %t = arith.addf %s, %a : f32
        return %s, %q, %t : f32, f32, f32"""
    text = f"func.func @f({FLOATS}) -> (f32, f32, f32) {{ {body} }}"
    results = interpreter(text).evaluate_batch(None, [[1, 1], [-1, 2]]).results
    assert [result.free_sign.tolist() for result in results] == [[True, False], [True, False], [False, False]]


@pytest.mark.parametrize("wrapper", ["%r = {}", "%r = scf.execute_region -> i8 {{ %q = {}\nscf.yield %q : i8 }}"])
def test_a_batch_tells_which_rows_are_undefined(wrapper):
    text = function(INTEGERS, wrapper.format("arith.divsi %a, %b : i8"), "i8")
    (result,), undefined = interpreter(text).evaluate_batch(None, [[7, 1, -128, -7], [2, 0, -1, 2]])
    assert undefined.tolist() == [False, True, True, False]
    assert result.data[~undefined].tolist() == [3, -3]


def test_an_observer_sees_every_op():
    seen = []
    text = function(INTEGERS, "%p = arith.addi %a, %b : i8\n%r = arith.muli %p, %p : i8", "i8")
    interpreter(text).evaluate(None, [2, 3], lambda op, results: seen.append((op.name, results[0].data)))
    assert seen == [("arith.addi", 5), ("arith.muli", 25)]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%z = arith.constant 0 : i8\n%r = arith.remui %z, %z : i8", "'arith.remui': division by zero"),
        ("%t = tensor.empty() : tensor<4xi8>\n%r = tensor.extract %t[%i] : tensor<4xi8>", "index 4 is out of bounds"),
        ("%m = memref.alloc(%i) : memref<?xi8>\n%r = memref.load %m[%i] : memref<?xi8>", "index 4 is out of bounds"),
        (
            "%m = memref.alloc() : memref<i8> memref.dealloc %m : memref<i8>\n%r = memref.load %m[] : memref<i8>",
            "the memory was freed",
        ),
        (
            "%r = arith.constant 0 : i8 %m = memref.alloc(%i) : memref<?xi8>\n"
            "%c = memref.cast %m : memref<?xi8> to memref<3xi8>",
            "'memref.cast': a memref of shape [4] cannot be cast to memref<3xi8>",
        ),
        (
            "%r = arith.constant 0 : i8 %m = memref.alloc() : memref<i1> %c = memref.load %m[] : memref<i1>\n"
            "scf.if %c { }",
            "'scf.if': it depends on poison",
        ),
    ],
)
def test_undefined_behaviour(body, message):
    error = failure(errors.UndefinedBehavior, function("%i: index", body, "i8"), 4)
    assert message in error.message
    assert error.span.line == 3


def test_dynamic_shapes_never_broadcast():
    t = "tensor<?xf32>"
    text = function(f"%a: {t}, %b: {t}", f"%r = arith.addf %a, %b : {t}", t)
    assert "different shapes" in failure(errors.UndefinedBehavior, text, [1], [1, 2]).message


def test_an_unknown_op_is_named():
    error = failure(errors.UnsupportedOp, function("", '%r = "toy.magic"() : () -> i8', "i8"))
    assert "'toy.magic'" in error.message and error.span.line == 2


def test_a_failed_check_shows_both_values():
    t = "tensor<2xf32>"
    call = f"stablehlo.custom_call @check.expect_close(%a, %b) {{has_side_effect = true}} : ({t}, {t}) -> ()"
    text = f"func.func @main(%a: {t}, %b: {t}) {{ {call}\nreturn }}"
    assert run(text, [1, 1], [1, 1 + 3 * 2**-23]) == []
    assert "index [1]: got 1.0, expected 1.0000" in failure(errors.CheckFailed, text, [1, 1], [1, 1 + 2**-21]).message


@pytest.mark.parametrize(
    ("kind", "fits", "overflows"), [("", (-128, 127, 85), (100, 127, 28)), ("unsigned", (0, -1, 85), (-3, -1, 4))]
)
def test_a_loop_whose_last_step_overflows_is_undefined(kind, fits, overflows):
    text = f"func.func @main(%a: i8, %b: i8, %s: i8) {{ scf.for {kind} %i = %a to %b step %s : i8 {{ }}\nreturn }}"
    assert not engine.run(engine.parse_module(text), "main", *fits)
    assert "overflows at its last step" in failure(errors.UndefinedBehavior, text, *overflows).message


def test_limits():
    endless = "func.func @main() { cf.br ^loop\n^loop: cf.br ^loop }"
    assert "limit of 1,000 steps" in failure(errors.LimitError, endless, limits=Limits(steps=1000)).message
    recursive = "func.func @main() { call @main() : () -> ()\nreturn }"
    assert "limit of 1,000" in failure(errors.LimitError, recursive).message
    long = "func.func @main(%a: index, %n: index) { scf.for %i = %a to %n step %a { }\nreturn }"
    assert "'scf.for' stopped" in failure(errors.LimitError, long, 1, 2**62).message
    for op, type in [
        ("memref.alloc(%n, %n)", "memref<?x?xf32>"),
        ("tensor.empty(%n, %n)", "tensor<?x?xf32>"),
        ("arith.constant dense<1.0>", "tensor<1000000x1000000xf32>"),
    ]:
        text = function("%n: index", f"%r = {op} : {type}", type)
        assert "134,217,728 elements" in failure(errors.LimitError, text, 10**6).message


@pytest.mark.parametrize(
    ("type", "arguments", "message"),
    [
        ("f32", [], "@main takes 1 argument, not 0"),
        ("tensor<2x?xf32>", [np.zeros((3, 1))], "must be tensor<2x?xf32>, but it has the shape [3, 1]"),
        ("i32", [1.5], "has the dtype float64"),
        ("i8", [300], "holds 300"),
        ("f32", [np.float64(0.1)], "values that float32 would round"),
        ("f32", ["one"], "has the dtype"),
        ("tensor<2x2xf32>", [[[1], [2, 3]]], "rows of different lengths"),
    ],
)
def test_bad_arguments(type, arguments, message):
    text = f"func.func @main(%r: {type}) -> {type} {{ return %r : {type} }}"
    assert message in failure(errors.ArgumentError, text, *arguments).message


def test_arguments_convert_where_nothing_is_lost():
    for type, given, expected in [
        ("i8", np.uint8(255), np.int8(-1)),
        ("i1", 1, True),
        ("f32", 0.1, np.float32(0.1)),
        ("f64", np.float32(0.1), float(np.float32(0.1))),
        ("bf16", 1.5, ml_dtypes.bfloat16(1.5)),
    ]:
        assert_identical(run(f"func.func @f(%r: {type}) -> {type} {{ return %r : {type} }}", given)[0], expected)


def test_a_missing_function_lists_the_others():
    with pytest.raises(errors.ArgumentError, match="no function @g with a body; it has @f"):
        engine.run(engine.parse_module("func.func @f() { return }"), "g")
