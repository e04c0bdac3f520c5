"""Threads, processes, signals, progress, pickles and displays."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from xml.etree import ElementTree

import networkx as nx
import pytest

import vsets
from vsets import _native

# No machine finishes an exact count of this, so a test that ends has stopped it.
HARD = nx.random_regular_graph(5, 400, seed=1)


class Enough(Exception):
    pass


def test_a_long_call_holds_up_no_other_thread() -> None:
    running, done = threading.Event(), threading.Event()

    def watch(stage: str, share: float | None) -> None:
        assert stage and (share is None or 0 <= share <= 1)
        running.set()
        if done.is_set():
            raise Enough

    with ThreadPoolExecutor(4) as pool:
        long = pool.submit(vsets.count, HARD, method="exact", progress=watch, time_limit=60)
        assert running.wait(60)
        counts = pool.map(lambda n: vsets.count(nx.complete_graph(n)).count, range(50))
        assert list(counts) == list(range(1, 51))
        done.set()
        assert isinstance(long.exception(), Enough)


def test_progress_is_shown_and_cleared(capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(vsets.NoAnswerError):
        vsets.count_many([HARD] * 3, method="exact", time_limit=0.2, progress=True, threads=1)
    shown = capsys.readouterr().err
    assert "s counting graphs: " in shown and shown.endswith(" \r")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_stops_a_call_and_the_next_one_works() -> None:
    timer = threading.Timer(0.01, signal.raise_signal, [signal.SIGINT])

    def press(*_: object) -> None:
        if timer.ident is None:
            timer.start()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            vsets.count(HARD, method="exact", progress=press, time_limit=60)
    finally:
        signal.signal(signal.SIGINT, before)
    assert vsets.count(nx.petersen_graph()).count == 76


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_processes_work_after_the_parent_has_used_threads(start: str) -> None:
    batches = [[vsets.Graph(nx.complete_graph(n))] * 20 for n in range(4)]
    vsets.count_many(batches[-1])
    with multiprocessing.get_context(start).Pool(2) as pool:
        results = pool.map_async(vsets.count_many, batches).get(60)
    assert [it[-1].count for it in results] == [1, 2, 3, 4]


def test_results_pickle_and_show() -> None:
    graph = nx.petersen_graph()
    results: list[Any] = [
        vsets.count(graph, "covers", by_size=True),
        vsets.count(graph, "covers", by_size=True, method="estimate", relative_error=0.1),
        vsets.marginals(graph, "matchings"),
        vsets.teach(graph, "covers"),
        vsets.verify(graph, vsets.Examples("covers", graph)),
        vsets.learn(graph, "dominating-sets"),
        vsets.discover(range(4), lambda on: 2 not in on),
        vsets.Graph(graph),
    ]
    for result in results:
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
        assert "0x" not in repr(result) and len(repr(result)) < 400
    learned = pickle.loads(pickle.dumps(vsets.learn(graph)))
    assert learned.hypothesis.graph.edges == list(graph.edges)
    assert pickle.loads(pickle.dumps(vsets.sample(graph, "covers"))).exact
    error = pickle.loads(pickle.dumps(vsets.NoAnswerError("why", results[0])))
    assert str(error) == "why" and error.result.minimum_covers == 5


def test_a_notebook_gets_a_plot_and_text_stays_text() -> None:
    result = vsets.count(nx.petersen_graph(), "independent-sets", by_size=True)
    assert "<svg" in result._repr_html_()
    assert "<b>&" in "".join(ElementTree.fromstring(result.plot("<b>&")).itertext())
    assert "<script>" not in vsets.marginals([("<script>", 1)], "covers")._repr_html_()


def test_a_panic_is_an_ordinary_exception() -> None:
    with pytest.raises(vsets.InternalError):
        _native.from_dense(3, b"")
    examples = vsets.Examples("covers", range(3))
    examples._listed["positive"] = [[9]]
    with pytest.raises(vsets.InternalError):
        vsets.verify(nx.path_graph(3), examples)


def test_the_command_has_its_exit_codes() -> None:
    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        line = [sys.executable, "-m", "vsets", *arguments]
        return subprocess.run(line, input="a b\n", text=True, capture_output=True, check=False)

    assert run("--version").stdout == f"vsets {vsets.__version__}\n"
    assert run("count", "-").stdout.startswith("3 vertex covers (exact)")
    assert [run("count", "no-such-file").returncode, run("nonsense").returncode] == [2, 2]
