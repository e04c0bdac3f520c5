"""How many sets there are, what a random one holds, and which they are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native, _weights
from ._counts import Count, Marginals, Samples
from ._errors import InputError, NoAnswerError, warn
from ._graph import Graph, GraphLike, assemble, is_path, read
from ._libraries import library_of
from ._options import Options, Progress, split_reading, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

_WEIGHINGS = ("weights", "fugacity", "file_weights", "unweighted")
_MAX_BATCH = 4096
_Weighed = tuple[_native.Structure, list[Any] | None]


class _Question:
    """The keywords of a call, parted into those for Python and those for the libraries."""

    def __init__(self, of: str | None, options: Mapping[str, Any], has_sizes: bool = False) -> None:
        self.reading, self.keywords = split_reading(options)
        given = [
            it for it in _WEIGHINGS if options.get(it) is not None and options[it] is not False
        ]
        if len(given) > 1:
            raise InputError(f"{given[0]} cannot be used with {given[1]}")
        if options.get("samples") is not None and options.get("relative_error") is not None:
            raise InputError("samples cannot be used with relative_error")
        if options.get("optimal") and "fugacity" in given:
            raise InputError("fugacity cannot be used with optimal")
        if of is None and (given or has_sizes or options.get("optimal")):
            task = "a weighted count" if given else "a count by size" if has_sizes else "optimal"
            raise InputError(f"{task} needs of=, such as 'covers', since the answer differs")
        self.of = "covers" if of is None else of
        self.weights = self.keywords.pop("weights", None)
        self.progress = Progress(self.keywords)

    def weighed(self, graph: Graph) -> _Weighed:
        if self.weights is None:
            return graph._structure, None
        return graph._structure, _weights.listed(graph, self.weights, _native.is_of_edges(self.of))

    def members(self, graph: Graph) -> Sequence[Any]:
        return graph.edges if _native.is_of_edges(self.of) else graph.nodes


def count(
    graph: GraphLike,
    of: str | None = None,
    *,
    by_size: bool = False,
    size: int | None = None,
    **options: Unpack[Options],
) -> Count:
    """Counts the sets of a kind: exactly where that is within reach, and otherwise by an estimate.

    `of` is "covers", "independent-sets", "cliques", "dominating-sets", "total-dominating-sets",
    "minimal-covers", "maximal-independent-sets", "maximal-cliques", "matchings",
    "perfect-matchings" or "maximal-matchings". A plain total is of covers unless it is given.
    `by_size` counts the sets of each size, and `size` those of one. `Graph` says what a graph may
    be, and `Options` lists the other keywords.

    >>> count([("a", "b"), ("b", "c")], of="independent-sets", by_size=True).by_size
    {0: 1, 1: 3, 2: 1}

    If there is no trustworthy answer, the `NoAnswerError` has a `result` with certain bounds.
    """
    question = _Question(of, options, by_size or size is not None)
    weighed = question.weighed(Graph(graph, **question.reading))
    with question.progress:
        fields = _native.count(
            weighed, question.of, by_size, whole("size", size), question.keywords
        )
    return Count(fields)._trusted()


def count_many(
    graphs: Iterable[GraphLike] | Any,
    of: str | None = None,
    *,
    by_size: bool = False,
    size: int | None = None,
    **options: Unpack[Options],
) -> list[Count]:
    """Does `count` for each graph, on all cores, and keeps their order.

    `graphs` is an iterable, or the path of a file of many graphs. If some have no trustworthy
    answer, the `result` of the `NoAnswerError` is the whole list, in which those have a `failure`.
    """
    question = _Question(of, options, by_size or size is not None)
    if is_path(graphs):
        loops = question.reading.pop("loops", None)
        graphs = [assemble(it, loops) for it in read(graphs, question.reading, many=True)]
        question.reading = {}
    elif library_of(graphs):
        raise InputError("count_many takes an iterable of graphs, and count takes one")
    weighed: list[_Weighed] = []
    for graph in graphs:
        try:
            weighed.append(question.weighed(Graph(graph, **question.reading)))
        except InputError as error:
            raise InputError(f"graph {len(weighed)}: {error}") from None
    with question.progress:
        rows = _native.count_many(
            weighed, question.of, by_size, whole("size", size), question.keywords
        )
    counts = [Count(fields) for fields in rows]
    if failed := [at for at, it in enumerate(counts) if it.failure is not None]:
        first = f"first for graph {failed[0]}: {counts[failed[0]].failure}"
        raise NoAnswerError(f"no answer for {len(failed)} of the graphs, {first}", counts)
    return counts


def marginals(
    graph: GraphLike, of: str, *, size: int | None = None, **options: Unpack[Options]
) -> Marginals:
    """Gives the chance of each vertex, or each edge of a matching, to be in a random set.

    The set is uniform or, with weights, drawn in proportion to its weight. The keywords are as for
    `count`.

    >>> marginals([("a", "b"), ("b", "c")], of="maximal-matchings").marginals
    {('a', 'b'): 0.5, ('b', 'c'): 0.5}
    """
    question = _Question(of, options, has_sizes=True)
    taken = Graph(graph, **question.reading)
    with question.progress:
        fields = _native.marginals(
            question.weighed(taken), question.of, whole("size", size), question.keywords
        )
    members = question.members(taken)
    for key in fields.keys() & {"marginals", "standard_errors"}:
        fields[key] = {} if fields[key] is None else dict(zip(members, fields[key], strict=True))
    return Marginals(fields)._trusted()


def sample(
    graph: GraphLike, of: str, *, n: int = 1, size: int | None = None, **options: Unpack[Options]
) -> Samples:
    """Draws `n` independent random sets, as a list of frozensets.

    They are uniform or, with weights, drawn in proportion to their weight. The same `seed` gives
    the same sets, and the default is 1. Where an exact count is out of reach their law is
    approximate: then there is a `Note`, and the list's `exact` is False. The other keywords are as
    for `count`.
    """
    whole("n", n)
    question = _Question(of, options, has_sizes=True)
    taken, sets = Graph(graph, **question.reading), Samples()
    weighed, members = question.weighed(taken), tuple(question.members(taken))
    with question.progress:
        stream = _native.sample(
            weighed, members, question.of, whole("size", size), question.keywords
        )
        sets.exact = stream.exact
        while len(sets) < n:
            batch, error = stream.fetch(n - len(sets))
            sets += batch
            if isinstance(error, NoAnswerError):
                error.result = sets
            if error:
                raise error
    if not sets.exact:
        warn("an exact count is out of reach, so these sets follow their law only approximately")
    return sets


def iter_sets(
    graph: GraphLike, of: str, *, size: int | None = None, **options: Unpack[Options]
) -> Iterator[frozenset[Any]]:
    """Yields each set of a kind once, as a frozenset, and finds them only as they are wanted.

    `time_limit` runs from this call. The other keywords are as for `count`.

    >>> sorted(map(sorted, iter_sets([(1, 2), (2, 3)], of="minimal-covers")))
    [[1, 3], [2]]
    """
    question = _Question(of, options, has_sizes=True)
    taken = Graph(graph, **question.reading)
    weighed, members = question.weighed(taken), tuple(question.members(taken))
    with question.progress:
        stream = _native.list_sets(
            weighed, members, question.of, whole("size", size), question.keywords
        )
    return _Sets(stream, question.progress)


class _Sets(Iterator[frozenset[Any]]):
    """No generator, since one that Ctrl-C has interrupted looks as if it had come to its end."""

    def __init__(self, stream: _native.SetStream, progress: Progress) -> None:
        self._stream, self._progress = stream, progress
        self._waiting: list[frozenset[Any]] = []
        self._error: Exception | None = None
        self._batch = 1

    def __next__(self) -> frozenset[Any]:
        if not self._waiting and not self._error:
            with self._progress:
                self._waiting, self._error = self._stream.fetch(self._batch)
            self._waiting.reverse()
            self._batch = min(2 * self._batch, _MAX_BATCH)
        if self._waiting:
            return self._waiting.pop()
        raise self._error or StopIteration
