"""Reading a rule file and everything it imports."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterator, Mapping

from rewrite_engine.diagnostics import Diagnostic, Error, Source, suggestion
from rewrite_engine.lang import tree
from rewrite_engine.lang.grammar import parse
from rewrite_engine.rules import store
from rewrite_engine.rules.shipped import shipped_sets

MAX_IMPORT_DEPTH = 64


class File:
    """A parsed rule file. `definitions` holds the defs and patterns it can see: its own, then its imports'."""

    def __init__(self, source: Source, items: list[tree.Item]) -> None:
        self.source = source
        self.items = items
        self.imports: dict[tree.Import, File] = {}
        self.definitions: dict[str, tuple[tree.Definition, File]] = {}

    def all_items(self) -> Iterator[tree.Item]:
        for item in self.items:
            yield from item.items if isinstance(item, tree.Stage) else (item,)


class Loader:
    """Loads files once each. A file named in `texts` is taken from there rather than from disk."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self.errors: list[Diagnostic] = []
        self.files: dict[str, File] = {}
        # False once a declaration is lost to an error, after which unknown names prove nothing.
        self.complete = True
        self._open: list[File] = []

    def load(self, source: Source) -> File:
        source, items, errors = _parse_import(source) if self._open else (source, *parse(source))
        self.errors += errors
        self.complete &= not errors
        file = self.files[os.path.realpath(source.name)] = File(source, items)
        self._open.append(file)
        for item in file.all_items():
            if isinstance(item, tree.Import) and (imported := self._import(item, file)):
                file.imports[item] = imported
                file.definitions |= imported.definitions
        self._open.pop()
        for item in items:
            if isinstance(item, tree.Definition):
                earlier, owner = file.definitions.get(item.name.text, (item, None))
                if owner is file:
                    message = f"'{item.name.text}' is already defined on line {earlier.span.line}"
                    self.errors.append(Diagnostic(message, item.name.span))
                file.definitions[item.name.text] = item, file
        return file

    def _import(self, item: tree.Import, importer: File) -> File | None:
        try:
            path = _path(item, importer.source)
            known = self.files.get(os.path.realpath(path))
            if known in self._open:
                cycle = [*self._open[self._open.index(known) :], known]
                raise Error(f"import cycle: {' -> '.join(os.path.basename(file.source.name) for file in cycle)}")
            if len(self._open) > MAX_IMPORT_DEPTH:
                raise Error(f"imports nest more than {MAX_IMPORT_DEPTH} deep")
            return known or self.load(Source(self.texts[path], path) if path in self.texts else Source.read(path))
        except Error as error:
            self.errors.append(Diagnostic(error.message, item.span))
            self.complete = False
            return None


def _parse_import(source: Source) -> tuple[Source, list[tree.Item], list[Diagnostic]]:
    """`parse` through the cache, so that editing one file does not mean parsing all that it imports again."""
    key = ascii((source.name, source.text))
    if stored := store.read("tree", key):
        return pickle.loads(stored)  # type: ignore[no-any-return]
    parsed = source, *parse(source)
    store.write("tree", key, pickle.dumps(parsed))
    return parsed


def _path(item: tree.Import, importer: Source) -> str:
    if not item.shipped:
        if "\0" in item.target:
            raise Error("a path cannot hold a null character")
        path = os.path.normpath(os.path.join(os.path.dirname(importer.name), item.target))
        if item.target in shipped_sets() and not os.path.exists(path):
            raise Error(f"there is no file '{item.target}'; a shipped set has no quotes: import {item.target}")
        return "./-" if path == "-" else path
    sets = shipped_sets()
    if item.target not in sets:
        hint = suggestion(item.target, sets) or f'; a file of your own is written import "{item.target}.rwr"'
        raise Error(f"no shipped rule set is named '{item.target}'{hint}")
    return sets[item.target]
