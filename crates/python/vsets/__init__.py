"""Counts, samples, learns and teaches the sets of a graph that obey a local rule.

>>> import vsets
>>> vsets.count([(1, 2), (2, 3), (3, 1)], of="matchings").count
4

A graph is whatever `Graph` takes: one of networkx, igraph, rustworkx or Sage, an RDKit molecule, a
matrix, an iterable of edges or a path. Keywords are named as the flags of the command `vsets`, and
the attributes of results as the fields of its JSON.
"""

from . import _native
from ._counts import Count, Marginals, Samples, SizeEstimate
from ._discovery import Discovery, discover
from ._errors import Error, InexactError, InputError, InternalError, NoAnswerError, Note
from ._examples import Examples
from ._graph import Graph
from ._learning import Hypothesis, Learned, learn
from ._options import Options
from ._questions import count, count_many, iter_sets, marginals, sample
from ._teaching import Verdict, teach, verify

__version__ = _native.VERSION
__all__ = [
    "Count",
    "Discovery",
    "Error",
    "Examples",
    "Graph",
    "Hypothesis",
    "InexactError",
    "InputError",
    "InternalError",
    "Learned",
    "Marginals",
    "NoAnswerError",
    "Note",
    "Options",
    "Samples",
    "SizeEstimate",
    "Verdict",
    "count",
    "count_many",
    "discover",
    "iter_sets",
    "learn",
    "marginals",
    "sample",
    "teach",
    "verify",
]

# Tracebacks then show the names to catch.
for _kind in (Error, InexactError, InputError, InternalError, NoAnswerError, Note):
    _kind.__module__ = __name__
