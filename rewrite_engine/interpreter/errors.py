"""The ways in which a run can fail."""

from rewrite_engine.diagnostics import Error


class RunError(Error):
    """The base of the errors that running a function can raise."""


class ArgumentError(RunError):
    """There is no such function, or the arguments do not fit it."""


class UndefinedBehavior(RunError):
    """The program has no meaning for these inputs: it divides by zero, reads out of bounds, branches on poison."""

    # The name of the op that found its operands unfit, if that is the cause.
    op = ""


class PoisonError(RunError):
    """A result is poison. The error is at the op that made it so."""


class UnsupportedOp(RunError):
    """An op or a type that the interpreter cannot run."""


class LimitError(RunError):
    """The run passed one of its `Limits`."""


class CheckFailed(RunError):
    """The program's own test failed: a `cf.assert` or a `check.*` call."""
