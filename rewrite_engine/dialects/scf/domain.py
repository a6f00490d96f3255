"""Structured code is drawn over the numbers that arith computes on."""

from __future__ import annotations

from rewrite_engine.ir.types import (
    I1,
    INDEX,
    Type,
)
from rewrite_engine.sampling.domains import FLOATS, INTEGERS, ODD_INTEGERS, Domain


class SignlessDomain(Domain):
    lawful = ("reduce",)

    def elements(self, extra: tuple[Type, ...]) -> tuple[Type, ...]:
        signless = (*extra, *INTEGERS, ODD_INTEGERS[0], *FLOATS, I1, INDEX)
        return tuple([type for type in super().elements(extra) if type in signless])


DOMAIN = SignlessDomain
