"""The module as a networkx graph that is always current, because it is a view of the IR's own def-use links."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol, TypeAlias

import networkx as nx

from rewrite_engine.ir.journal import Journal
from rewrite_engine.ir.ops import Argument, Op, Result, Value

Node: TypeAlias = "Op | Argument"
Neighbours: TypeAlias = "dict[Node, dict[int, dict[str, int]]]"


class Rooted(Protocol):
    op: Op
    journal: Journal | None


def node_of(value: Value) -> Node:
    """The op or block argument that stands for a value."""
    return value.op if isinstance(value, Result) else value  # type: ignore[return-value]


def _edge(value: Value, operand: int) -> dict[str, int]:
    return {"operand": operand, "result": value.index if isinstance(value, Result) else 0}


def _attributes(node: Node) -> dict[str, Any]:
    if isinstance(node, Op):
        return {"name": node.name, "types": node.result_types}
    return {"name": node.label, "types": (node.type,)}


def _successors(node: Node) -> Neighbours:
    found: Neighbours = {}
    for value in node.results if isinstance(node, Op) else (node,):
        for user in value.users():
            edges, index = found.setdefault(user, {}), -1
            for _ in range(user.operands.count(value)):
                index = user.operands.index(value, index + 1)
                edges[index] = _edge(value, index)
    return found


def _predecessors(node: Node) -> Neighbours:
    found: Neighbours = {}
    for index, value in enumerate(node.operands if isinstance(node, Op) else ()):
        found.setdefault(node_of(value), {})[index] = _edge(value, index)
    return found


class _ByNode(Mapping[Any, Any]):
    """Maps each node of a module to what `describe` says of it now."""

    def __init__(self, module: Rooted, describe: Callable[[Node], Any]) -> None:
        self.module = module
        self.describe = describe
        self._counted: tuple[Any, int] = (None, 0)

    def __iter__(self) -> Iterator[Node]:
        for op in self.module.op.walk():
            yield op
            for region in op.regions:
                for block in region.blocks:
                    yield from block.arguments

    def __len__(self) -> int:
        """Counted once for each state of the module, since networkx asks even for a query about one node."""
        journal = self.module.journal
        state = (journal, journal and journal.position)
        if self._counted[0] != state:
            self._counted = state, sum(1 for _ in self)
        return self._counted[1]

    def __bool__(self) -> bool:
        return True

    def __contains__(self, node: object) -> bool:
        op = node.block.region.parent if isinstance(node, Argument) else node
        while isinstance(op, Op) and op is not self.module.op:
            op = op.parent if op.live else None
        return op is self.module.op

    def __getitem__(self, node: Any) -> Any:
        if node not in self:
            raise KeyError(node)
        return self.describe(node)


def dataflow_graph(module: Rooted) -> nx.MultiDiGraph[Any]:
    """A read-only graph with a node for each op and block argument, and an edge from producer to user for each operand.

    An edge's key is the operand's index.
    """
    graph: Any = nx.MultiDiGraph()
    graph._node = _ByNode(module, _attributes)
    graph._succ = _ByNode(module, _successors)
    graph._pred = _ByNode(module, _predecessors)
    # networkx would otherwise keep results that it expects only its own methods to outdate.
    graph.__networkx_cache__ = None
    return nx.freeze(graph)  # type: ignore[no-any-return]
