"""The writers of networkx, igraph, pandas, numpy, scipy and nauty, with their common options."""

import importlib
import itertools
import json
import pickle
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

# Loaded by name, so that type checks need none of them installed.
igraph, nx, np, pd, scipy_io, sparse = map(
    importlib.import_module, ["igraph", "networkx", "numpy", "pandas", "scipy.io", "scipy.sparse"]
)


@dataclass
class Writer:
    """One way to save a graph. `name` ends in the extension that people give such a file."""

    name: str
    write: Callable[[str], object]
    keeps_isolated: bool = True


def text(make: Callable[[], object]) -> Callable[[str], object]:
    return lambda path: Path(path).write_text(f"{make()}\n", encoding="utf-8")


def as_json(make: Callable[[], object], indent: int | None = None) -> Callable[[str], object]:
    return text(lambda: json.dumps(make(), indent=indent))


def of_networkx(graph: Any) -> Iterator[Writer]:
    for mark, delimiter in {"space": " ", "tab": "\t", "comma": ",", "semicolon": ";"}.items():
        for label, data in {"dict": True, "bare": False, "column": ["weight"]}.items():
            write = partial(nx.write_edgelist, graph, delimiter=delimiter, data=data)
            yield Writer(f"{mark}-{label}.edgelist", write, False)
        write = partial(nx.write_weighted_edgelist, graph, delimiter=delimiter)
        yield Writer(f"{mark}-weighted.edgelist", write, False)
        for kind in ["adjlist", "multiline_adjlist"]:
            write = partial(getattr(nx, f"write_{kind}"), graph, delimiter=delimiter)
            yield Writer(f"{mark}-{kind}.adjlist", write)
    for kind in ["adjlist", "multiline_adjlist"]:
        lines = partial(getattr(nx, f"generate_{kind}"), graph)
        yield Writer(f"generated-{kind}.adjlist", text(partial("\n".join, list(lines()))))
    yield Writer("packed.edgelist.gz", partial(nx.write_edgelist, graph), False)
    yield Writer("packed.adjlist.bz2", partial(nx.write_adjlist, graph))
    yield Writer("latin.adjlist", partial(nx.write_adjlist, graph, encoding="latin-1"))
    yield Writer("plain.gml", partial(nx.write_gml, graph))
    yield Writer("strings.gml", partial(nx.write_gml, graph, stringizer=str))
    for encoding in ["utf-8", "latin-1", "utf-16"]:
        for kind in ["graphml_xml", "graphml_lxml", "gexf"]:
            write = partial(getattr(nx, f"write_{kind}"), graph, encoding=encoding)
            yield Writer(f"{kind}-{encoding}.{kind.split('_')[0]}", write)
    yield Writer("named.graphml", partial(nx.write_graphml, graph, named_key_ids=True))
    yield Writer("old.gexf", partial(nx.write_gexf, graph, version="1.1draft", prettyprint=False))
    yield Writer("plain.net", partial(nx.write_pajek, graph))
    yield Writer("plain.dot", partial(nx.nx_pydot.write_dot, graph))
    for header in [True, False]:
        yield Writer(f"header-{header}.g6", partial(nx.write_graph6, graph, header=header))
        yield Writer(f"header-{header}.s6", partial(nx.write_sparse6, graph, header=header))
    yield Writer("drawn.txt", partial(nx.write_network_text, graph))
    yield Writer("drawn-ascii.txt", partial(nx.write_network_text, graph, ascii_only=True))
    yield Writer("drawn.tex", partial(nx.write_latex, graph))
    yield Writer("plain.pickle", lambda path: Path(path).write_bytes(pickle.dumps(graph)))
    yield Writer("node-link.json", as_json(lambda: nx.node_link_data(graph)))
    yield Writer("links.json", as_json(lambda: nx.node_link_data(graph, edges="links"), 2))
    yield Writer("named.json", as_json(lambda: nx.node_link_data(graph, name="name")))
    yield Writer("adjacency.json", as_json(lambda: nx.adjacency_data(graph)))
    yield Writer("plain.cyjs", as_json(lambda: nx.cytoscape_data(graph)))
    yield Writer("lists.json", as_json(lambda: nx.to_dict_of_lists(graph)))
    yield Writer("dicts.json", as_json(lambda: nx.to_dict_of_dicts(graph), 1))
    yield Writer("edges.json", as_json(lambda: list(graph.edges)), False)
    yield Writer("printed-edges.txt", text(lambda: graph.edges), False)
    yield Writer("printed-lists.txt", text(lambda: nx.to_dict_of_lists(graph)))
    for label, data in {"bare": False, "dict": True, "weight": "weight"}.items():
        tuples = "\n".join(map(str, graph.edges(data=data)))
        yield Writer(f"tuples-{label}.txt", text(partial(str, tuples)), False)
    sided = graph.edge_subgraph(graph.edges)
    yield Writer("directed.edgelist", partial(nx.write_edgelist, nx.DiGraph(sided)), False)
    yield Writer("directed.adjlist", partial(nx.write_adjlist, nx.DiGraph(graph)))
    yield Writer("multi.graphml", partial(nx.write_graphml, nx.MultiGraph(graph)))


