"""What the translation of one rule set shares, and the scopes of its variables."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from rewrite_engine.diagnostics import Diagnostic, Source, Span, counted, suggestion
from rewrite_engine.ir.definitions import OpDef, Registry
from rewrite_engine.lang import tree
from rewrite_engine.rules.compiler.files import File


class Context:
    """The errors found so far, and the imports and constants that the generated module needs."""

    def __init__(self, registry: Registry, sources: Iterable[Source], helpers: Collection[str], complete: bool) -> None:
        self.registry = registry
        self.sources = {source: index for index, source in enumerate(sources)}
        self.helpers = helpers
        self.complete = complete
        self.errors: list[Diagnostic] = []
        self.imports: set[str] = set()
        # The name of each module-level constant, by the Python that computes it.
        self.constants: dict[str, str] = {}
        # The Python name of each def, and the defs that some rule needs.
        self.function_names: dict[Span, str] = {}
        self.needed: dict[str, tuple[tree.Definition, File]] = {}
        self._taken: set[str] = set()

    def error(self, message: str, span: Span) -> None:
        self.errors.append(Diagnostic(message, span))

    def unknown(self, message: str, span: Span) -> None:
        """Report an unknown name, unless a declaration that could not be read may have defined it."""
        if self.complete:
            self.error(message, span)

    def unique(self, hint: str) -> str:
        """A module-level Python name. Like all but variables, it does not end in an underscore."""
        name = base = re.sub(r"[^A-Za-z0-9]+", "_", hint).strip("_")
        while name in self._taken:
            name = f"{base}_{len(self._taken)}"
            base = name
        self._taken.add(name)
        return name

    def constant(self, hint: str, code: str) -> str:
        if code not in self.constants:
            self.constants[code] = self.unique(hint.upper())
        return self.constants[code]

    def op_name(self, name: str) -> str:
        return self.constant(f"op_{name}", f"intern({name!r})")

    def span(self, span: Span) -> str:
        return f"Span(SOURCES[{self.sources[span.source]}], {span.start}, {span.end})"

    def definition(self, name: tree.Name) -> OpDef:
        """The definition of an op. An unknown op is reported, and treated as open from there on."""
        definition = self.registry.get(name.text)
        if definition is None and self.complete:
            names, declare = self.registry.names(), f"declare it with 'op {name.text}'"
            hint = suggestion(name.text, names)
            if not hint or not any(known.startswith(name.text.partition(".")[0] + ".") for known in names):
                hint = f"{hint} If not, {declare}" if hint else f"; {declare}"
            self.error(f"unknown op '{name.text}'{hint}", name.span)
        return definition or OpDef(name.text)

    def check_operand_count(self, definition: OpDef, call: tree.Call, grouped: bool) -> None:
        if definition.open:
            return
        slots = definition.operands
        loose = [a.operator for a in call.arguments if tree.is_suffixed(a)]
        given = len(call.arguments) - len(loose)
        least = len(slots) if grouped else sum(slot.arity == "one" for slot in slots)
        most = None if not grouped and any(slot.arity == "many" for slot in slots) else len(slots)
        if (most is not None and given > most) or (given + len(loose) < least and "..." not in loose):
            noun = "operand group" if grouped else "operand"
            wanted = counted(least, noun) if least == most else f"{least} to {most} {noun}s"
            wanted = f"at least {counted(least, noun)}" if most is None else wanted
            names = f" ({', '.join(slot.name for slot in slots)})" if slots else ""
            braces = definition.attributes and most is not None and given > most
            hint = f"; attributes go in braces, as in {{{next(iter(definition.attributes))} = ...}}" if braces else ""
            self.error(f"{definition.name} takes {wanted}{names}, not {given}{hint}", call.span)


class Local(NamedTuple):
    """A variable. An `operand` holds SSA values that a conversion converts, and a `single` one holds just one."""

    name: str
    span: Span
    operand: bool = False
    single: bool = False


class Alias(NamedTuple):
    """A `for` variable or a pattern's parameter: it stands for a term from another scope.

    A parameter that is more than a constant has a Python `name`, which holds what the term matched.
    """

    term: tree.Term
    scope: Scope
    name: str = ""


class Scope:
    """Variables by the user's name. A variable that `shadows` hides an outer one instead of being compared with it."""

    def __init__(self, file: File, parent: Scope | None = None, shadows: bool = False) -> None:
        self.file = file
        self.parent = parent
        self.shadows = shadows
        self.variables: dict[str, Local | Alias] = {}
        # The named patterns that were opened on the way here.
        self.inlining: tuple[tree.Definition, ...] = parent.inlining if parent else ()

    def child(self, shadows: bool = False) -> Scope:
        return Scope(self.file, self, shadows)

    def find(self, name: str) -> Local | Alias | None:
        return self.variables.get(name) or (self.parent.find(name) if self.parent else None)

    def names(self) -> list[str]:
        return [*self.variables, *(self.parent.names() if self.parent else ())]

    def resolve(self, term: tree.Term) -> tree.Term:
        """The constant that a variable stands for, or the term itself."""
        found = self.find(term.name) if isinstance(term, tree.Variable) else None
        return found.scope.resolve(found.term) if isinstance(found, Alias) and not found.name else term
