"""Labelled sets of vertices."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, overload

from . import _native
from ._errors import InputError
from ._graph import Numbering
from ._options import whole
from ._result import shortened


class _Sets(Sequence[frozenset[Any]]):
    """Builds each set as it is wanted, since the covers of a large graph hold nearly all of it."""

    def __init__(self, numbering: Numbering, listed: list[list[int]], complemented: bool) -> None:
        self._numbering, self._listed, self._complemented = numbering, listed, complemented

    def __len__(self) -> int:
        return len(self._listed)

    @overload
    def __getitem__(self, at: int) -> frozenset[Any]: ...
    @overload
    def __getitem__(self, at: slice) -> list[frozenset[Any]]: ...
    def __getitem__(self, at: int | slice) -> frozenset[Any] | list[frozenset[Any]]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        members = self._numbering.set_of(self._listed[at])
        return frozenset(self._numbering.nodes) - members if self._complemented else members

    def __repr__(self) -> str:
        return f"[{shortened(map(repr, self), len(self))}]"


class Examples:
    """Sets of `vertices` that are of a kind (`positive`) and that are not (`negative`).

    `of` is "covers", "independent-sets" or "dominating-sets". With a `size`, only the sets of that
    size are of the kind.
    """

    construction: str | None = None
    """Which examples `teach` chose: "small" or "paper"."""
    lower_bound: int | None = None
    """No teaching set has fewer examples than this."""

    def __init__(
        self,
        of: str,
        vertices: Iterable[Hashable],
        positive: Iterable[Iterable[Hashable]] = (),
        negative: Iterable[Iterable[Hashable]] = (),
        *,
        size: int | None = None,
    ) -> None:
        self._numbering = Numbering(vertices)
        self._listed: dict[str, Any] = {
            "of": of,
            "size": whole("size", size),
            "vertices": len(self._numbering.nodes),
            "complemented": False,
            "positive": [self._numbering.places(members) for members in positive],
            "negative": [self._numbering.places(members) for members in negative],
        }

    @classmethod
    def _of_listed(cls, listed: dict[str, Any], vertices: Iterable[Hashable]) -> Examples:
        examples = cls(listed["of"], vertices)
        examples._listed = listed
        return examples

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Examples:
        """Reads a file of `vsets teach`. Its vertices are strings."""
        return cls._of_listed(*_native.load_examples(os.fspath(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for `vsets verify` and `vsets learn`, with `str` of each vertex."""
        labels = Numbering(map(str, self.vertices), "label").nodes
        is_paper = self.construction == "paper"
        text = _native.save_examples(self._listed, labels, is_paper, self.lower_bound)
        with open(path, "wb") as file:
            file.write(text)

    @property
    def of(self) -> str:
        """The kind of set."""
        return str(self._listed["of"])

    @property
    def size(self) -> int | None:
        """The size of the sets of the kind, if it is fixed."""
        return whole("size", self._listed["size"])

    @property
    def vertices(self) -> tuple[Any, ...]:
        """The vertices of the graph."""
        return self._numbering.nodes

    @property
    def positive(self) -> Sequence[frozenset[Any]]:
        """The sets that are of the kind."""
        return _Sets(self._numbering, self._listed["positive"], self._listed["complemented"])

    @property
    def negative(self) -> Sequence[frozenset[Any]]:
        """The sets that are not."""
        return _Sets(self._numbering, self._listed["negative"], self._listed["complemented"])

    @property
    def minimum(self) -> bool:
        """Whether they are proved to be as few as any that teach the graph."""
        return self.lower_bound == len(self.positive) + len(self.negative)

    def _for_vertices(self, numbering: Numbering) -> dict[str, Any]:
        """The listed form, in the order of another numbering of the same vertices."""
        if numbering.nodes == self.vertices:
            return self._listed
        if len(numbering.nodes) != len(self.vertices):
            raise InputError(
                f"the examples are over {len(self.vertices)} vertices, "
                f"but the graph has {len(numbering.nodes)}"
            )
        places = numbering.places(self.vertices)
        return self._listed | {
            label: [[places[v] for v in members] for members in self._listed[label]]
            for label in ("positive", "negative")
        }

    def __repr__(self) -> str:
        size = "" if self.size is None else f" of size {self.size}"
        counts = f"{len(self.positive)} positive, {len(self.negative)} negative"
        return f"<Examples of {self.of}{size}: {counts}{', the minimum' if self.minimum else ''}>"
