"""What the vector dialect leaves to the implementation."""

from rewrite_engine.dialects.scf.domain import SignlessDomain


class VectorDomain(SignlessDomain):
    unordered = ("contract", "multi_reduction")


DOMAIN = VectorDomain
