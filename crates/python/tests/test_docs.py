"""The examples of the manual and of the docstrings."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import vsets

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "crates/python/README.md"])
def test_the_manual_holds(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert outcome.attempted and not outcome.failed


def test_the_docstrings_hold() -> None:
    names = [f"vsets.{it.name}" for it in pkgutil.iter_modules(vsets.__path__)]
    outcomes = [doctest.testmod(importlib.import_module(name)) for name in ["vsets", *names]]
    assert any(it.attempted for it in outcomes) and not any(it.failed for it in outcomes)
    assert all(getattr(vsets, name).__doc__ for name in vsets.__all__)
