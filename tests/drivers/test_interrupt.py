import random
import sys

import pytest

from rewrite_engine import engine
from tests.drivers.random_programs import IDENTITIES, random_arithmetic


def state(module):
    return module.to_text(locations=True), [(op.uses, sorted(map(repr, op.users()))) for op in module.walk()]


def test_ctrl_c_at_any_call_leaves_the_module_as_it_was():
    """Python delivers a signal on entering a Python function and on leaving a C one."""
    ruleset, text = engine.parse_rules(IDENTITIES), random_arithmetic(random.Random(1), 400)
    expected = engine.apply(engine.parse_module(text), ruleset)
    module = engine.parse_module(text)
    before = state(module)
    for moment in range(100, 2500, 7):
        countdown = iter(range(moment))

        def interrupt(frame, event, argument, countdown=countdown):
            if event in ("call", "c_return") and next(countdown, None) is None:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            sys.setprofile(interrupt)
            engine.apply(module, ruleset)
        assert state(module) == before
    assert len(engine.apply(module, ruleset).trace) == len(expected.trace)
