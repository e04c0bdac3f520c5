"""Taking in the graphs of other libraries."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pytest
import rustworkx
from rdkit import Chem
from scipy import sparse

import vsets

# A path of three, and an isolated vertex.
MATRIX = [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
EDGES = [(0, 1), (1, 2)]


def with_hole() -> Any:
    graph: Any = rustworkx.PyGraph()
    graph.add_nodes_from([{"w": 2}] * 5)
    graph.add_edges_from([(1, 2, {"w": 5}), (2, 3, {})])
    graph.remove_node(0)
    return graph


@pytest.mark.parametrize(
    ("graph", "nodes"),
    [
        (nx.from_numpy_array(np.array(MATRIX)), range(4)),
        (nx.Graph({1: [0], 0: ["c"], "c": [], (): []}), [1, 0, "c", ()]),
        (nx.path_graph(9).subgraph([2, 3, 4, 7]), [2, 3, 4, 7]),
        (igraph.Graph(4, EDGES), range(4)),
        (igraph.Graph(4, EDGES, vertex_attrs={"name": list("abcd")}), "abcd"),
        (igraph.Graph(4, EDGES, vertex_attrs={"name": list("abca")}), range(4)),
        (with_hole(), range(1, 5)),
        (Chem.MolFromSmiles("CCO.O"), range(4)),
        (MATRIX, range(4)),
        (np.array(MATRIX), range(4)),
        (np.asfortranarray(MATRIX) * -0.5, range(4)),
        (sparse.csr_array(MATRIX), range(4)),
        (sparse.coo_matrix(MATRIX), range(4)),
        (sparse.dok_array(np.array(MATRIX)), range(4)),
        ({"a": ["b"], "b": {"c"}, "c": (), "d": []}, "abcd"),
        (vsets.Graph.from_edges(np.array(EDGES), range(4)), range(4)),
        (vsets.Graph.from_matrix(sparse.tril(np.array(MATRIX)), "abcd"), "abcd"),
    ],
)
def test_vertices_are_kept_and_come_back_as_given(graph: Any, nodes: Any) -> None:
    assert vsets.count(graph).count == 10
    found = vsets.marginals(graph, "independent-sets").marginals
    assert found == pytest.approx(dict(zip(nodes, [0.4, 0.2, 0.4, 0.5], strict=True)))


def test_vertices_are_the_same_objects() -> None:
    a, b = object(), object()
    for edges in ([(a, b)], iter([[a, b]]), {frozenset((a, b))}, nx.Graph([(a, b)]).edges):
        assert set(vsets.iter_sets(edges, "minimal-covers")) == {frozenset([a]), frozenset([b])}


def test_weights_come_from_attributes() -> None:
    network = nx.from_numpy_array(np.array(MATRIX))
    nx.set_node_attributes(network, 2, "w")
    network.edges[1, 0]["w"] = 5
    molecule = Chem.MolFromSmiles("CCO.O")
    for atom in molecule.GetAtoms():
        atom.SetIntProp("w", 2)
    molecule.GetBondWithIdx(0).SetDoubleProp("w", 5.0)
    other = igraph.Graph(4, EDGES, vertex_attrs={"w": [2] * 4}, edge_attrs={"w": [5, None]})
    for graph in (network, molecule, other, with_hole(), vsets.Graph(network)):
        assert vsets.count(graph, "independent-sets", weights="w").count == 33
        assert vsets.count(graph, "matchings", weights="w").count == 7
        with pytest.raises(vsets.InputError, match="no vertex has the attribute 'x'"):
            vsets.count(graph, "covers", weights="x")


def test_molecules_that_are_large_edited_or_empty() -> None:
    assert vsets.Graph(Chem.MolFromSmiles("C" * 300 + ".O")).edges == list(nx.path_graph(300).edges)
    molecule = Chem.RWMol(Chem.MolFromSmiles("CCC"))
    assert vsets.count(molecule).count == 5
    molecule.AddBond(0, 2)
    assert vsets.count(molecule).count == 4
    assert vsets.count(Chem.MolFromSmiles("")).count == 1


def test_stored_zeros_are_no_edges_and_the_matrix_is_left_alone() -> None:
    matrix = sparse.csr_array(([0, 1, -1, 1, 1], [1, 2, 2, 2, 1], [0, 3, 4, 5]), shape=(3, 3))
    assert vsets.Graph(matrix).edges == [(1, 2)]
    assert matrix.nnz == 5


@pytest.mark.parametrize(
    "array",
    [np.array([[0, 1], [1, 0]]), [[0, 1], [1, 0]], np.triu(MATRIX), np.arange(9).reshape(3, 3)],
)
def test_an_ambiguous_array_says_how_to_choose(array: Any) -> None:
    with pytest.raises(vsets.InputError, match="from_matrix.*from_edges"):
        vsets.count(array)


def test_arrays_that_can_only_be_edges() -> None:
    assert vsets.Graph([[0, 1], [1, 2]]).edges == EDGES
    assert vsets.Graph(np.array([[5, 6], [6, 7], [7, 5]])).nodes == (5, 6, 7)
    assert vsets.count([]).count == 1


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (["ab", "bc"], "edge 0 is no pair"),
        ([(1, 2), (1, 2, 3)], "edge 1 is no pair"),
        ([(1, None)], "missing value"),
        (np.array([[1, 2], [2, np.nan], [3, 4]]), "missing value"),
        (np.full((3, 3), np.nan), "NaN"),
        (np.zeros((2, 5)), "two columns"),
        (sparse.csr_array((3, 2)), "square"),
        ({(1, 2): 3}, "no collection"),
        (7, "int is no graph"),
        ("no-such-file.gr", "no-such-file.gr: "),
    ],
)
def test_what_is_no_graph_is_refused(graph: Any, message: str) -> None:
    with pytest.raises(vsets.InputError, match=message):
        vsets.count(graph)


def test_what_a_graph_loses_is_noted() -> None:
    for graph, note, total in [
        (nx.DiGraph([(1, 0), (2, 1)]), "directed", 5),
        (nx.MultiGraph(EDGES * 2), "parallel", 5),
        (igraph.Graph(EDGES * 2), "parallel", 5),
        ([*EDGES, (1, 1)], "loop", 4),
    ]:
        with pytest.warns(vsets.Note, match=note) as notes:
            assert vsets.count(graph).count == total
        assert notes[0].filename == __file__
    assert vsets.count([*EDGES, (1, 1)], loops="keep").count == 4
    assert vsets.count([*EDGES, (1, 1)], loops="ignore").count == 5


def test_files_are_read_as_the_command_reads_them(tmp_path: Path) -> None:
    file = tmp_path / "ties.csv"
    file.write_text("year,from,to\n2001,Ann,Bo\n2002,Bo,Cy\n")
    graph = vsets.Graph(file, columns=("from", "to"))
    assert graph.edges == [("Ann", "Bo"), ("Bo", "Cy")]
    file = tmp_path / "road.col"
    file.write_text("p edge 2 1\ne 1 3\n")
    with pytest.raises(vsets.InputError, match="road.col:2: "):
        vsets.count(str(file))


def test_no_library_is_imported() -> None:
    libraries = (
        "{'numpy', 'scipy', 'networkx', 'igraph', 'rustworkx', 'rdkit', 'typing_extensions'}"
    )
    script = f"import sys, vsets; vsets.count([(1, 2)]); print({libraries} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
