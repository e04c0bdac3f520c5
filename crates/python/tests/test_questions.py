"""Counts, marginals, samples and listings, against brute force and closed forms."""

import itertools
import json
import math
import random
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pytest

import vsets
from brute_force import KINDS, members_of, sets_of


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_every_question_agrees_with_brute_force(kind: str, seed: int) -> None:
    rng = random.Random(seed)
    graph = nx.relabel_nodes(nx.gnm_random_graph(6, 8, seed), dict(enumerate("z", 2)) | {4: (0, 1)})
    sets, members = sets_of(graph, kind), members_of(graph, kind)
    assert int(vsets.count(graph, kind)) == len(sets)
    by_size = vsets.count(graph, kind, by_size=True).by_size
    assert +Counter(by_size) == Counter(map(len, sets))
    assert vsets.count(graph, kind, size=3).count == sum(len(it) == 3 for it in sets)
    assert Counter(vsets.iter_sets(graph, kind)) == Counter(sets)
    assert set(vsets.iter_sets(graph, kind, size=3)) == {it for it in sets if len(it) == 3}

    weights = {member: Fraction(rng.randint(1, 9), rng.randint(1, 9)) for member in members[1:]}
    weighed = {it: math.prod(weights.get(member, 1) for member in it) for it in sets}
    total = sum(weighed.values())
    assert vsets.count(graph, kind, weights=weights).count == total
    if not sets:
        with pytest.raises(vsets.InputError, match="no such set"):
            vsets.sample(graph, kind)
        return
    chances = {m: float(sum(w for it, w in weighed.items() if m in it) / total) for m in members}
    assert vsets.marginals(graph, kind, weights=weights).marginals == pytest.approx(chances)
    drawn = vsets.sample(graph, kind, n=20 * len(sets), seed=seed)
    assert drawn.exact and len(drawn) == 20 * len(sets) and set(drawn) == set(sets)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("is_weighted", [False, True])
def test_optimal_sets_agree_with_brute_force(kind: str, is_weighted: bool) -> None:
    graph = nx.circular_ladder_graph(3)
    members = members_of(graph, kind)
    weights = {it: Fraction(1 + at % 3, 2) if is_weighted else 1 for at, it in enumerate(members)}
    values = {it: sum(weights[member] for member in it) for it in sets_of(graph, kind)}
    optimum = (min if "covers" in kind or "dominating" in kind else max)(values.values())
    best = {it for it, value in values.items() if value == optimum}
    options: vsets.Options = {"optimal": True, "weights": weights if is_weighted else None}
    result = vsets.count(graph, kind, **options)
    assert (result.count, result.optimum) == (len(best), optimum)
    assert set(vsets.iter_sets(graph, kind, **options)) == best
    assert set(vsets.sample(graph, kind, n=20 * len(best), **options)) == best
    chances = {member: sum(member in it for it in best) / len(best) for member in members}
    assert vsets.marginals(graph, kind, **options).marginals == pytest.approx(chances)


def test_the_weights_of_a_file_need_a_choice_for_an_optimum(tmp_path: Path) -> None:
    file = tmp_path / "path.col"
    file.write_text("p edge 3 2\nn 2 5\ne 1 2\ne 2 3\n")
    with pytest.raises(vsets.InputError, match="has vertex weights"):
        vsets.count(file, "covers", optimal=True)
    assert vsets.count(file, "covers", optimal=True, file_weights=True).optimum == 2
    with pytest.warns(vsets.Note, match="ignored"):
        assert vsets.count(file, "covers", optimal=True, unweighted=True).optimum == 1


def test_marginals_of_one_size() -> None:
    found = vsets.marginals(nx.path_graph(3), "independent-sets", size=2)
    assert found.exact and found.marginals == pytest.approx({0: 1, 1: 0, 2: 1})


def test_counts_have_any_length_and_still_print() -> None:
    graph = nx.empty_graph(20_000)
    result = vsets.count(graph)
    assert result.count == 2**20_000 and result.log10 == pytest.approx(20_000 * math.log10(2))
    assert "about 3.98028e6020 vertex covers (exact)" in repr(result)
    assert vsets.count(graph, "covers", fugacity=Fraction(2, 3)).count == Fraction(5, 3) ** 20_000
    huge = -(7**6000)
    assert vsets.count(nx.empty_graph(1), "covers", fugacity=huge).count == huge + 1


@pytest.mark.parametrize(
    "tenth", [0.1, Fraction(1, 10), Decimal("0.1"), "1/10", np.float32(0.1), np.float64(0.1)]
)
def test_weights_are_read_exactly(tenth: Any) -> None:
    result = vsets.count([(1, 2)], "independent-sets", weights={1: tenth, 2: np.int8(3)})
    assert result.count == Fraction(41, 10) and float(result) == 4.1
    with pytest.raises(vsets.InexactError):
        int(result)


def test_an_estimate_cannot_pass_for_a_count() -> None:
    graph = nx.grid_2d_graph(6, 6)
    result = vsets.count(graph, "independent-sets", method="estimate", relative_error=0.05)
    assert not result.exact and result.count is None and result.log10_interval
    assert result.log10_interval[0] < math.log10(5598861) < result.log10_interval[1]
    assert "confidence" in repr(result)
    for convert in (int, float):
        with pytest.raises(vsets.InexactError):
            convert(result)


def test_estimated_sizes_are_no_numbers() -> None:
    graph = nx.petersen_graph()
    result = vsets.count(graph, "covers", by_size=True, method="estimate", relative_error=0.05)
    assert result.by_size and "<svg" in result._repr_html_()
    for estimate in result.by_size.values():
        with pytest.raises(TypeError):
            int(estimate)


