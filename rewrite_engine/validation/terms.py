"""What a user may ask of validation. It imports nothing heavy."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

from rewrite_engine.diagnostics import Diagnostic, Error


class Validation(NamedTuple):
    """For `apply(..., validate=)`.

    `inputs` has one list of arguments for each run of `entry`, which by default is `main` or the only function.
    If `entry` is given, no other function is compared.
    With `rtol` or `atol`, a float may move by `atol + rtol * abs(old)`, whatever the rules say of themselves.
    """

    inputs: Sequence[Sequence[object]] = ()
    entry: str | None = None
    rtol: float | None = None
    atol: float | None = None

    @property
    def bounds(self) -> tuple[float, float] | None:
        return None if self.rtol is None and self.atol is None else (self.rtol or 0.0, self.atol or 0.0)

    def check(self) -> None:
        """Raises `Error` for terms that are wrong for any module."""
        for name, bound in (("rtol", self.rtol), ("atol", self.atol)):
            if bound is not None and not (isinstance(bound, Real) and 0 <= float(bound) < math.inf):
                raise Error(f"{name} must be a finite number of 0 or more, not {bound!r}")
        if not isinstance(self.inputs, list | tuple) or not all(isinstance(run, list | tuple) for run in self.inputs):
            raise Error("inputs must have one list of arguments for each run, as in inputs=[[x, y]]")


class ValidationWarning(UserWarning):
    """The results agree, but that does not show everything. Its argument is a located `Diagnostic`."""

    args: tuple[Diagnostic]
