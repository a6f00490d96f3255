"""Short text for ops and bindings. It takes bounded time and space, however wide an op or large a constant is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from rewrite_engine.ir.attributes import name_text, quoted
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.dense import DenseAttr, SparseAttr
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.rules.runtime.values import describe
from rewrite_engine.text.memos.templates import Templates
from rewrite_engine.text.op_printer import REGION_MARK, OpPrinter
from rewrite_engine.text.printer import result_names

# The most that is shown: characters of a line, characters of an attribute or binding, and items of a list.
LINE, TERM, ITEMS = 600, 200, 24


def clip(text: str, width: int) -> str:
    """Also replaces the characters that would steer a terminal."""
    text = text if len(text) <= width else f"{text[: width - 1]}…"
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


def joined(shown: Iterable[str], total: int) -> str:
    return ", ".join([*shown, f"… {total - ITEMS:,} more"] if total > ITEMS else shown)


def binding_text(value: object) -> str:
    if isinstance(value, Value) and value.label:
        return value.label
    if isinstance(value, Op) and value.outputs:
        return value.outputs[0].label.partition("#")[0]
    if isinstance(value, tuple):
        return clip(f"[{joined(map(binding_text, value[:ITEMS]), len(value))}]", TERM)
    if isinstance(value, Mapping):
        entries = [f"{name_text(name)} = {binding_text(item)}" for name, item in value.items()]
        return clip(f"{{{', '.join(entries)}}}", TERM)
    return clip(quoted(value[:TERM]) if isinstance(value, str) else describe(value), TERM)


class Brief(OpPrinter):
    def __init__(self, registry: Registry, width: int = LINE) -> None:
        super().__init__()
        self.registry = registry
        self._line, self._term = width, width * TERM // LINE
        self._shown: dict[Interned, str] = {}
        self._templates = Templates(self, "", True)

    def show(self, item: Interned) -> str:
        if item not in self._shown:
            if isinstance(item, DenseAttr | SparseAttr) and (item.bulky or len(str(item)) > self._term):
                self._shown[item] = (
                    f"{'dense' if isinstance(item, DenseAttr) else 'sparse'}<…> : {self.show(item.type)}"
                )
            else:
                self._shown[item] = clip(item.render(self.show), self._term)
        return self._shown[item]

    def pieces(self, op: Op) -> list[str]:
        """The text before, between and after the regions that the op prints, which are then listed in `regions`."""
        if len(op.operands) > ITEMS or len(op.results) > ITEMS:
            self.regions = []
            regions = ", ".join([self.region(region) for region in op.regions])
            names = f"{self._few(op.results)} = " if op.results else ""
            text = f"{names}{op.name}({self._few(op.operands)}){f' ({regions})' if regions else ''}"
        else:
            text = result_names(op.results) + self._either_form(op)
        text = " ".join([line.lstrip(" ") for line in text.split(self.newline)])
        return [clip(piece, self._line) for piece in text.split(REGION_MARK)]

    def line(self, op: Op) -> str:
        return "{…}".join(self.pieces(op))

    def _few(self, values: Sequence[Value]) -> str:
        return joined([value.label for value in values[:ITEMS]], len(values))

    def _either_form(self, op: Op) -> str:
        try:
            self.generic = False
            if op.regions or op.successors:
                return self.op_text(op, "")[0]
            template, self.regions = self._templates.find(op), []
            return "".join([template.head, *[op.operands[hole.index].label + hole.text for hole in template.holes]])
        except Exception:
            # Custom syntax counts on a valid op, and the middle of a conversion or the end of a failed run has others.
            self.generic = True
            return self.op_text(op, "")[0]
