"""Kernels of MHLO, whose ops are those of StableHLO and some of CHLO's."""

from rewrite_engine.semantics.kernels import chlo, stablehlo

KERNELS = chlo.KERNELS | stablehlo.KERNELS
