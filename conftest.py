"""Settings for the doctests in src. The tests' own fixtures are in tests/conftest.py."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _doctest_folder(request):
    """Run each doctest in a folder of its own that has `examples/`, so that it may write files."""
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        shutil.copytree(Path(__file__).parent / "examples", folder / "examples")
        request.getfixturevalue("monkeypatch").chdir(folder)
