"""These tests need conda-forge or npm, or take minutes. `./dev test-all` runs them."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def conda():
    """The directory of the conda-forge environment's programs."""
    assert "RANKBOUND_CONDA" in os.environ, "run these tests through ./dev test-all"
    return Path(os.environ["RANKBOUND_CONDA"]).resolve() / "bin"
