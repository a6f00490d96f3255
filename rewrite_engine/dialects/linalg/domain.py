"""No op of linalg takes a tensor without a rank, or says what happens where its buffers overlap."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.dialects.tensor.domain import RankedDomain
from rewrite_engine.ir.types import INDEX, Type


class LinalgDomain(RankedDomain):
    may_overlap = False
    unordered = ("reduce",)

    def fillers(self, type: Type) -> Sequence[str]:
        indexing = ("linalg.index",) * 4 * (type is INDEX and self.op == "generic")
        return [*super().fillers(type), *indexing]

    def may_be_unranked(self) -> bool:
        return False


DOMAIN = LinalgDomain
