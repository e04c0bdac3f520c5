"""What all results share."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._errors import NoAnswerError

if TYPE_CHECKING:
    from typing_extensions import Self

MAX_SHOWN = 12


class Result:
    """Attributes with the names of the command's JSON fields. Those that do not apply are None."""

    failure: str | None = None
    """Why this is no trustworthy answer. Only the result inside a `NoAnswerError` has one."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields

    def as_dict(self) -> dict[str, Any]:
        """The attributes that apply, as for the row of a table."""
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}

    def _trusted(self) -> Self:
        if self.failure is not None:
            raise NoAnswerError(self.failure, self)
        return self


def shortened(parts: Iterable[str], total: int) -> str:
    """The first few of so many parts."""
    more = [f"and {total - MAX_SHOWN} more"] if total > MAX_SHOWN else []
    return ", ".join([*itertools.islice(parts, MAX_SHOWN), *more])


def html(heading: str, columns: Mapping[str, Iterable[str]], total: int, most: int = 40) -> str:
    """Text above a table of the first of so many rows."""
    from html import escape

    def row(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    text = f"<pre>{escape(heading)}</pre>"
    if not columns:
        return text
    rows = [row("td", it) for it in itertools.islice(zip(*columns.values(), strict=True), most)]
    if total > most:
        rows.append(row("td", [f"and {total - most} more"]))
    return f"{text}<table>{row('th', columns)}{''.join(rows)}</table>"
