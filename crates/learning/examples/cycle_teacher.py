#!/usr/bin/env python3
"""An outside teacher for `vsets learn`, whose hidden graph is the cycle 1, 2, ..., n.

    vsets learn --vertices 6 --of dominating-sets -- python3 cycle_teacher.py

It tries every subset, which keeps it short and limits it to about 20 vertices.
"""

import sys
from collections.abc import Callable
from itertools import combinations

Edges = list[tuple[int, int]]
Test = Callable[[set[int]], bool]


def solutions_of(edges: Edges, concept: str, n: int) -> Test:
    def dominates(s: set[int]) -> bool:
        return len(s.union(*(edge for edge in edges if s.intersection(edge)))) == n

    tests: dict[str, Test] = {
        "covers": lambda s: all(u in s or v in s for u, v in edges),
        "independent-sets": lambda s: not any(u in s and v in s for u, v in edges),
        "dominating-sets": dominates,
    }
    if concept not in tests:
        print(f"error I cannot teach {concept}", flush=True)
        sys.exit(1)
    return tests[concept]


def models_of(words: list[str]) -> Test:
    clauses: list[set[int]] = [set()]
    for word in words:
        if word == "0":
            clauses.append(set())
        else:
            clauses[-1].add(int(word))
    return lambda s: all(s & clause for clause in clauses[:-1])


def main() -> None:
    _, _, concept, vertices, size = input().split()
    n = int(vertices)
    sizes = range(n + 1) if size == "any" else [int(size)]
    cycle = [(v, v % n + 1) for v in range(1, n + 1) if n > 1]
    truth = solutions_of(cycle, concept, n)

    def compare(claim: Test) -> str:
        for s in (set(c) for k in sizes for c in combinations(range(1, n + 1), k)):
            if truth(s) != claim(s):
                return " ".join(["positive" if truth(s) else "negative", *map(str, s)])
        return "finished"

    for line in sys.stdin:
        kind, *words = line.split()
        if kind == "member":
            answer = "yes" if truth(set(map(int, words))) else "no"
        elif kind == "graph":
            edges = [(int(u), int(v)) for u, v in (word.split("-") for word in words)]
            answer = compare(solutions_of(edges, concept, n))
        else:
            answer = compare(models_of(words))
        print(answer, flush=True)


if __name__ == "__main__":
    main()
