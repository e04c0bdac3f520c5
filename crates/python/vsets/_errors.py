"""The exceptions and the warning."""

import sys
import warnings
from typing import Any


class Error(Exception):
    """The base of the exceptions of vsets."""


class InputError(Error, ValueError):
    """A graph, file, weight or keyword is not valid. The command would exit with 2."""


class NoAnswerError(Error):
    """There is no trustworthy answer within the limits. The command would exit with 3.

    `result` holds what is certain, such as a `Count` with only its `log10_bounds`, or else None.
    """

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class InexactError(Error, TypeError):
    """A number was asked of a result that is not exactly that number."""


class InternalError(Error, RuntimeError):
    """A fault in vsets itself."""


class Note(UserWarning):
    """Something that may change the answer, and that the command would print as a note."""


def warn(message: str) -> None:
    """Issues a `Note`, and blames the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Note, stacklevel=level)