def of_igraph(graph: Any) -> Iterator[Writer]:
    own = igraph.Graph.from_networkx(graph)
    own.vs["name"] = [str(name) for name in own.vs["_nx_name"]]
    del own.vs["_nx_name"]
    weights = "weight" if own.is_weighted() else None
    yield Writer("plain.edges", own.write_edgelist, False)
    for label, names in {"named": "name", "numbered": None}.items():
        yield Writer(f"{label}.ncol", partial(own.write_ncol, names=names, weights=weights), False)
        yield Writer(f"{label}.lgl", partial(own.write_lgl, names=names, weights=weights))
        yield Writer(f"{label}.gw", partial(own.write_leda, names=names, weights=weights))
    for mark, sep in {"space": " ", "comma": ","}.items():
        yield Writer(f"{mark}.adj", partial(own.write_adjacency, sep=sep, attribute=weights))
    for kind, extension in {"gml": "gml", "graphml": "graphml", "graphmlz": "graphmlz"}.items():
        yield Writer(f"plain.{extension}", getattr(own, f"write_{kind}"))
    yield Writer("plain.net", own.write_pajek)
    yield Writer("plain.dot", own.write_dot)
    yield Writer("flow.dimacs", partial(own.write_dimacs, source=0, target=1, capacity=weights))
    yield Writer("plain.pickle", own.write_pickle)
    yield Writer("drawn.svg", partial(own.write_svg, layout="circle"))
    yield Writer("printed.txt", text(lambda: own))
    yield Writer("printed-matrix.txt", text(own.get_adjacency))
    yield Writer("printed-lists.txt", text(own.get_adjlist))
    yield Writer("frame.csv", own.get_edge_dataframe().to_csv, False)


def of_frame(stem: str, frame: Any, keeps_isolated: bool) -> Iterator[Writer]:
    for index, header in itertools.product([True, False], repeat=2):
        ways: dict[str, Callable[..., object]] = {
            "comma.csv": frame.to_csv,
            "tab.tsv": partial(frame.to_csv, sep="\t"),
            "space.txt": partial(frame.to_csv, sep=" "),
            "german.csv": partial(frame.to_csv, sep=";", decimal=",", encoding="cp1252"),
            "quoted.csv": partial(frame.to_csv, quoting=1, encoding="utf-8-sig"),
            "aligned.txt": frame.to_string,
            "book.xlsx": frame.to_excel,
        }
        for way, write in ways.items():
            name = f"{stem}-index-{index}-header-{header}-{way}"
            yield Writer(name, partial(write, index=index, header=header), keeps_isolated)
    others: dict[str, Callable[[str], object]] = {
        "book.ods": frame.to_excel,
        "packed.csv.zip": frame.to_csv,
        "table.md": frame.to_markdown,
        "bare.md": partial(frame.to_markdown, index=False),
        "table.html": frame.to_html,
        "table.xml": frame.to_xml,
        "lines.json": partial(frame.to_json, orient="records", lines=True),
    }
    for orient in ["columns", "records", "split", "index", "values", "table"]:
        others[f"{orient}.json"] = partial(frame.to_json, orient=orient)
    for way, write in others.items():
        yield Writer(f"{stem}-{way}", write, keeps_isolated)


def of_pandas(graph: Any) -> Iterator[Writer]:
    graph = nx.relabel_nodes(graph, lambda v: str(v) if isinstance(v, tuple) else v)
    edges, matrix = nx.to_pandas_edgelist(graph), nx.to_pandas_adjacency(graph)
    yield from of_frame("edges", edges, False)
    yield from of_frame("unnamed", pd.DataFrame(edges.to_numpy(dtype=object)), False)
    yield from of_frame("matrix", matrix, True)
    yield from of_frame("flags", matrix != 0, True)
    yield from of_frame("array", pd.DataFrame((matrix != 0).to_numpy(dtype=int)), True)
    yield from of_frame("stacked", matrix.stack().reset_index(), True)
    yield Writer("series.csv", matrix.stack().to_csv)
    yield Writer("melted.csv", matrix.melt(ignore_index=False).to_csv)
    yield Writer("blanks.csv", matrix.replace(0, np.nan).to_csv)
    yield Writer("crosstab.csv", pd.crosstab(edges.source, edges.target).to_csv, False)


