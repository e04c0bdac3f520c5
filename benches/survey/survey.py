"""Saves one graph with every writer of six programs, and checks that vsets never misreads it.

Usage: survey.py VSETS FOLDER

Each file is read under its own name, and from standard input. If a refusal suggests flags, one
of them must give the right graph. FOLDER keeps the files for the next run, and `results.tsv`.
It needs the packages in requirements.txt, and nauty on the PATH.
"""

import re
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from writers import PROGRAMS, nx

EDGES = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (1, 5), (4, 5), (2, 5)]
# The last vertex is isolated.
NAMES: dict[str, list[object]] = {
    "from0": list(range(7)),
    "from1": list(range(1, 8)),
    "words": ["ant", "bee", "cat", "dog", "élan", "fox", "gnu"],
    "spaced": ["Ann Lee", "Bo Ray", "Cy", "Di Fox", "Ed Orr", "Flo", "Gus Poe"],
    "tuples": [(v // 3, v % 3) for v in range(7)],
}
WEIGHTS: dict[str, list[float]] = {
    "plain": [],
    "whole": [3, 1, 4, 1, 5, 2, 6, 2],
    "real": [0.5, 1.25, 2.0, 0.1] * 2,
}
FLAG = re.compile(r"--(?:format|header|columns) [\w,-]*\w|--exact-names")


def graphs(program: str) -> Iterator[tuple[str, Any]]:
    """The graph with each kind of name and weight that `program` can tell apart."""
    for naming, names in NAMES.items():
        for weighing, weights in WEIGHTS.items():
            if naming != "from0" and program in ["numpy", "scipy", "nauty"]:
                continue
            if weights and program == "nauty":
                continue
            graph = nx.Graph()
            graph.add_nodes_from(names)
            for at, (u, v) in enumerate(EDGES):
                graph.add_edge(names[u], names[v], **({"weight": weights[at]} if weights else {}))
            yield f"{naming}-{weighing}", graph


def is_edge_list_of_another_graph(path: Path) -> bool:
    """Between spaces or tabs, pandas's header `0 1` above numbers is also a well-formed edge."""
    is_unnamed = re.search(r"from1-\w+-unnamed-index-False-header-True", path.name)
    return bool(is_unnamed) and path.read_bytes().split()[:2] == [b"0", b"1"]


def judge(vsets: str, path: Path, piped: bool, truth: Any) -> tuple[str, str]:
    """The verdict on one file, and the message."""

    def run(flags: str) -> tuple[int, bool, str]:
        command = [vsets, "convert", "-" if piped else str(path), "-", "--to", "sparse6"]
        with path.open("rb") as file:
            done = subprocess.run(
                command + flags.split(), stdin=file, capture_output=True, check=False
            )
        lines = done.stdout.split()
        right = len(lines) == 1 and nx.is_isomorphic(nx.from_sparse6_bytes(lines[0]), truth)
        return done.returncode, right, " ".join(done.stderr.decode().split())

    code, right, message = run("")
    if code != 2:
        if code == 0 and not right and is_edge_list_of_another_graph(path):
            return "undecidable", message
        return ("right" if code == 0 and right else "MISREAD"), message
    followed = [run(flags) for flags in FLAG.findall(message)]
    misleads = any(code == 0 for code, _, _ in followed) and not any(ok for _, ok, _ in followed)
    return ("MISLEADING" if misleads else "refused"), message


def survey(vsets: str, folder: Path) -> Iterator[tuple[str, str, str, str]]:
    for program, writers in PROGRAMS.items():
        for variant, graph in graphs(program):
            for writer in writers(graph):
                path = folder / f"{program}-{variant}-{writer.name}"
                try:
                    if not path.exists():
                        writer.write(str(path))
                except Exception as error:  # noqa: BLE001 (some writers cannot hold some names)
                    path.unlink(missing_ok=True)
                    yield program, path.name, "not written", " ".join(str(error).split())
                    continue
                truth = graph if writer.keeps_isolated else graph.edge_subgraph(graph.edges)
                yield program, path.name, *judge(vsets, path, False, truth)
                yield program, f"< {path.name}", *judge(vsets, path, True, truth)


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    results = list(survey(sys.argv[1], folder))
    (folder / "results.tsv").write_text("".join("\t".join(row) + "\n" for row in results))
    faults = [row for row in results if row[2].isupper()]
    for _, name, verdict, message in faults:
        print(verdict, name, message)
    for program in PROGRAMS:
        print(program, dict(Counter(row[2] for row in results if row[0] == program)))
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
