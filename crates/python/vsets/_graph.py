"""A graph with the caller's own vertices."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _arrays, _native
from ._errors import InputError, warn
from ._libraries import Taken, library_of
from ._options import Reading, refuse_unknown

if TYPE_CHECKING:
    from typing_extensions import Unpack

GraphLike: TypeAlias = Any
"""Whatever `Graph` takes."""

_FILE_DEFAULTS = {
    "format": None,
    "header": None,
    "columns": None,
    "exact_names": False,
    "sheet": None,
}


class Graph:
    """An undirected graph, taken in once for any number of calls.

    Every function takes what this does, so it is needed only to save time, or to say what an array
    is. `source` and the vertices that come back are:

    - a graph of networkx or Sage: its own vertices;
    - one of igraph: the names if each vertex has its own, and otherwise the numbers;
    - one of rustworkx, or an RDKit molecule: the indices of its nodes or atoms;
    - a symmetric matrix of scipy or numpy: the numbers of its rows;
    - an iterable of pairs, or a dict from each vertex to its neighbours: those objects;
    - the path of a file in any format that the command reads: its labels, as strings.

    Directions and parallel edges are dropped with a `Note`. Loops are kept with one, unless `loops`
    is "keep" or "ignore". `format`, `header`, `columns`, `exact_names` and `sheet` say how to read
    a file that does not tell.
    """

    __slots__ = ("_file", "_source", "_structure", "nodes")
    nodes: Sequence[Any]
    """The vertices, in order."""
    _structure: _native.Structure
    _source: Any
    _file: tuple[str, Mapping[str, Any]] | None

    def __init__(self, source: GraphLike, **reading: Unpack[Reading]) -> None:
        self._source = self._file = None
        loops = reading.pop("loops", None)
        if is_path(source):
            ((self._structure, self.nodes),) = read(source, reading, many=False)
            self._file = os.path.abspath(source), {**reading, "loops": loops or "keep"}
        elif reading and any(it is not None for it in reading.values()):
            refuse_unknown(reading, *_FILE_DEFAULTS)
            raise InputError(f"{', '.join(reading)}: only for a graph that is read from a file")
        elif library := library_of(source):
            self._structure, self.nodes = library.take(source)
            self._source = source
        elif isinstance(source, Graph):
            self._structure, self.nodes = source._structure, source.nodes
            self._source, self._file = source._source, source._file
            loops = loops or "keep"
        else:
            self._structure, self.nodes = _plain(source)
        self._settle_loops(loops)

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Any],
        nodes: Iterable[Hashable] = (),
        *,
        loops: str | None = None,
    ) -> Graph:
        """The graph of these pairs. `nodes` come first, and may be isolated."""
        return assemble(_native.from_edges(_arrays.edges(nodes), _arrays.edges(edges)), loops)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        nodes: Iterable[Hashable] | None = None,
        *,
        loops: str | None = None,
    ) -> Graph:
        """The graph with an edge wherever either triangle is not zero. `nodes` name the rows."""
        structure, _ = _arrays.matrix(matrix)
        rows = matrix.shape[0] if hasattr(matrix, "shape") else len(matrix)
        names = range(rows) if nodes is None else tuple(_arrays.edges(nodes))
        if nodes is not None and not len(names) == len(set(names)) == rows:
            raise InputError(f"the matrix has {rows} rows, and needs as many distinct nodes")
        return assemble((structure, names), loops)

    @property
    def edges(self) -> list[tuple[Any, Any]]:
        """Each edge once, without loops, and with its ends in the order of `nodes`."""
        nodes = self.nodes
        return [(nodes[u], nodes[v]) for u, v in self._structure.edges()]

    @property
    def loops(self) -> list[Any]:
        """The vertices that have a loop."""
        return [self.nodes[v] for v in self._structure.loops()]

    def _settle_loops(self, loops: str | None) -> None:
        if loops not in (None, "keep", "ignore"):
            raise InputError(f"loops cannot be {loops!r}; it is one of: keep, ignore")
        if loops != "keep" and (looped := self._structure.loops()):
            if loops == "ignore":
                self._structure = self._structure.without_loops()
                self._file = self._file and (self._file[0], {**self._file[1], "loops": loops})
            else:
                warn(
                    f"{len(looped)} of the vertices have a loop, and such a vertex is in every "
                    "cover (loops='ignore' drops the loops)"
                )

    def __repr__(self) -> str:
        return f"<Graph: {len(self.nodes)} vertices, {self._structure.edge_count()} edges>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A file is read again, since its weights belong to the question.
        if self._file:
            return _reread, self._file
        return assemble, ((self._structure, self.nodes), "keep", self._source)


def assemble(taken: Taken, loops: str | None = "keep", source: Any = None) -> Graph:
    """The graph of a structure and its nodes."""
    graph = object.__new__(Graph)
    graph._structure, graph.nodes = taken
    graph._source, graph._file = source, None
    graph._settle_loops(loops)
    return graph


def _reread(path: str, reading: Mapping[str, Any]) -> Graph:
    return Graph(path, **reading)


def is_path(source: object) -> bool:
    """Whether `source` names a file."""
    return isinstance(source, str) or hasattr(source, "__fspath__")


def read(path: Any, reading: Mapping[str, Any], many: bool) -> Sequence[Taken]:
    """The graph of a file, or all its graphs."""
    refuse_unknown(reading, *_FILE_DEFAULTS)
    given = {key: value for key, value in reading.items() if value is not None}
    if "columns" in given:
        if isinstance(given["columns"], str) or len(given["columns"]) != 2:
            raise InputError("give two columns, as in (1, 2) or ('from', 'to')")
        given["columns"] = [str(column) for column in given["columns"]]
    return _native.read(os.fspath(path), {**_FILE_DEFAULTS, **given}, many)


def _plain(source: Any) -> Taken:
    if _arrays.is_array(source):
        return _arrays.take(source)
    if isinstance(source, dict):
        for node, neighbors in source.items():
            if isinstance(neighbors, str | bytes) or not isinstance(neighbors, Iterable):
                raise InputError(f"the neighbours of {node!r} are no collection: {neighbors!r}")
        return _native.from_adjacency(source, source.items(), False)
    # A table or a matrix of some other library would iterate as if it were edges.
    if hasattr(source, "columns") or not isinstance(source, Iterable):
        raise InputError(
            f"{type(source).__name__} is no graph; give one of networkx, igraph, rustworkx or "
            "Sage, a molecule, a matrix, an iterable of edges or a path"
        )
    return _native.from_edges((), source)


def simple(source: GraphLike, reading: Mapping[str, Any]) -> Graph:
    """A graph for learning and teaching, which refuse loops that are not to be ignored."""
    graph = Graph(source, **{**reading, "loops": reading.get("loops") or "keep"})
    for node in graph.loops:
        raise InputError(
            f"vertex {node!r} has a loop, and this needs a simple graph; "
            "loops='ignore' drops the loops"
        )
    return graph


class Numbering:
    """The way from distinct objects of the caller's to their places, and back."""

    def __init__(self, nodes: Iterable[Hashable], noun: str = "vertex") -> None:
        if isinstance(nodes, str | bytes):
            raise InputError(f"give a collection, and not the text {nodes!r}")
        self.nodes: tuple[Any, ...] = tuple(nodes)
        self._noun = noun
        self._index = {node: at for at, node in enumerate(self.nodes)}
        if len(self._index) < len(self.nodes):
            twice = next(it for at, it in enumerate(self.nodes) if self._index[it] != at)
            raise InputError(f"the {noun} {twice!r} is given twice")

    def places(self, members: Iterable[Hashable]) -> list[int]:
        """The place of each member."""
        if isinstance(members, str | bytes) or not isinstance(members, Iterable):
            raise InputError(f"give a collection, and not {members!r}")
        members = list(members)
        try:
            return [self._index[member] for member in members]
        except KeyError as unknown:
            raise InputError(f"there is no {self._noun} {unknown.args[0]!r}") from None

    def set_of(self, places: Iterable[int]) -> frozenset[Any]:
        """The members at these places."""
        return frozenset(self.nodes[at] for at in places)

    def list_of(self, places: Iterable[int]) -> list[Any]:
        """The same, in order."""
        return [self.nodes[at] for at in places]
