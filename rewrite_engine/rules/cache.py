"""Loads a rule set from the cache where it can, so that a warm run imports neither pyparsing nor the compiler."""

from __future__ import annotations

import marshal
from collections.abc import Mapping

from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.rules import store
from rewrite_engine.rules.ruleset import Compiled, Helpers, RuleSet, compile_rules


def load(source: Source, registry: Registry, helpers: Helpers, texts: Mapping[str, str]) -> RuleSet:
    """The rule set in `source`. Imports named in `texts` are taken from there rather than from disk."""
    key = ascii((sorted(helpers), source.name, source.text))
    stored = store.read("rules", key)
    compiled = Compiled(*marshal.loads(stored)) if stored else None
    if compiled is None or not _imports_unchanged(compiled, texts):
        compiled = compile_rules(source, registry, helpers, texts)
        store.write("rules", key, marshal.dumps(tuple(compiled)))
    return RuleSet(compiled, registry, helpers)


def _imports_unchanged(compiled: Compiled, texts: Mapping[str, str]) -> bool:
    try:
        return all(
            text == (texts[name] if name in texts else Source.read(name).text) for name, text in compiled.files[1:]
        )
    except Error:
        return False
