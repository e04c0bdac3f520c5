"""Every test fails on a note that it does not expect."""

import warnings

import pytest

import vsets


@pytest.fixture(autouse=True)
def notes_are_errors() -> None:
    warnings.simplefilter("error", vsets.Note)
