"""The generated module as it is being written: its imports, constants and functions.

Nothing from a rule file reaches it except through `repr`, a checked identifier or a fixed operator.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rewrite_engine.diagnostics import Source, Span
from rewrite_engine.rules.functions import Builtin


class Line(NamedTuple):
    """A line of generated Python, and the part of a rule file to blame if it raises."""

    text: str
    span: Span | None = None


class Function:
    """`depth` is the indentation of the next line, and `loops` counts the loops and `try`s that are open."""

    def __init__(self, name: str, parameters: Sequence[str]) -> None:
        self.name = name
        self.parameters = list(parameters)
        self.lines = [Line(f"def {name}({', '.join(parameters)}):")]
        self.locals: list[str] = []
        self.depth = 1
        self.loops = 0

    def write(self, text: str, span: Span | None = None) -> None:
        self.lines.append(Line("    " * self.depth + text, span))

    def open(self, header: str, span: Span | None = None, loop: bool = False) -> None:
        self.write(f"{header}:", span)
        self.depth += 1
        self.loops += loop

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Closes the blocks that are opened within."""
        outer = self.depth, self.loops, self.locals[:]
        yield
        self.depth, self.loops, self.locals = outer

    def describe(self, span: Span) -> None:
        """Put the text of a rule or def above it."""
        lines = ["".join(c if c.isprintable() else " " for c in line).rstrip() for line in span.text.splitlines()]
        self.lines[:0] = map(Line, [f"# {span.source.name!a}, line {span.line}", *(f"#   {line}" for line in lines)])


class Output:
    def __init__(self, sources: Mapping[Source, int]) -> None:
        self.sources = sources
        self.imports: dict[str, set[str]] = {}
        # The name of each module-level constant, by the Python that computes it.
        self.constants: dict[str, str] = {}
        self.functions: list[Function] = []
        # The statements that follow the functions.
        self.trailer: list[str] = []
        self._kept: dict[str, str] = {}
        self._taken: dict[str, int] = {}

    def unique(self, hint: str) -> str:
        """A module-level name. It has no two underscores in a row, unless a number follows."""
        base = re.sub(r"[^A-Za-z0-9]+", "_", hint).strip("_")
        self._taken[base] = count = self._taken.get(base, 0) + 1
        return base if count == 1 else f"{base}__{count}"

    def imported(self, module: str, name: str) -> str:
        """`module` counts from the package."""
        self.imports.setdefault(f"rewrite_engine.{module}", set()).add(name)
        return name

    def runtime(self, module: str, name: str) -> str:
        return self.imported(f"rules.runtime.{module}", name)

    def builtin(self, function: Builtin) -> str:
        return f"{self.imported('rules.functions', function.module.rpartition('.')[2])}.{function.python_name}"

    def constant(self, hint: str, code: str) -> str:
        if code not in self.constants:
            self.constants[code] = self.unique(hint.upper())
        return self.constants[code]

    def kept(self, function: str, is_loop: bool) -> str:
        """The question whose answers are those of this function, kept for as long as they hold."""
        question, flag = self.runtime("questions", "Question"), self.runtime("questions", "KEPT")
        flag += f" | {self.runtime('questions', 'LOOP')}" if is_loop else ""
        self._kept[function] = f"kept_{function} = {question}({function}, {flag})"
        return f"kept_{function}"

    def local(self, function: str) -> str:
        """The question whose answers are those of this function, kept by the form of the op that it is about."""
        question, flag = self.runtime("questions", "Question"), self.runtime("questions", "OP")
        self._kept[function] = f"kept_{function} = {question}({function}, {flag}, by_form=True)"
        return f"kept_{function}"

    def questions(self) -> list[str]:
        """The lines that define those. A family tries out functions that it then does not write."""
        return [self._kept[function.name] for function in self.functions if function.name in self._kept]

    def op_name(self, name: str) -> str:
        return self.constant(f"op_{name}", f"intern({name!r})")

    def span(self, span: Span) -> str:
        return f"{self.imported('diagnostics', 'Span')}(SOURCES[{self.sources[span.source]}], {span.start}, {span.end})"

    def header(self) -> list[Line]:
        imports = [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(self.imports.items())]
        constants = [f"{name} = {code}" for code, name in self.constants.items()]
        return list(map(Line, ["from sys import intern", "", *imports, "", *constants]))


def tuple_of(items: Sequence[str]) -> str:
    return f"({', '.join(items)}{',' if len(items) == 1 else ''})"


def targets(names: Sequence[str]) -> str:
    return f"[{names[0]}]" if len(names) == 1 else ", ".join(names)


def asking(question: str, arguments: Sequence[str]) -> str:
    return f"read.ask({question}, {tuple_of(arguments)})"
