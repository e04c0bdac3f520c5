"""The keywords that several functions share."""

from __future__ import annotations

import operator
import sys
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, Literal, TypeAlias, TypedDict

from ._errors import InputError

Weight: TypeAlias = Any
"""An int, float, Fraction or Decimal, one of numpy's or Sage's, or text such as "2/3"."""

Watcher: TypeAlias = Callable[[str, float | None], object]


class Reading(TypedDict, total=False):
    """How a graph is taken in. All but `loops` are for files."""

    loops: Literal["keep", "ignore"] | None
    format: str | None
    header: bool | None
    columns: tuple[str | int, str | int] | None
    exact_names: bool
    sheet: str | None


class Running(Reading, total=False):
    """How a call runs."""

    time_limit: float | timedelta | None
    threads: int | None
    progress: bool | Watcher | None


class Options(Running, total=False):
    """The keywords of every question. One that is None has the command's default.

    optimal: Only the smallest covers or dominating sets, or the largest sets of the other kinds.
        Weights then add, and each optimal set counts once.
    weights: A mapping from vertices (from pairs, for matchings) to weights, or the name of the
        attribute that holds them. A set counts as the product of its members' weights, and a
        member without one weighs 1. A float stands for its shortest decimal: 0.1 is 1/10.
    fugacity: One weight for every member.
    file_weights: Whether to take the weights from the graph's own file.
    unweighted: Whether to optimise the size, although the graph's file has weights.
    method: "auto" is exact where that takes up to about 5 seconds, and otherwise an estimate.
    engine: Forces one way to an exact answer, to check it by another.
    relative_error, samples, confidence: When an estimate stops, and what its interval covers.
    seed: The seed of every random choice. It is 1 unless given, so calls repeat their answers.
    time_limit: Seconds for each graph. Without it, only an estimate stops, within a minute.
    memory_limit: Bytes, or text such as "4GiB". The default is half of what is free.
    threads: The default is RAYON_NUM_THREADS, or one for each core.
    progress: True shows it on standard error. A function gets the stage and the share done or None.
    loops, format, header, columns, exact_names, sheet: See `Graph`.
    """

    optimal: bool
    weights: Mapping[Any, Weight] | str | None
    fugacity: Weight
    file_weights: bool
    unweighted: bool
    method: Literal["auto", "exact", "estimate", "sequential"] | None
    engine: Literal["best", "branching", "sweep", "slices"] | None
    relative_error: float | None
    samples: int | None
    confidence: float | None
    seed: int | None
    memory_limit: float | str | None


_READING = frozenset(Reading.__annotations__)


def split_reading(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords of `Reading`, and the others."""
    rest = dict(keywords)
    return {key: rest.pop(key) for key in _READING.intersection(keywords)}, rest


def refuse_unknown(keywords: Mapping[str, Any], *known: str) -> None:
    """Raises what Python would for a keyword that a function does not have."""
    for key in keywords:
        if key not in known:
            raise TypeError(f"unexpected keyword {key!r}")


def whole(name: str, value: int | None, least: int = 0, bits: int = 64) -> int | None:
    """The value of a keyword that is None or a whole number."""
    if value is None:
        return None
    if not hasattr(value, "__index__") or not least <= operator.index(value) < 1 << bits:
        raise InputError(f"{name}={value!r}: give a whole number, from {least} to 2**{bits} - 1")
    return operator.index(value)


def running(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that `Running` adds to `Reading`, all present."""
    names = ("time_limit", "threads", "progress")
    refuse_unknown(keywords, *names)
    whole("threads", keywords.get("threads"), least=1)
    return {name: keywords.get(name) for name in names}


class Progress:
    """Turns the keyword `progress` into a function or None, and clears its line at the end."""

    def __init__(self, keywords: dict[str, Any]) -> None:
        self._width = 0
        wanted = keywords.get("progress")
        if wanted is not None and not callable(wanted):
            keywords["progress"] = self._show if wanted else None
            self._started = time.monotonic()

    def _show(self, stage: str, share: float | None) -> None:
        line = stage if share is None else f"{stage}: {share:.0%}"
        line = f"{time.monotonic() - self._started:.0f}s {line}"
        print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = len(line)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0
