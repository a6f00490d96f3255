"""Functions are drawn over the types that structured code is."""

from rewrite_engine.dialects.scf.domain import DOMAIN as DOMAIN
