"""Rewrite MLIR with declarative rules. The public API is `rewrite_engine.engine`."""

__version__ = "0.4.0"
