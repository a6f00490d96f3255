"""The table of names behaves as a dictionary does, however the values are numbered."""

import random

import pytest

from rewrite_engine import engine
from rewrite_engine.ir.ops import Value
from rewrite_engine.ir.types import I1
from rewrite_engine.text.names import Names


@pytest.mark.parametrize("leap", [1, 5, 10**7])
def test_it_agrees_with_a_dictionary(leap):
    rng, names, plain, top = random.Random(leap), Names(), {}, 0
    for step in range(12_000):
        top += rng.randint(1, leap) if step % 1500 == 1499 or leap < 10 else 1
        old = f"%{rng.randint(0, top)}"
        name = rng.choice([f"%{top}", f"%{top}", old, f"%0{top}", f"%a{top}", f"%{top}#1"])
        value = Value(I1, name)
        assert names.add(name, value) is plain.setdefault(name, value)
        assert names.get(old) is plain.get(old)
        if old in plain and rng.random() < 0.2:
            assert names.pop(old) is plain.pop(old)
    assert all(names.get(name) is value for name, value in plain.items())


def test_a_redefinition_among_many_numbers_is_reported():
    lines = "".join(f"%{number} = arith.constant 1 : i32\n" for number in [*range(3000), 2500])
    with pytest.raises(engine.VerifyError, match="3001:1: error: redefinition of '%2500'"):
        engine.parse_module(lines)
