"""Matrices and arrays of edges: those of numpy and scipy, and lists of lists."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

from . import _native
from ._errors import InputError
from ._libraries import Taken

_CHOOSE = "say which with vsets.Graph.from_matrix(...) or vsets.Graph.from_edges(...)"
_MAX_ROWS = 2**31 - 1


def _is_sparse(array: Any) -> bool:
    return hasattr(array, "tocsr")


def _is_square_list(rows: Any) -> bool:
    """Whether it is a list of lists of numbers in the shape of a matrix."""
    return (
        isinstance(rows, list)
        and bool(rows)
        and all(isinstance(row, list) and len(row) == len(rows) for row in rows)
        and all(isinstance(entry, numbers.Number) for row in rows for entry in row)
    )


def is_array(source: Any) -> bool:
    """Whether `source` has to be told apart as a matrix or as edges."""
    return hasattr(source, "shape") and hasattr(source, "dtype") or _is_square_list(source)


def _shape(array: Any) -> tuple[int, ...]:
    if hasattr(array, "shape"):
        return tuple(array.shape)
    lengths = {len(row) for row in array} or {0}
    if len(lengths) > 1:
        raise InputError("the rows of the matrix differ in length")
    return len(array), lengths.pop()


def _check_entries(entries: Any) -> None:
    if entries.dtype.kind not in "biufc":
        raise InputError(f"a matrix holds numbers, and this one holds {entries.dtype}")
    if entries.dtype.kind in "fc" and (entries != entries).any():  # noqa: PLR0124
        raise InputError("the matrix holds NaN, which is neither an edge nor the lack of one")


def matrix(array: Any) -> tuple[_native.Structure, bool]:
    """The graph with an edge for each entry other than zero, and whether those are symmetric."""
    shape = _shape(array)
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] > _MAX_ROWS:
        raise InputError(f"an adjacency matrix is square, and this one has the shape {shape}")
    if _is_sparse(array):
        rows = array.tocsr()
        if not (rows.has_canonical_format and rows.data.all()):
            rows = rows.copy()
            rows.sum_duplicates()
            rows.eliminate_zeros()
        _check_entries(rows.data)
        columns = rows.indices[: rows.nnz].astype("int32", copy=False)
        return _native.from_sparse(rows.indptr.astype("uint64").tobytes(), columns.tobytes())
    if hasattr(array, "astype") and hasattr(array, "tobytes"):
        _check_entries(array)
        return _native.from_dense(shape[0], (array != 0).tobytes())
    entries = [entry for row in array for entry in row]
    if not all(isinstance(it, numbers.Number) and it == it for it in entries):  # noqa: PLR0124
        raise InputError("a matrix holds numbers, and no NaN")
    return _native.from_dense(shape[0], bytes(map(bool, entries)))


def edges(array: Any) -> Any:
    """The rows of an array as Python's own values. Any other iterable stays as it is."""
    return array.tolist() if hasattr(array, "tolist") else array


def _may_be_matrix(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether a list of two pairs could as well be the matrix of two vertices."""
    (a, b), (c, d) = rows
    return {a, b, c, d} <= {0, 1} or (a == d == 0 and b == c)


def take(array: Any) -> Taken:
    """The graph of an array that can be only a matrix, or only edges."""
    shape = _shape(array)
    if not _is_sparse(array):
        if shape == (2, 2) and (not isinstance(array, list) or _may_be_matrix(array)):
            raise InputError(f"a 2 x 2 array may be an adjacency matrix or two edges; {_CHOOSE}")
        if shape[1:] == (2,) or shape == (0,):
            return _native.from_edges((), edges(array))
        if len(shape) != 2 or shape[0] != shape[1]:
            raise InputError(
                f"an array of the shape {shape} is neither a square adjacency matrix nor edges, "
                "which have a row each and two columns"
            )
    structure, is_symmetric = matrix(array)
    if shape == (3, 3) and not _is_sparse(array):
        # Three edges with their weights may well have no zero, so the values have to agree too.
        rows = edges(array)
        is_symmetric = rows == [list(column) for column in zip(*rows, strict=True)]
    if not is_symmetric:
        raise InputError(
            "this array is not symmetric, so it may be a directed graph, one triangle of a matrix, "
            f"a bipartite graph's two sides or rows of edges; {_CHOOSE}"
        )
    return structure, range(shape[0])
