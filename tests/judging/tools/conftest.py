import pytest

from tests.support.server import FakeServer


@pytest.fixture
def site():
    with FakeServer() as site:
        yield site
