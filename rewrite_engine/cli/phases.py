"""The phases of `rwr apply` on one module, as the command line sets them."""

from __future__ import annotations

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from rewrite_engine import engine
from rewrite_engine.cli.options import load_rules
from rewrite_engine.cli.validating import showing_doubts, validation_of


class Phases:
    """Adds up the `seconds` of each phase, and the `counts` of each rule's firings."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = argparse.Namespace(**{k: v for k, v in vars(arguments).items() if not callable(v)})
        self.seconds: dict[str, float] = {}
        self.counts = Counter[str]()
        self.validation = validation_of(arguments)
        with self.timing("load rules"):
            self.rulesets = load_rules(arguments.rules, arguments)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - start

    def apply(self, module: engine.Module) -> engine.Trace:
        arguments = self.arguments
        disable = [name for names in arguments.disable for name in names.split(",")]
        options = {"max_firings": arguments.max_firings, "disable": disable, "budget": arguments.budget}
        with self.timing("apply"), showing_doubts():
            trace = engine.apply(module, self.rulesets, validate=self.validation, **options).trace
        # Freeing a run takes a tenth as long as making it. A cycle leaves that to the collector, which may never run.
        cycle: list[object] = [trace]
        cycle.append(cycle)
        return trace

    def print(self, module: engine.Module, file: IO[str]) -> None:
        with self.timing("print"):
            if self.arguments.dot:
                file.write(engine.to_dot(module))
            else:
                module.write(file, generic=self.arguments.generic, locations=self.arguments.locations)