def of_numpy(graph: Any) -> Iterator[Writer]:
    matrix = nx.to_numpy_array(graph)
    edges = np.array(nx.convert_node_labels_to_integers(graph).edges)
    arrays = {"matrix": matrix, "flags": matrix != 0, "upper": np.triu(matrix)}
    for stem, array in {**arrays, "edges": edges, "sideways": edges.T}.items():
        whole = stem in arrays
        for (label, fmt), (mark, delimiter) in itertools.product(
            {"default": "%.18e", "short": "%g", "text": "%s", "wide": "%6.2f"}.items(),
            {"space.txt": " ", "comma.csv": ",", "tab.tsv": "\t"}.items(),
        ):
            write = partial(np.savetxt, X=array, fmt=fmt, delimiter=delimiter)
            yield Writer(f"{stem}-{label}-{mark}", write, whole)
        write = partial(np.savetxt, X=array, fmt="%g", header="my graph", footer="end")
        yield Writer(f"{stem}-header.txt", write, whole)
        yield Writer(f"{stem}.npy", partial(np.save, arr=array), whole)
        yield Writer(f"{stem}.npz", partial(np.savez, array=array), whole)
        yield Writer(f"{stem}-flat.txt", partial(array.tofile, sep=" "), whole)
        yield Writer(f"{stem}-raw.bin", array.tofile, whole)
        yield Writer(f"{stem}-printed.txt", text(partial(str, array)), whole)
        yield Writer(f"{stem}-repr.txt", text(partial(repr, array)), whole)


def of_scipy(graph: Any) -> Iterator[Writer]:
    matrix = nx.to_scipy_sparse_array(graph, dtype=float)
    for symmetry, field in itertools.product(["general", "symmetric"], ["real", "pattern"]):
        write = partial(scipy_io.mmwrite, a=matrix, symmetry=symmetry, field=field)
        yield Writer(f"{symmetry}-{field}.mtx", write)
    for symmetry in ["general", "symmetric"]:
        write = partial(scipy_io.mmwrite, a=matrix.toarray(), symmetry=symmetry)
        yield Writer(f"dense-{symmetry}.mtx", write)
    blocks = sparse.bsr_array(matrix, blocksize=matrix.shape)
    yield Writer("blocks.mtx", partial(scipy_io.mmwrite, a=blocks))
    yield Writer("plain.npz", partial(sparse.save_npz, matrix=matrix))
    yield Writer("plain.mat", partial(scipy_io.savemat, mdict={"A": matrix}))
    yield Writer("old.mat", partial(scipy_io.savemat, mdict={"A": matrix}, format="4"))
    yield Writer("plain.hb", partial(scipy_io.hb_write, m=matrix.tocsc()))
    yield Writer("printed.txt", text(lambda: matrix))


def of_nauty(graph: Any) -> Iterator[Writer]:
    def run(tool: str, options: list[str], path: str) -> None:
        program = shutil.which(tool) or f"nauty-{tool}"
        line = nx.to_graph6_bytes(graph, header=False)
        done = subprocess.run([program, *options], input=line, capture_output=True, check=True)
        Path(path).write_bytes(done.stdout)

    styles = {
        "showg": ["", "-a", "-A", "-c", "-d", "-e", "-t", "-At", "-o1", "-l8", "-F"],
        "listg": ["", "-b", "-E", "-G", "-H", "-L", "-M", "-S", "-W", "-y", "-x", "-s"],
    }
    for tool, options in styles.items():
        for style, quiet in itertools.product(options, ["", "-q"]):
            given = [option for option in [style, quiet] if option]
            yield Writer(f"{tool}{style}{quiet}.txt", partial(run, tool, given), style != "-y")
    for option, extension in {"-g": "g6", "-s": "s6", "-z": "d6", "-i": "s6", "-gh": "g6"}.items():
        yield Writer(f"copyg{option}.{extension}", partial(run, "copyg", [option]))
    yield Writer("planarg.pc", partial(run, "planarg", ["-p"]))
    yield Writer("multig.txt", partial(run, "multig", ["-T", "-m1"]))
    yield Writer("vcolg.txt", partial(run, "vcolg", ["-T", "-m1"]))


PROGRAMS = {
    "networkx": of_networkx,
    "igraph": of_igraph,
    "pandas": of_pandas,
    "numpy": of_numpy,
    "scipy": of_scipy,
    "nauty": of_nauty,
}
