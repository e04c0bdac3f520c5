"""The results of the questions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import _native
from ._errors import InexactError, InputError
from ._numbers import Exact, log10, shown
from ._result import Result, html, shortened


class SizeEstimate(Result):
    """The estimated number of sets of one size. It is no number, so it cannot pass for one."""

    size: int
    estimate: str
    """The digits that it has earned, such as "7.9e19"."""
    log10: float
    log10_interval: tuple[float, float]

    def __repr__(self) -> str:
        return f"~{self.estimate}"


class _Answer(Result):
    of: str
    vertices: int
    edges: int
    weighted: bool
    size: int | None = None
    exact: bool
    method: str
    seed: int | None = None
    cut_short: bool | None = None
    """Whether an estimate was stopped before it was as precise as asked."""
    upper_end: str | None = None
    """Whether the upper end of an estimate's interval is "proved" or "assumed"."""


class Count(_Answer):
    """A count: exact, or an estimate with an interval.

    `count` is an int or a Fraction if the result is `exact`, and otherwise None. `int(result)` and
    `float(result)` raise `InexactError` for an estimate, whose value is in `log10`.
    """

    count: Exact | None
    optimum: Exact | None = None
    """With `optimal`, the size or total weight of the sets, if there are any."""
    estimate: str | None = None
    """The digits that an estimate has earned, such as "7.9e19"."""
    log10: float | None
    """None unless the count is above zero."""
    log10_interval: tuple[float, float] | None = None
    """The interval of an estimate, at its `confidence`."""
    log10_proved_interval: tuple[float, float] | None = None
    log10_lower_bound: float | None = None
    log10_bounds: tuple[float, float] | None = None
    """Bounds that hold for sure, unless the count is exact."""
    relative_error: float | None = None
    confidence: float | None = None
    samples: int | None = None
    checks: list[str] | None = None
    doubt: str | None = None
    by_size: dict[int, Any] | None = None
    """For each size its exact count, or a `SizeEstimate` for each size that an estimate reached."""
    minimum_cover_size: int | None = None
    minimum_covers: int | None = None
    seconds: float
    _noun: str
    _text: str | None = None

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields
        if not fields["exact"]:
            for row in (fields, *fields.get("by_size", ())):
                row["estimate"] = row.pop("count")
            self.count = None
            if "by_size" in fields:
                self.by_size = {row["size"]: SizeEstimate(row) for row in fields["by_size"]}

    def _exactly(self) -> Exact:
        if self.count is None:
            raise InexactError("this count is not exact; see its log10 and log10_interval")
        return self.count

    def __int__(self) -> int:
        count = self._exactly()
        if not isinstance(count, int):
            raise InexactError("this count is no whole number; its count is a Fraction")
        return count

    def __float__(self) -> float:
        return float(self._exactly())

    def __str__(self) -> str:
        if self.count is not None:
            optimum = "" if self.optimum is None else f", optimum {shown(self.optimum)}"
            return f"{shown(self.count)} {self._noun} (exact){optimum}"
        if self._text:
            return self._text
        known = f", log10 within {self.log10_bounds}" if self.log10_bounds else ""
        return f"an unknown number of {self._noun}{known}"

    def __repr__(self) -> str:
        heading = str(self).partition("\n")[0]
        if self.by_size:
            cells = (f"{size}: {_cell(it)}" for size, it in self.by_size.items())
            heading += f", by size {{{shortened(cells, len(self.by_size))}}}"
        return f"<Count: {heading}>"

    def plot(self, title: str | None = None) -> str:
        """The command's plot of the counts by size, as SVG. It leaves out those not above zero."""
        if self.by_size is None:
            raise InputError("a plot needs a count with by_size=True")
        points = [
            (size, it.log10, it.log10_interval)
            if isinstance(it, SizeEstimate)
            else (size, log10(it), None)
            for size, it in self.by_size.items()
            if isinstance(it, SizeEstimate) or it > 0
        ]
        return _native.size_plot(self._noun if title is None else title, points)

    def _repr_html_(self) -> str:
        if not self.by_size:
            return html(str(self), {}, 0)
        columns = {"size": map(str, self.by_size), "count": map(_cell, self.by_size.values())}
        return html(str(self), columns, len(self.by_size)) + self.plot()


def _cell(count: Exact | SizeEstimate) -> str:
    return repr(count) if isinstance(count, SizeEstimate) else shown(count)


class Marginals(_Answer):
    """The chance of each vertex, or of each edge of a matching, to be in a random set."""

    marginals: dict[Any, float]
    """Empty if no estimate can be trusted."""
    standard_errors: dict[Any, float] | None = None
    """Those of an estimate."""

    def _heading(self) -> str:
        how = "exact" if self.exact else "no answer" if self.failure else "estimated"
        return f"{self.of} ({how}{', cut short' if self.cut_short else ''})"

    def _cells(self) -> Iterable[str]:
        errors = self.standard_errors
        for member, chance in self.marginals.items():
            yield f"{chance:.4g} ± {errors[member]:.2g}" if errors else f"{chance:.6g}"

    def __repr__(self) -> str:
        cells = (f"{key!r}: {it}" for key, it in zip(self.marginals, self._cells(), strict=True))
        return f"<Marginals of {self._heading()}: {{{shortened(cells, len(self.marginals))}}}>"

    def _repr_html_(self) -> str:
        columns = {"member": map(repr, self.marginals), "chance": self._cells()}
        return html(f"marginals of {self._heading()}", columns, len(self.marginals))


class Samples(list[frozenset[Any]]):
    """A list of random sets."""

    exact: bool = True
    """Whether they follow their law exactly, as they do wherever an exact count is in reach."""
