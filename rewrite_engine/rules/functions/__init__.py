"""The functions that rules can call.

Each public function of each module here is one, under its own name less a trailing underscore. Its annotations are its
signature, and its docstring is its documentation. It raises `Declined` when it does not apply to its arguments, so that
the rule does not fire, and `Invalid` when the rule is at fault.

A function reads nothing but forms, unless it says more with `@reads`. One whose first parameter is `read` gets the
reader there, and one whose first is `new` gets the draft, and so may build. A module that is compiled holds only
functions with `@reads`.
"""

from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, get_type_hints

from rewrite_engine.rules.runtime.questions import Question
from rewrite_engine.rules.runtime.values import Data

if TYPE_CHECKING:
    from rewrite_engine.rules.kinds import Kind

_VARIADIC = 0x04


class Builtin:
    """`context` is `read`, `new` or nothing. `most` is None for a function that takes any number of arguments.

    `function` is the one in the source, which has the signature, though a `question` may hold it compiled.
    """

    def __init__(self, target: Question | Callable[..., Data], source: Callable[..., Data] | None = None) -> None:
        self.question = target if isinstance(target, Question) else None
        self.function = function = source or _function_of(target)
        self.reads = self.question.reads if self.question else 0
        self.module, self.python_name = function.__module__, function.__name__
        self.name = self.python_name.removesuffix("_")
        code = function.__code__
        variadic = bool(code.co_flags & _VARIADIC)
        names = code.co_varnames[: code.co_argcount + variadic]
        self.context = names[0] if names[:1] in (("read",), ("new",)) else ""
        self.builds = self.context == "new"
        self.parameters = names[bool(self.context) :]
        self.most = None if variadic else len(self.parameters)
        self.least = len(self.parameters) - variadic - len(function.__defaults__ or ())

    @cached_property
    def _kinds(self) -> dict[str, "Kind"]:
        from rewrite_engine.rules.kinds import annotated_kind

        return {name: annotated_kind(hint) for name, hint in get_type_hints(self.function).items()}

    @property
    def result(self) -> "Kind":
        return self._kinds["return"]

    def parameters_for(self, count: int) -> list[tuple[str, "Kind"]]:
        """The name and kind of the parameter that each of so many arguments goes to."""
        names = [self.parameters[min(index, len(self.parameters) - 1)] for index in range(count)]
        return [(name.rstrip("_"), self._kinds[name]) for name in names]


@cache
def catalogue() -> dict[str, Builtin]:
    import pkgutil

    found = {}
    for info in pkgutil.iter_modules(__path__, f"{__name__}."):
        module = import_module(info.name)
        for name, target in vars(_uncompiled(module)).items():
            function = _function_of(target)
            if isinstance(function, FunctionType) and function.__module__ == info.name and name[0] != "_":
                found[name.removesuffix("_")] = Builtin(getattr(module, name), function)
    return found


def _function_of(target: Question | Callable[..., Data]) -> Callable[..., Data]:
    return target.function if isinstance(target, Question) else target


def _uncompiled(module: ModuleType) -> ModuleType:
    """Compiling drops annotations and docstrings."""
    if not isinstance(module.__loader__, ExtensionFileLoader):
        return module
    twin = ModuleType(module.__name__)
    SourceFileLoader(twin.__name__, f"{__path__[0]}/{twin.__name__.rpartition('.')[2]}.py").exec_module(twin)
    return twin
