import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def temporary(tmp_path_factory, monkeypatch):
    """Runs each test in an empty folder, and fails it if a temporary file is left."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(tmp_path_factory.mktemp("work"))
    yield folder
    assert [path for path in folder.rglob("*") if path.is_file()] == []
