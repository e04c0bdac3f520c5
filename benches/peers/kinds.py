"""Counts another kind of set of a PACE graph with another program, on one thread.

kinds.py --list              names the programs that are installed
kinds.py NAME KIND GRAPH.gr  prints JSON with count, and the seconds of the count alone
"""

import importlib
import importlib.util
import itertools
import json
import os
import sys
import time
from pathlib import Path

from count import PEERS, Formula

Edges = list[tuple[int, int]]
MODULES = {name: PEERS[name][0] for name in ("tididi", "ganak", "d4")} | {"igraph": "igraph"}


def formula_of(kind: str, n: int, edges: Edges) -> Formula:
    """It has a variable for each vertex or, for matchings, for each edge."""
    vertices = range(1, n + 1)
    if kind.endswith("matchings"):
        star = {v: [i for i, edge in enumerate(edges, 1) if v in edge] for v in vertices}
        clauses = [[-a, -b] for v in vertices for a, b in itertools.combinations(star[v], 2)]
        if kind == "maximal-matchings":
            clauses += [list(set(star[u] + star[v])) for u, v in edges]
        return Formula(len(edges), clauses + list(star.values()) * (kind == "perfect-matchings"))
    if kind == "maximal-cliques":
        edges = sorted(set(itertools.combinations(vertices, 2)) - set(edges))
    around = {v: [] if kind == "total-dominating-sets" else [v] for v in vertices}
    for u, v in edges:
        around[u].append(v)
        around[v].append(u)
    conflicts = [[-u, -v] for u, v in edges if kind.startswith("maximal")]
    return Formula(n, list(around.values()) + conflicts)


def main() -> None:
    if sys.argv[1:] == ["--list"]:
        print(*(name for name, module in MODULES.items() if importlib.util.find_spec(module)))
        return
    name, kind, path = sys.argv[1:]
    os.environ["OMP_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"
    library = importlib.import_module(MODULES[name])
    header, *rows = map(str.split, Path(path).read_text().splitlines())
    n, edges = int(header[2]), [(min(int(u), int(v)), max(int(u), int(v))) for u, v in rows]
    if name == "igraph":
        graph = library.Graph(n, [(u - 1, v - 1) for u, v in edges])
        graphs = {"maximal-cliques": graph, "maximal-independent-sets": graph.complementer(False)}
        graph, start = graphs[kind], time.perf_counter()
        count = len(graph.maximal_cliques())
    else:
        formula, start = formula_of(kind, n, edges), time.perf_counter()
        count = int(PEERS[name][1](library, formula))
    print(json.dumps({"count": str(count), "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
