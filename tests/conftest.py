"""Fixtures for the tests that run the real programs."""

import functools

import pytest

from support import programs


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """The generated gRPC code: api.EvaluateRequest, api.EvaluationServiceStub and so on."""
    return programs.generate_api(tmp_path_factory.mktemp("api"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server that tests share. Give what you create a name of its own."""
    with programs.Server(tmp_path_factory.mktemp("server")) as shared:
        yield shared


@pytest.fixture
def start_server(tmp_path):
    """Starts servers with the given flags, all on this test's one data directory."""
    started = []

    def start(*flags, **options):
        started.append(programs.Server(options.pop("home", tmp_path), *flags, **options))
        return started[-1]

    yield start
    for each in started:
        each.kill()


@pytest.fixture
def rankbound(tmp_path):
    """Runs the command in a scratch directory; see programs.rankbound."""
    return functools.partial(programs.rankbound, cwd=tmp_path)
