"""From the keyword `weights` to one weight for each vertex or edge."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError
from ._graph import Graph
from ._libraries import library_of
from ._options import Weight


def _attribute(graph: Graph, name: str, of_edges: bool) -> list[tuple[Any, Weight]]:
    library = library_of(graph._source)
    if library is None:
        raise InputError(
            f"weights={name!r} names an attribute, and this graph has none; give a mapping, or "
            "file_weights=True for those of a file"
        )
    read = library.edge_attribute if of_edges else library.vertex_attribute
    found = list(read(graph._source, name))
    if found and all(weight is None for _, weight in found) or not found and graph.edges:
        raise InputError(f"no {'edge' if of_edges else 'vertex'} has the attribute {name!r}")
    return [(member, 1 if weight is None else weight) for member, weight in found]


def listed(graph: Graph, weights: Mapping[Any, Weight] | str, of_edges: bool) -> list[Weight]:
    """The weights in the order of the vertices or edges. One that is not given is 1."""
    given: Iterable[tuple[Any, Weight]]
    if isinstance(weights, str):
        given = _attribute(graph, weights, of_edges)
    elif hasattr(weights, "items"):
        given = weights.items()
    else:
        raise InputError(f"weights are a mapping or a name, and not {type(weights).__name__}")
    noun, members = ("edge", graph.edges) if of_edges else ("vertex", graph.nodes)
    index: dict[Any, int] = {member: at for at, member in enumerate(members)}
    if of_edges:
        index |= {(v, u): at for at, (u, v) in enumerate(members)}
    found: dict[int, Weight] = {}
    for member, weight in given:
        if of_edges and isinstance(member, frozenset):
            member = tuple(member)
        if member not in index:
            # A loop is in no matching, so its weight is of no account.
            if of_edges and isinstance(member, tuple) and member == member[:1] * 2:
                continue
            raise InputError(f"weights: the graph has no {noun} {member!r}")
        earlier = found.setdefault(index[member], weight)
        if earlier is not weight and earlier != weight:
            raise InputError(f"weights: the {noun} {member!r} has both {earlier} and {weight}")
    return [found.get(at, 1) for at in range(len(members))]
