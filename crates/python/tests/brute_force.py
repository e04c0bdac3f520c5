"""The sets of each kind, from their definitions and networkx alone."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import networkx as nx

Set = frozenset[Any]


def subsets(items: Iterable[Any]) -> list[Set]:
    pool = list(items)
    sizes = range(len(pool) + 1)
    return [frozenset(it) for size in sizes for it in itertools.combinations(pool, size)]


def is_cover(graph: Any, members: Set) -> bool:
    return all(u in members or v in members for u, v in graph.edges)


def is_independent(graph: Any, members: Set) -> bool:
    return not any(u in members and v in members for u, v in graph.edges)


def is_clique(graph: Any, members: Set) -> bool:
    return all(graph.has_edge(u, v) for u, v in itertools.combinations(members, 2))


TESTS: dict[str, Callable[[Any, Set], bool]] = {
    "covers": is_cover,
    "independent-sets": is_independent,
    "cliques": is_clique,
    "dominating-sets": nx.is_dominating_set,
    "total-dominating-sets": lambda graph, it: all(it & set(graph[v]) for v in graph),
    "matchings": nx.is_matching,
    "perfect-matchings": nx.is_perfect_matching,
}
EXTREMES = ["minimal-covers", "maximal-independent-sets", "maximal-cliques", "maximal-matchings"]
KINDS = [*TESTS, *EXTREMES]


def members_of(graph: Any, kind: str) -> list[Any]:
    return list(graph.edges if kind.endswith("matchings") else graph)


def sets_of(graph: Any, kind: str) -> list[Set]:
    if kind in TESTS:
        return [it for it in subsets(members_of(graph, kind)) if TESTS[kind](graph, it)]
    extreme, _, base = kind.partition("-")
    sets = sets_of(graph, base)
    if extreme == "minimal":
        return [it for it in sets if not any(other < it for other in sets)]
    return [it for it in sets if not any(other > it for other in sets)]
