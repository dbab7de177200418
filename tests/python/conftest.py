"""The Python client, straight from the checkout."""

import importlib
import os

import pytest

from support import programs


@pytest.fixture(autouse=True)
def build_under_test(monkeypatch):
    for name in [name for name in os.environ if name.startswith("RANKBOUND_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RANKBOUND_SERVER_PROGRAM", str(programs.BUILD / "rankbound-server"))


@pytest.fixture
def rb(monkeypatch):
    """The package, with no server named in the environment. Training is seeded by default."""
    package = importlib.import_module("rankbound")
    monkeypatch.setitem(package.train.__kwdefaults__, "seed", 1)
    return package


@pytest.fixture(params=["pandas", "polars"])
def frames(request):
    """Each library of frames that this Python has. Debian has no polars."""
    return pytest.importorskip(request.param)
