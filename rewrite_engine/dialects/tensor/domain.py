"""Few of the ops on tensors and memrefs take one without a rank."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.dialects.scf.domain import SignlessDomain
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import (
    Type,
)
from rewrite_engine.numerics.extents import Shape


class RankedDomain(SignlessDomain):
    checked_casts = ("cast",)

    def fillers(self, type: Type) -> Sequence[str]:
        return [name for name in super().fillers(type) if name != "memref.load"]

    def may_be_unranked(self) -> bool:
        return self.op in ("cast", "dim", "rank", "reshape", "copy")

    def check(self, types: Sequence[Type], shapes: Sequence[Shape | None]) -> None:
        if None in shapes and not self.may_be_unranked():
            raise Invalid("it needs a rank")


DOMAIN = RankedDomain
