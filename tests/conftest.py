"""Fixtures for the tests that run the real programs."""

import functools
import shutil
import time

import pytest

from support import programs
from support.postgres import Postgres


def pytest_addoption(parser):
    parser.addoption(
        "--postgres",
        action="store_true",
        help="run the tests that start servers, with PostgreSQL in place of SQLite",
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("--postgres"):
        items[:] = [
            item
            for item in items
            if "database_for" in item.fixturenames and not item.get_closest_marker("one_store")
        ]


@pytest.fixture(autouse=True)
def within_one_day():
    """A monitor's windows close at midnight in UTC, so no test starts just before it."""
    left = -time.time() % 86_400
    if left < 180:
        time.sleep(left + 1)


@pytest.fixture(scope="session")
def postgres():
    """A server that tests share, so it must keep running."""
    with Postgres() as shared:
        yield shared


@pytest.fixture(scope="session")
def database_for(request):
    """Gives the settings by which all servers of one home directory share a store."""
    if not request.config.getoption("--postgres"):
        return lambda home: {}
    shared = request.getfixturevalue("postgres")
    return functools.cache(lambda home: {"RANKBOUND_DATABASE": shared.new_store()})


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """The generated gRPC code: api.EvaluateRequest, api.EvaluationServiceStub and so on."""
    return programs.generate_api(tmp_path_factory.mktemp("api"))


@pytest.fixture(scope="session")
def server(tmp_path_factory, database_for):
    """A server that tests share. Give what you create a name of its own."""
    home = tmp_path_factory.mktemp("server")
    with programs.Server(home, env=database_for(home)) as shared:
        yield shared


@pytest.fixture
def start_server(tmp_path, database_for):
    """Starts servers with the given flags, all on this test's one data directory."""
    started = []

    def start(*flags, home=tmp_path, env=None, **options):
        database = {} if "--stateless" in flags else database_for(home)
        started.append(programs.Server(home, *flags, env={**database, **(env or {})}, **options))
        return started[-1]

    yield start
    for each in started:
        each.kill()


@pytest.fixture
def rankbound(tmp_path):
    """Runs the command in a scratch directory; see programs.rankbound."""
    return functools.partial(programs.rankbound, cwd=tmp_path)


@pytest.fixture
def open_stored(start_server, tmp_path, database_for):
    """Starts a server on a database of tests/data/databases, moved to PostgreSQL if need be."""

    def start(name):
        (tmp_path / "data").mkdir()
        shutil.copy(programs.DATA / "databases" / name, tmp_path / "data" / "rankbound.db")
        for url in database_for(tmp_path).values():
            flags = ("--data", tmp_path / "data", "--database", url)
            programs.server_program("migrate", *flags, status=0)
        return start_server()

    return start
