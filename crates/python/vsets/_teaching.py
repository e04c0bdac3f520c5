"""Examples that pin a graph down, and the check that they do."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import NoAnswerError, warn
from ._examples import Examples
from ._graph import GraphLike, Numbering, simple
from ._options import Progress, Running, running, split_reading, whole
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Verdict(Result):
    """Whether examples teach a graph, which is also its truth value, and why not."""

    of: str
    size: int | None
    teaches: bool
    positives: int
    negatives: int
    reason: Literal["mislabelled", "rival"] | None = None
    label: Literal["positive", "negative"] | None = None
    """The list that holds a mislabelled example."""
    index: int | None = None
    example: frozenset[Any] | None = None
    rival: dict[str, list[tuple[Any, Any]]] | None = None
    """The "edges" of a graph that fits the examples too, and those "added" and "removed"."""
    witness: frozenset[Any] | None = None
    """A set that is of the kind in just one of the two graphs."""
    holds_in: Literal["graph", "rival"] | None = None
    seconds: float

    def __bool__(self) -> bool:
        return self.teaches

    def __repr__(self) -> str:
        if self.teaches:
            return f"<Verdict: the examples teach the {self.of}>"
        why = "a rival graph fits them" if self.rival else f"{self.label}[{self.index}] is wrong"
        return f"<Verdict: the examples do not teach the {self.of}: {why}>"


def teach(
    graph: GraphLike,
    of: str,
    *,
    size: int | None = None,
    construction: Literal["small", "paper"] = "small",
    minimum: bool = False,
    effort: float | None = None,
    max_listed: int | None = None,
    seed: int | None = None,
    **options: Unpack[Running],
) -> Examples:
    """Builds labelled sets with which only graphs equivalent to `graph` are consistent.

    `of` is "covers", "independent-sets" or "dominating-sets", of any size or of one `size`. The
    positives of independent sets are also a small test suite: they hold every pair of vertices that
    are not adjacent. `effort` scales the search for fewer of them, and `minimum` goes on until
    they are proved fewest; if it cannot, the `NoAnswerError` has examples that teach all the same.
    `max_listed` limits the vertices listed in all, where their number can explode.
    """
    reading, rest = split_reading(options)
    taken, keywords = simple(graph, reading), running(rest)
    choices = {
        "of": of,
        "size": whole("size", size),
        "construction": construction,
        "minimum": minimum,
        "effort": effort,
        "max_listed": whole("max_listed", max_listed),
        "seed": whole("seed", seed),
    }
    with Progress(keywords):
        listed, used, lower_bound, cut_short = _native.teach(taken._structure, choices, keywords)
    examples = Examples._of_listed(listed, taken.nodes)
    examples.construction, examples.lower_bound = used, lower_bound
    if used != construction:
        warn(f"the paper has no set for {of} of every size; this is the small one")
    if cut_short and minimum:
        raise NoAnswerError(f"the examples teach, but are not proven fewest: {cut_short}", examples)
    if cut_short:
        warn(f"the search for fewer positives ended early: {cut_short}")
    return examples


def verify(graph: GraphLike, examples: Examples, **options: Unpack[Running]) -> Verdict:
    """Decides whether every graph that is consistent with `examples` is equivalent to `graph`.

    >>> path = [(1, 2), (2, 3)]
    >>> verify(path, teach(path, of="covers"))
    <Verdict: the examples teach the covers>
    """
    if not isinstance(examples, Examples):
        raise TypeError("examples come from teach, Examples(...) or Examples.load(path)")
    reading, rest = split_reading(options)
    taken, keywords = simple(graph, reading), running(rest)
    numbering = Numbering(taken.nodes)
    with Progress(keywords):
        fields = _native.verify(taken._structure, examples._for_vertices(numbering), keywords)
    if "example" in fields:
        del fields["complemented"]
        fields["example"] = getattr(examples, fields["label"])[fields["index"]]
    if "rival" in fields:
        fields["witness"] = numbering.set_of(fields["witness"])
        for key, edges in fields["rival"].items():
            fields["rival"][key] = [tuple(numbering.list_of(ends)) for ends in edges]
    return Verdict(fields)
