"""The graphs of other libraries, read through their own methods so that none is imported."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from . import _native
from ._errors import warn

Taken = tuple[_native.Structure, Sequence[Any]]

# Above this, a molecule's adjacency matrix costs more than a Python object for each bond.
_MAX_MATRIX_ATOMS = 200


class Library(NamedTuple):
    """How to read one library's graphs. An attribute that an item lacks is None."""

    take: Callable[[Any], Taken]
    vertex_attribute: Callable[[Any, str], Iterable[tuple[Any, Any]]]
    edge_attribute: Callable[[Any, str], Iterable[tuple[Any, Any]]]


def _noted(taken: Taken, is_directed: bool, edges: int | None) -> Taken:
    """Tells of what a graph loses by becoming undirected and simple."""
    if is_directed:
        warn("the graph is directed, and the directions are dropped")
    elif edges is not None and edges > taken[0].edge_count() + len(taken[0].loops()):
        warn("the graph has parallel edges, which count as one")
    return taken


def _field(data: Any, name: str) -> Any:
    return data.get(name) if isinstance(data, Mapping) else getattr(data, name, None)


def _networkx(graph: Any) -> Taken:
    is_directed = graph.is_directed()
    taken = _native.from_adjacency(graph, graph.adjacency(), not is_directed)
    return _noted(taken, is_directed, graph.size() if graph.is_multigraph() else None)


def _igraph_nodes(graph: Any) -> Sequence[Any]:
    """Its names if each vertex has one of its own, and otherwise its numbers."""
    names = graph.vs["name"] if "name" in graph.vs.attributes() else ()
    return tuple(names) if len(set(names) - {None}) == graph.vcount() else range(graph.vcount())


def _igraph(graph: Any) -> Taken:
    structure, _ = _native.from_edges(range(graph.vcount()), graph.get_edgelist())
    return _noted((structure, _igraph_nodes(graph)), graph.is_directed(), graph.ecount())


def _igraph_column(items: Any, keys: Iterable[Any], name: str) -> Iterable[tuple[Any, Any]]:
    return zip(keys, items[name], strict=True) if name in items.attributes() else ()


def _igraph_edges(graph: Any, name: str) -> Iterable[tuple[Any, Any]]:
    nodes = _igraph_nodes(graph)
    return _igraph_column(graph.es, ((nodes[u], nodes[v]) for u, v in graph.get_edgelist()), name)


def _rustworkx(graph: Any) -> Taken:
    taken = _native.from_edges(graph.node_indices(), graph.edge_list())
    return _noted(taken, hasattr(graph, "in_degree"), graph.num_edges())


def _sage(graph: Any) -> Taken:
    taken = _native.from_edges(graph.vertex_iterator(), graph.edge_iterator(labels=False))
    return _noted(taken, graph.is_directed(), graph.size())


def _sage_edges(graph: Any, name: str) -> Iterable[tuple[Any, Any]]:
    edges = graph.edge_iterator()
    return (((u, v), it if name == "label" else _field(it, name)) for u, v, it in edges)


def _ends(bond: Any) -> tuple[int, int]:
    return bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()


def _rdkit(molecule: Any) -> Taken:
    atoms = molecule.GetNumAtoms()
    # RDKit makes its matrices with numpy, and this module is loaded once there is a molecule.
    operations = sys.modules.get("rdkit.Chem.rdmolops")
    if operations and 0 < atoms <= _MAX_MATRIX_ATOMS:
        # Without `force`, a matrix from before the molecule was edited would come back.
        matrix = operations.GetAdjacencyMatrix(molecule, False, 0, True, "_vsets")
        return _native.from_dense(atoms, matrix.astype(bool).tobytes())[0], range(atoms)
    bonds = (_ends(bond) for atom in molecule.GetAtoms() for bond in atom.GetBonds())
    return _native.from_edges(range(atoms), bonds)


def _rdkit_property(item: Any, name: str) -> Any:
    return item.GetPropsAsDict(True, True).get(name)


_LIBRARIES = {
    ("networkx", "Graph"): Library(
        _networkx,
        lambda graph, name: graph.nodes(data=name),
        lambda graph, name: (((u, v), it) for u, v, it in graph.edges(data=name)),
    ),
    ("igraph", "Graph"): Library(
        _igraph,
        lambda graph, name: _igraph_column(graph.vs, _igraph_nodes(graph), name),
        _igraph_edges,
    ),
    **dict.fromkeys(
        [("rustworkx", "PyGraph"), ("rustworkx", "PyDiGraph")],
        Library(
            _rustworkx,
            lambda graph, name: ((v, _field(graph[v], name)) for v in graph.node_indices()),
            lambda graph, name: (
                ((u, v), _field(it, name)) for u, v, it in graph.weighted_edge_list()
            ),
        ),
    ),
    ("sage", "GenericGraph"): Library(
        _sage,
        lambda graph, name: ((v, _field(it, name)) for v, it in graph.get_vertices().items()),
        _sage_edges,
    ),
    ("rdkit", "Mol"): Library(
        _rdkit,
        lambda mol, name: ((it.GetIdx(), _rdkit_property(it, name)) for it in mol.GetAtoms()),
        lambda mol, name: ((_ends(it), _rdkit_property(it, name)) for it in mol.GetBonds()),
    ),
}


def library_of(graph: object) -> Library | None:
    """The library that has this class of graph, or a base of it."""
    kind: Any = type(graph)
    return _library_of_class(kind)


@functools.lru_cache
def _library_of_class(kind: Any) -> Library | None:
    names = ((base.__module__.partition(".")[0], base.__name__) for base in kind.__mro__)
    return next((_LIBRARIES[name] for name in names if name in _LIBRARIES), None)
