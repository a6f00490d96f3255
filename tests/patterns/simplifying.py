"""What the tests of the simplifying and fusing sets share."""

from functools import cache

import numpy as np

from rewrite_engine import engine
from tests.support import ROOT

SAMPLES = ROOT / "patterns" / "samples"
shipped = cache(engine.load_rules)


def simplified(text, name="stablehlo_simplify"):
    """The text after a shipped set, which must read back and leave a second run nothing to do."""
    output = str(engine.apply(engine.parse_module(text), shipped(name)).module)
    assert [firing.rule for firing in engine.apply(engine.parse_module(output), shipped(name)).trace] == []
    return output


def count_ops(text):
    return sum(1 for _ in engine.parse_module(text).walk())


def assert_same_bits(found, expected, about=""):
    """Any NaN equals any other."""
    assert len(found) == len(expected), about
    for a, b in zip(found, expected, strict=True):
        assert (a.dtype, a.shape) == (b.dtype, b.shape), about
        assert np.where(a != a, b, a).tobytes() == b.tobytes(), about
        assert np.array_equal(a != a, b != b), about
