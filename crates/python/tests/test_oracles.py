"""Learning, teaching and the search for conflicts."""

import itertools
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import networkx as nx
import pytest

import vsets
from brute_force import TESTS, Set, sets_of, subsets

GRAPH = nx.relabel_nodes(nx.bull_graph(), dict(enumerate("abcde")))
KINDS = ["covers", "independent-sets", "dominating-sets"]


def accepted(learned: vsets.Learned) -> list[Set]:
    assert learned.hypothesis
    return [it for it in subsets(GRAPH) if learned.hypothesis.accepts(it)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [None, 3])
def test_every_teacher_leads_to_the_same_sets(kind: str, size: int | None) -> None:
    sets = [it for it in sets_of(GRAPH, kind) if size in (None, len(it))]
    asked = []

    def equivalence(guess: vsets.Hypothesis) -> Set | None:
        asked.append(guess)
        return next((it for it in subsets(GRAPH) if guess.accepts(it) != (it in sets)), None)

    own = vsets.learn(
        vertices=GRAPH, of=kind, size=size, equivalence=equivalence, membership=sets.__contains__
    )
    assert own.equivalence_bound and len(asked) == own.equivalence_queries <= own.equivalence_bound
    assert accepted(own) == sets
    assert accepted(vsets.learn(GRAPH, kind, size=size, teacher="adversarial")) == sets
    small = vsets.teach(GRAPH, kind, size=size)
    for examples in (
        small,
        size and vsets.teach(GRAPH, kind, size=size, construction="paper") or small,
    ):
        assert set(examples.positive) <= set(sets) and not set(examples.negative) & set(sets)
        assert vsets.verify(GRAPH, examples)
        assert accepted(vsets.learn(examples=examples)) == sets


def test_minimal_covers_and_limits() -> None:
    learned = vsets.learn(GRAPH, minimal_covers=True)
    assert set(learned.minimal_covers or ()) == set(sets_of(GRAPH, "minimal-covers"))
    with pytest.raises(vsets.NoAnswerError, match="limit of 1 queries") as caught:
        vsets.learn(GRAPH, max_queries=1)
    assert caught.value.result.equivalence_queries == 1 and not caught.value.result.equivalent
    with pytest.raises(vsets.NoAnswerError, match="contradicts itself"):
        vsets.learn(vertices=list("abc"), equivalence=lambda _: ["a"])
    with pytest.raises(vsets.InputError, match="no vertex 'z'"):
        vsets.learn(vertices=["a", "b"], equivalence=lambda _: ["z"])
    with pytest.raises(vsets.InputError, match="simple graph"):
        vsets.learn([(1, 1)])


def test_a_verdict_shows_its_evidence() -> None:
    taught = vsets.teach(GRAPH, "covers")
    backwards = list(GRAPH)[::-1]
    assert vsets.verify(
        GRAPH, vsets.Examples("covers", backwards, taught.positive, taught.negative)
    )
    verdict = vsets.verify(GRAPH, vsets.Examples("covers", backwards, taught.positive))
    assert not verdict and verdict.rival and verdict.witness is not None
    rival = nx.Graph(verdict.rival["edges"])
    assert TESTS["covers"](rival, verdict.witness) != TESTS["covers"](GRAPH, verdict.witness)
    verdict = vsets.verify(GRAPH, vsets.Examples("covers", GRAPH, [{"a"}]))
    assert (verdict.reason, verdict.label) == ("mislabelled", "positive")
    assert verdict.example == frozenset("a")


def test_example_files_pass_between_python_and_the_command(tmp_path: Path) -> None:
    graph, file = tmp_path / "bull.graphml", tmp_path / "examples.json"
    nx.write_graphml(GRAPH, graph)
    examples = vsets.teach(GRAPH, "covers")
    examples.save(file)
    subprocess.run([sys.executable, "-m", "vsets", "verify", graph, file], check=True)
    assert list(vsets.Examples.load(file).positive) == list(examples.positive)


@pytest.mark.parametrize("jobs", [1, 3])
def test_discover_finds_planted_conflicts(jobs: int) -> None:
    items = [f"plugin{n}" for n in range(60)]
    planted = [["plugin9"], ["plugin3", "plugin41"]]
    threads = []

    def works(chosen: list[str]) -> bool:
        threads.append(threading.current_thread())
        assert "plugin0" in chosen and ("plugin5" not in chosen or "plugin6" in chosen)
        return not any(set(it) <= set(chosen) for it in planted)

    found = vsets.discover(
        items, works, pin=["plugin0"], requires=[("plugin5", "plugin6")], jobs=jobs
    )
    assert found.conflicts == planted and found.complete_for_pairs
    assert found.tests == len(threads) < 200
    assert found.graph.edges == [("plugin3", "plugin41")] and found.graph.loops == ["plugin9"]
    assert (set(threads) == {threading.current_thread()}) == (jobs == 1)


def test_discover_needs_and_doubts() -> None:
    assert vsets.discover(range(20), lambda on: 3 in on or 4 in on, find="needs").conflicts == [
        [3, 4]
    ]
    with pytest.raises(vsets.NoAnswerError, match="every item fails alone") as caught:
        vsets.discover(range(5), lambda _: False)
    assert not caught.value.result.complete_for_pairs
    with pytest.raises(vsets.InputError, match="returned None"):
        vsets.discover(range(5), lambda _: None)
    with pytest.raises(vsets.InputError, match="given twice"):
        vsets.discover([1, 1], bool)


def test_an_oracle_may_call_the_package() -> None:
    def works(chosen: list[Any]) -> bool:
        return vsets.count(GRAPH.subgraph(chosen), threads=1).count == int(2 ** len(chosen))

    found = vsets.discover(GRAPH, works, threads=1)
    assert found.conflicts == sorted(map(sorted, GRAPH.edges))


@pytest.mark.parametrize("kind", [KeyError, StopIteration, KeyboardInterrupt, SystemExit])
def test_an_exception_comes_out_unchanged(kind: type[BaseException]) -> None:
    error, calls = kind("mine"), itertools.count(1)

    def fail(*_: object) -> None:
        next(calls)
        raise error

    for call in (
        lambda: vsets.discover(range(9), fail),
        lambda: vsets.learn(vertices=range(9), equivalence=fail),
        lambda: vsets.learn(
            vertices=range(9), of="dominating-sets", equivalence=lambda _: [], membership=fail
        ),
    ):
        with pytest.raises(kind) as caught:
            call()
        assert caught.value is error and caught.traceback[-1].name == "fail"
    assert next(calls) == 4
    with pytest.raises(kind) as caught:
        vsets.discover(range(9), fail, jobs=2)
    assert caught.value is error
