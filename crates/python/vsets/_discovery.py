"""Which items conflict, according to the caller's own test."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import InputError
from ._graph import Graph, Numbering, assemble
from ._learning import truth
from ._options import Progress, Watcher, running, whole
from ._result import Result, shortened

if TYPE_CHECKING:
    from concurrent.futures import Executor

Test = Callable[[list[Any]], object]


class Discovery(Result):
    """The sets of items that fail together or, with find="needs", of which one is needed."""

    find: str
    of: str
    """The kind of set in `graph` that works."""
    items: int
    pinned: list[Any]
    conflicts: list[list[Any]]
    """Minimal failing sets, each confirmed by a test of its own, by size and then by items."""
    unconfirmed: list[list[Any]]
    complete_for_pairs: bool
    """Whether every conflict of one or two items is listed, if the search's assumption holds."""
    contradictions: list[dict[str, Any]]
    """The "set", "passes" and "failures" of tests that contradict the assumption or themselves."""
    tests: int
    rounds: int
    outvoted: int
    unexplained: int
    graph: Graph
    """An edge for each pair and a loop for each single item. It has no larger conflicts."""
    seconds: float

    def __repr__(self) -> str:
        found = shortened(map(repr, self.conflicts), len(self.conflicts))
        state = "" if self.complete_for_pairs else ", unfinished"
        return f"<Discovery of {self.find} in {self.tests} tests{state}: [{found}]>"


class _Tester:
    """The caller's test, as the compiled half asks it."""

    def __init__(self, numbering: Numbering, works: Test, pool: Executor | None) -> None:
        self._numbering, self._works, self._pool = numbering, works, pool

    def are_members(self, sets: list[list[int]]) -> list[bool]:
        chosen = [self._numbering.list_of(places) for places in sets]
        if self._pool is None:
            return [truth(self._works(items)) for items in chosen]
        started = [self._pool.submit(self._works, items) for items in chosen]
        return [truth(test.result()) for test in started]


def discover(
    items: Iterable[Hashable],
    works: Test,
    *,
    find: Literal["conflicts", "needs"] = "conflicts",
    pin: Iterable[Hashable] = (),
    requires: Iterable[tuple[Hashable, Hashable]] = (),
    jobs: int = 1,
    spot_checks: int | None = None,
    max_larger: int | None = None,
    seed: int | None = None,
    time_limit: float | timedelta | None = None,
    threads: int | None = None,
    progress: bool | Watcher | None = None,
) -> Discovery:
    """Finds which items conflict, by calling `works(list_of_items)` on few subsets.

    It finds every conflict of one or two items and the larger ones that it meets, if adding items
    never repairs a failure. It spot-checks that, and settles a flaky test by repeats. Where either
    fails, the `NoAnswerError` has a `result` with what was found and the contradictions.

    >>> discover(range(100), lambda on: not (7 in on and 31 in on)).conflicts
    [[7, 31]]

    `find="needs"` looks for groups of which one is needed. The items of `pin` are in every test,
    and `requires` has pairs (a, b) such that no test has a without b. `works` runs on the calling
    thread, or on `jobs` threads side by side, and what it raises comes out unchanged.
    """
    numbering = Numbering(items, "item")
    if not numbering.nodes:
        raise InputError("there are no items")
    requirements = {tuple(numbering.places(pair)) for pair in requires}
    if any(len(pair) != 2 for pair in requirements):
        raise InputError("requires holds pairs of items")
    choices = {
        "find": find,
        "pin": sorted(set(numbering.places(pin))),
        "requires": sorted(requirements),
        "jobs": whole("jobs", jobs, least=1),
        "spot_checks": whole("spot_checks", spot_checks, bits=16),
        "max_larger": whole("max_larger", max_larger),
        "seed": whole("seed", seed),
    }
    keywords = running({"time_limit": time_limit, "threads": threads, "progress": progress})
    with Progress(keywords), contextlib.ExitStack() as ending:
        pool = None
        if jobs > 1:
            from concurrent.futures import ThreadPoolExecutor

            pool = ThreadPoolExecutor(jobs)
            # Ctrl-C must not wait for the tests that are running.
            ending.callback(pool.shutdown, wait=False, cancel_futures=True)
        tester = _Tester(numbering, works, pool)
        fields, structure = _native.discover(len(numbering.nodes), tester, choices, keywords)
    fields["pinned"] = numbering.list_of(fields["pinned"])
    for key in ("conflicts", "unconfirmed"):
        fields[key] = [numbering.list_of(places) for places in fields[key]]
    for answers in fields["contradictions"]:
        answers["set"] = numbering.list_of(answers["set"])
    fields["graph"] = assemble((structure, numbering.nodes))
    return Discovery(fields)._trusted()
