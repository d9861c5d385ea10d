import pytest

from tests.support.identity_provider import identity_provider


@pytest.fixture(scope="package")
def _provider():
    with identity_provider() as provider:
        yield provider


@pytest.fixture
def sso(_provider, owner, settings):
    settings.SSO = _provider.settings(domains=("example.com",))
    return _provider
