"""Counts the vertex covers of a PACE graph with another program, on one thread.

    count.py --list         names the programs that are installed
    count.py NAME GRAPH.gr  prints JSON with log10 and, if it is exact, count

A cover is a model of the formula that has a clause (u or v) for each edge.
"""

import importlib
import importlib.util
import itertools
import json
import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Formula:
    """Variables count from 1, and each is in some clause."""

    variables: int
    clauses: list[list[int]]


def with_ganak(library: Any, formula: Formula) -> int:
    counter = library.Counter()
    counter.add_clauses(formula.clauses)
    return int(counter.count())


def with_d4(library: Any, formula: Formula) -> int:
    return int(library.Solver(formula.clauses, formula.variables).count().getResult())


def with_tididi(library: Any, formula: Formula) -> int:
    return int(library.count(formula.clauses, num_vars=formula.variables, mode="mc").count)


def with_pivoter(library: Any, formula: Formula) -> int:
    """It counts cliques by size, so it gets the complement."""
    pairs = set(itertools.combinations(range(formula.variables), 2))
    pairs -= {(u - 1, v - 1) for u, v in formula.clauses}
    larger = 0
    if pairs:
        cliques = library.pivoter(library.Graph(sorted(pairs), formula.variables))
        larger = sum(cliques.global_counts[2:])
    return 1 + formula.variables + larger


def with_cotengra(library: Any, formula: Formula) -> float:
    """It contracts a tensor network in floats, so this gives a log10."""
    indices = [[library.get_symbol(v) for v in clause] for clause in formula.clauses]
    search = library.HyperOptimizer(
        methods=["greedy", "kahypar"],
        minimize="combo",
        max_repeats=64,
        max_time="rate:1e8",
        parallel=False,
        reconf_opts={},
    )
    tree = search.search(indices, (), dict.fromkeys(itertools.chain(*indices), 2))
    largest_tensor = 2**27
    if tree.max_size() > largest_tensor:
        tree = tree.slice_and_reconfigure(largest_tensor)
    clause = importlib.import_module("numpy").array([[0.0, 1.0], [1.0, 1.0]])
    mantissa, exponent = tree.contract([clause] * len(indices), strip_exponent=True)
    return math.log10(mantissa) + float(exponent)


# Each program's Python module, and how to call it.
PEERS: dict[str, tuple[str, Callable[[Any, Formula], int | float]]] = {
    "ganak": ("pyganak", with_ganak),
    "d4": ("py_d4", with_d4),
    "tididi": ("tididi_cnf", with_tididi),
    "pivoterpy": ("pivoterpy", with_pivoter),
    "cotengra": ("cotengra", with_cotengra),
}


def read(path: Path) -> tuple[Formula, int]:
    """The formula of a graph, and the number of isolated vertices that it leaves out."""
    rows = [row for row in map(str.split, path.read_text().splitlines()) if row and row[0] != "c"]
    edges = [sorted(map(int, row)) for row in rows[1:]]
    variable = {v: number for number, v in enumerate(sorted(set(itertools.chain(*edges))), 1)}
    formula = Formula(len(variable), [[variable[v] for v in edge] for edge in edges])
    return formula, int(rows[0][2]) - len(variable)


def main() -> None:
    if sys.argv[1:] == ["--list"]:
        print(*(name for name, (module, _) in PEERS.items() if importlib.util.find_spec(module)))
        return
    name, path = sys.argv[1:]
    for library in ("OMP", "OPENBLAS", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    module, count = PEERS[name]
    formula, isolated = read(Path(path))
    result = count(importlib.import_module(module), formula)
    sys.set_int_max_str_digits(0)
    if isinstance(result, int):
        covers = result << isolated
        print(json.dumps({"count": str(covers), "log10": math.log10(covers)}))
    else:
        print(json.dumps({"log10": result + isolated * math.log10(2)}))


if __name__ == "__main__":
    main()
