"""Times the Python package. Install an optimised wheel, networkx, RDKit and scipy first."""

import functools
import os
import random
import signal
import statistics
import threading
import time
from collections.abc import Callable
from typing import Any

import networkx as nx
from rdkit import Chem

import vsets

MOLECULES = 5000
EDGES = 1_000_000
# Pieces of drug-like molecules, each with a free bond at either end.
PIECES = (
    *("c1ccc(cc1)", "c1ccc(nc1)", "c1ccc2cc(ccc2c1)", "C1CCN(CC1)", "c1cc(sc1)", "C1CC(C1)"),
    *("C(=O)N", "C(C)(C)", "S(=O)(=O)", "C(F)(F)", "C(O)", "CC", "CO", "CN(C)", "C=C"),
)


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """The median time of a call, after one that warms it up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def row(task: str, seconds: float, target: float) -> None:
    """Prints a row of the table."""
    print(f"| {task} | {seconds * 1e3:.3g} ms | {target * 1e3:g} ms |", flush=True)


def small_graphs() -> None:
    """One call on each of several graphs of 20 vertices."""
    graphs = {
        "dodecahedron": nx.dodecahedral_graph(),
        "4 x 5 grid": nx.grid_2d_graph(4, 5),
        "G(20, 0.5)": nx.gnp_random_graph(20, 0.5, seed=1),
    }
    for name, graph in graphs.items():
        seconds = median_seconds(functools.partial(vsets.count, graph), 5000)
        row(f"`count` of networkx's {name}", seconds, 100e-6)


def molecule(rng: random.Random) -> Any:
    """A chain of pieces with at least 22 atoms."""
    smiles = "C"
    while (made := Chem.MolFromSmiles(smiles)).GetNumAtoms() < 22:
        smiles += rng.choice(PIECES)
    return made


def molecules() -> None:
    """The Hosoya and Merrifield-Simmons indices, from RDKit's molecules to ints."""
    rng = random.Random(1)
    library = [molecule(rng) for _ in range(MOLECULES)]
    atoms = statistics.mean(it.GetNumAtoms() for it in library)
    kinds = ("matchings", "independent-sets")
    task = f"Both indices of {MOLECULES:,} molecules of {atoms:.0f} atoms"

    def together() -> object:
        return [[it.count for it in vsets.count_many(library, kind)] for kind in kinds]

    def singly() -> object:
        return [[vsets.count(it, kind).count for it in library] for kind in kinds]

    row(f"{task}, by `count_many`", median_seconds(together, 3), 1)
    row("The same by a loop over `count`", median_seconds(singly, 3), 1)


def intake() -> None:
    """Taking in a million random edges."""
    graph = nx.gnm_random_graph(EDGES // 5, EDGES, seed=1)
    row("`Graph` of networkx, numbered", median_seconds(lambda: vsets.Graph(graph), 3), 1.5)
    matrix = nx.to_scipy_sparse_array(graph)
    row("`Graph` of scipy's CSR", median_seconds(lambda: vsets.Graph(matrix), 5), 0.1)
    named = nx.relabel_nodes(graph, str)
    row("`Graph` of networkx, named", median_seconds(lambda: vsets.Graph(named), 3), 1.5)


def interruption() -> None:
    """The time from Ctrl-C to the KeyboardInterrupt."""
    hard, delay = nx.random_regular_graph(5, 400, seed=1), 1.05
    threading.Timer(delay, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.perf_counter()
    try:
        vsets.count(hard, method="exact")
    except KeyboardInterrupt:
        row("Ctrl-C during an exact count", time.perf_counter() - started - delay, 1)


if __name__ == "__main__":
    print("| Task | Time | Target |\n| --- | --- | --- |")
    for benchmark in (small_graphs, molecules, intake, interruption):
        benchmark()
