"""These tests need conda-forge or npm, or take minutes. `./dev test-all` runs them."""

import os
from pathlib import Path

import pytest

from support.programs import BUILD, ROOT


@pytest.fixture(scope="session")
def conda():
    """The directory of the conda-forge environment's programs."""
    assert "RANKBOUND_CONDA" in os.environ, "run these tests through ./dev test-all"
    return Path(os.environ["RANKBOUND_CONDA"]).resolve() / "bin"


@pytest.fixture(scope="session")
def environment(conda):
    return {
        "PYTHONPATH": str(ROOT / "client/python"),
        "PYSPARK_PYTHON": str(conda / "python"),
        "JAVA_HOME": str(conda.parent / "lib/jvm"),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "RANKBOUND_SERVER_PROGRAM": str(BUILD / "rankbound-server"),
    }