def test_approximate_samples_say_so() -> None:
    with pytest.warns(vsets.Note, match="approximately"):
        drawn = vsets.sample(nx.petersen_graph(), "covers", n=3, method="estimate")
    assert not drawn.exact and len(drawn) == 3


def test_no_answer_carries_what_is_certain() -> None:
    hard = nx.random_regular_graph(5, 400, seed=1)
    with pytest.raises(vsets.NoAnswerError, match="time limit") as caught:
        vsets.count(hard, method="exact", time_limit=0.05)
    low, high = caught.value.result.log10_bounds
    assert caught.value.result.count is None and 0 < low < high <= 400 * math.log10(2)
    with pytest.raises(vsets.NoAnswerError, match="first for graph 1") as caught:
        vsets.count_many([nx.path_graph(3), hard], method="exact", time_limit=0.3)
    assert [it.count for it in caught.value.result] == [5, None]


def test_many_graphs_keep_their_order(tmp_path: Path) -> None:
    fibonacci = [1, 1]
    while len(fibonacci) < 100:
        fibonacci.append(sum(fibonacci[-2:]))
    paths = (nx.path_graph(n) for n in range(100))
    assert [it.count for it in vsets.count_many(paths, "matchings")] == fibonacci
    file = tmp_path / "paths.g6"
    file.write_bytes(b"".join(nx.to_graph6_bytes(nx.path_graph(n), header=False) for n in (2, 5)))
    assert [it.count for it in vsets.count_many(file, "matchings")] == [2, 8]
    assert vsets.count_many([]) == []
    with pytest.raises(vsets.InputError, match="graph 1: NoneType is no graph"):
        vsets.count_many([[(1, 2)], None])


def test_listing_is_lazy_and_never_ends_early_in_silence() -> None:
    sets = vsets.iter_sets(nx.cycle_graph(200), "independent-sets")
    assert len(set(itertools.islice(sets, 100))) == 100
    sets = vsets.iter_sets(nx.cycle_graph(200), "independent-sets", time_limit=0.1)
    for _ in range(2):
        with pytest.raises(vsets.NoAnswerError):
            sum(1 for _ in sets)


def test_the_command_gives_the_same_fields(tmp_path: Path) -> None:
    file = tmp_path / "grid.g6"
    nx.write_graph6(nx.grid_2d_graph(5, 5), file)

    def command(*flags: str) -> list[Any]:
        line = [sys.executable, "-m", "vsets", *flags, str(file), "--json"]
        return [json.loads(it) for it in subprocess.check_output(line).splitlines()]

    [printed] = command("count", "--method", "estimate")
    fields = json.loads(json.dumps(vsets.count(file, method="estimate").as_dict()))
    fields["count"] = fields.pop("estimate")
    printed.pop("line", None)
    assert fields | {"seconds": 0} == printed | {"seconds": 0}
    drawn = [frozenset(it["set"]) for it in command("sample", "--of", "covers", "-n", "5")]
    assert vsets.sample(file, "covers", n=5) == drawn


def test_the_weights_of_a_formula_are_honoured(tmp_path: Path) -> None:
    file = tmp_path / "weighted.cnf"
    weights = "c p weight 1 0.3 0\nc p weight -1 0.7 0\nc p weight 2 0.5 0\nc p weight -2 0.5 0\n"
    file.write_text(f"p cnf 2 1\n{weights}1 2 0\n")
    assert vsets.count(file).count == Fraction(13, 20)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"of": "cover"}, "one of: covers, "),
        ({"by_size": True}, "needs of="),
        ({"fugacity": 2}, "needs of="),
        ({"optimal": True}, "needs of="),
        ({"of": "covers", "optimal": True, "fugacity": 2}, "cannot be used with"),
        ({"of": "covers", "optimal": True, "size": 1}, "optimal"),
        ({"of": "covers", "optimal": True, "by_size": True}, "optimal"),
        ({"of": "covers", "size": -1}, "whole number"),
        ({"of": "covers", "size": 1, "by_size": True}, "cannot be used with"),
        ({"of": "covers", "fugacity": 0, "weights": {}}, "cannot be used with"),
        ({"of": "covers", "fugacity": math.nan}, "not an integer"),
        ({"of": "covers", "weights": {3: 1}}, "no vertex 3"),
        ({"of": "covers", "weights": [1, 2]}, "a mapping"),
        ({"of": "covers", "weights": "mass"}, "has none"),
        ({"of": "covers", "file_weights": True}, "from a file"),
        ({"of": "matchings", "weights": {1: 2}}, "no edge 1"),
        ({"of": "matchings", "weights": {(1, 2): 2, (2, 1): 3}}, "both 2 and 3"),
        ({"method": "fast"}, "one of: auto"),
        ({"confidence": 2}, "confidence"),
        ({"threads": 0}, "threads=0"),
        ({"seed": -1}, "seed=-1"),
        ({"time_limit": -1}, "seconds"),
        ({"memory_limit": 4}, "1 MB"),
        ({"header": True}, "from a file"),
    ],
)
def test_bad_keywords_are_named(keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(vsets.InputError, match=message):
        vsets.count([(1, 2)], **keywords)


def test_an_unknown_keyword_is_a_type_error() -> None:
    keywords: dict[str, Any] = {"bysize": None}
    for function in (vsets.count, vsets.teach):
        with pytest.raises(TypeError, match="bysize"):
            function([(1, 2)], "covers", **keywords)
