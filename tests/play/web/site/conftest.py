import pytest
from support.page_engine import PageEngine

from gin_agents.play.web.site import write_site


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    write_site(site)
    engine = PageEngine(site)
    with engine.process:
        yield engine
