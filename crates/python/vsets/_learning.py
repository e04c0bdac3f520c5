"""Learning a hidden graph's sets by asking about them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import InputError
from ._examples import Examples
from ._graph import Graph, GraphLike, Numbering, assemble, simple
from ._options import Progress, Running, refuse_unknown, running, split_reading, whole
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Hypothesis:
    """What a learner proposes: a `graph` with the same sets, or `clauses` that each set meets."""

    def __init__(self, guess: _native.Guess, numbering: Numbering) -> None:
        self._guess, self._numbering = guess, numbering

    def accepts(self, members: Iterable[Hashable]) -> bool:
        """Whether it takes this set for one of the kind."""
        return self._guess.accepts(self._numbering.places(members))

    @cached_property
    def _parts(self) -> tuple[Graph | None, list[frozenset[Any]] | None]:
        (structure, clauses), numbering = self._guess.parts(), self._numbering
        if structure is not None:
            return assemble((structure, numbering.nodes)), None
        return None, [numbering.set_of(clause) for clause in clauses or ()]

    @property
    def graph(self) -> Graph | None:
        """The graph, from the learners "elimination" and "tree", and from examples."""
        return self._parts[0]

    @property
    def clauses(self) -> list[frozenset[Any]] | None:
        """The clauses, from the other learners."""
        return self._parts[1]

    def __repr__(self) -> str:
        return f"<Hypothesis about {len(self._numbering.nodes)} vertices>"


class Learned(Result):
    """What was learned, and the queries that it took."""

    hypothesis: Hypothesis | None
    """The one that the teacher accepted, or that fits the examples."""
    of: str
    size: int | None
    vertices: int
    algorithm: str
    teacher: str | None = None
    seed: int | None = None
    equivalent: bool | None
    """None for examples that other graphs may fit too."""
    equivalence_queries: int
    membership_queries: int
    equivalence_bound: int | None = None
    """The most that this learner asks of any truthful teacher."""
    membership_bound: int | None = None
    learned_edges: int | None
    learned_clauses: int | None
    tree: dict[str, Any] | None = None
    minimal_covers: list[frozenset[Any]] | None = None
    examples: int | None = None
    teaches: bool | None = None
    seconds: float

    def __repr__(self) -> str:
        if self.examples is not None:
            means = f"from {self.examples} examples"
        else:
            asked = f"{self.equivalence_queries} equivalence and {self.membership_queries}"
            means = f"in {asked} membership queries"
        state = {True: "", False: ", unfinished", None: ", perhaps not equivalent"}[self.equivalent]
        return f"<Learned: the {self.of} of {self.vertices} vertices, {means}{state}>"


Membership = Callable[[frozenset[Any]], object]
Equivalence = Callable[[Hypothesis], Iterable[Hashable] | None]


class _Oracle:
    """The caller's functions, as the compiled half asks them."""

    def __init__(
        self, numbering: Numbering, membership: Membership | None, equivalence: Equivalence
    ) -> None:
        self._numbering, self._membership, self._equivalence = numbering, membership, equivalence

    def are_members(self, sets: list[list[int]]) -> list[bool]:
        if self._membership is None:
            raise InputError("this learner asks membership queries too: give membership=")
        answers = []
        # In a comprehension or `map`, a StopIteration of the caller's might not come out.
        for places in sets:
            answers.append(truth(self._membership(self._numbering.set_of(places))))
        return answers

    def counterexample(self, guess: _native.Guess) -> list[int] | None:
        answer = self._equivalence(Hypothesis(guess, self._numbering))
        return None if answer is None else self._numbering.places(answer)


def truth(answer: object) -> bool:
    """A test's answer. One that forgot to return would otherwise fail every set."""
    if answer not in (True, False):
        raise InputError(f"the test must return True or False, and returned {answer!r}")
    return bool(answer)


def learn(
    graph: GraphLike = None,
    of: str | None = None,
    *,
    examples: Examples | None = None,
    vertices: Iterable[Hashable] | None = None,
    equivalence: Equivalence | None = None,
    membership: Membership | None = None,
    size: int | None = None,
    algorithm: str | None = None,
    teacher: Literal["helpful", "random", "adversarial"] | None = None,
    order: Literal["breadth-first", "depth-first"] | None = None,
    minimal_covers: bool = False,
    max_queries: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    **options: Unpack[Running],
) -> Learned:
    """Learns the sets of a hidden graph, and counts the queries. Give one of:

    - `graph`, for which a built-in `teacher` answers;
    - `vertices` and your own teacher. `equivalence(hypothesis)` returns a set that the `Hypothesis`
      gets wrong, or None if there is none. `membership(frozenset)` says whether a set is of the
      kind, and only some learners ask it. Both run on the calling thread, and what they raise comes
      out unchanged;
    - `examples`, from which a graph is rebuilt without a query.

    `of` is "covers", "independent-sets", "dominating-sets" or "feedback-sets", of any size or of
    one `size`. `algorithm` names a learner or its theorem, and the default is the one that asks
    least. `budget` limits the steps that the built-in teacher spends on one query.
    """
    if sum(source is not None for source in (graph, vertices, examples)) != 1:
        raise InputError("give one of graph, vertices and examples")
    if (vertices is None) != (equivalence is None) or (membership and vertices is None):
        raise InputError(
            "your own teacher needs vertices= and equivalence=; "
            "vsets.discover learns from membership queries alone"
        )
    reading, rest = split_reading(options)
    keywords = running(rest)
    choices = {
        "of": of,
        "size": whole("size", size),
        "algorithm": algorithm,
        "order": order,
        "teacher": teacher,
        "minimal_covers": minimal_covers,
        "max_queries": whole("max_queries", max_queries),
        "budget": whole("budget", budget),
        "seed": whole("seed", seed),
    }
    if graph is None:
        refuse_unknown(reading)
    if examples is not None:
        for key, value in choices.items():
            if value is not None and value is not False:
                raise InputError(f"examples cannot be used with {key}")
        return _rebuild(examples, keywords)
    hidden: _native.Structure | tuple[int, _Oracle]
    if vertices is not None and equivalence is not None:
        numbering = Numbering(vertices)
        hidden = len(numbering.nodes), _Oracle(numbering, membership, equivalence)
    else:
        taken = simple(graph, reading)
        numbering, hidden = Numbering(taken.nodes), taken._structure
    with Progress(keywords):
        fields, guess = _native.learn(hidden, choices, keywords)
    fields["hypothesis"] = guess and Hypothesis(guess, numbering)
    for holder, key in ((fields, "minimal_covers"), (fields.get("tree", {}), "winning_guesses")):
        if holder.get(key):
            holder[key] = [numbering.set_of(places) for places in holder[key]]
    return Learned(fields)._trusted()


def _rebuild(examples: Examples, keywords: dict[str, Any]) -> Learned:
    if not isinstance(examples, Examples):
        raise TypeError("examples come from teach, Examples(...) or Examples.load(path)")
    with Progress(keywords):
        fields, structure = _native.rebuild(examples._listed, keywords)
    guess = _native.Guess(examples.of, examples.size, len(examples.vertices), (structure, None))
    return Learned(fields | {"hypothesis": Hypothesis(guess, examples._numbering)})
