import numpy as np

from rewrite_engine import engine
from rewrite_engine.interpreter.run import Interpreter


def function(arguments, body, results):
    """`@main`, whose `body` defines `%r`, or `%r:N` for several `results`."""
    results = [results] if isinstance(results, str) else results
    names = ["%r"] if len(results) == 1 else [f"%r#{index}" for index in range(len(results))]
    types = ", ".join(results)
    return f"func.func @main({arguments}) -> ({types}) {{\n{body}\nreturn {', '.join(names)} : {types}\n}}\n"


def run(text, *arguments, **options):
    return engine.run(engine.parse_module(text), None, *arguments, **options)


def interpreter(text):
    return Interpreter(engine.parse_module(text))


def assert_identical(actual, expected, context=""):
    """Same dtype, shape and values, the sign of zero included. Any NaN equals any NaN."""
    expected = np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), context
    if actual.dtype.kind in "fV":
        actual, expected = actual.astype(float), expected.astype(float)
        np.testing.assert_array_equal(np.signbit(actual[actual == 0]), np.signbit(expected[actual == 0]), context)
    np.testing.assert_array_equal(actual, expected, context)
