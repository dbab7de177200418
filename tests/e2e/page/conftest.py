"""One browser for all tests of the page. A test has a wide screen, unless it asks for a phone."""

import pytest
from support import browser, browser_engines


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    started = browser_engines.start(tmp_path_factory.mktemp("downloads"))
    with started.driver:
        yield started


@pytest.fixture
def tab(request, engine):
    yield browser.Tab(engine, getattr(request, "param", browser.WIDE))
    engine.driver.get("about:blank")
