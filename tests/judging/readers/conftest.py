import pytest

from judging.readers import isolation


@pytest.fixture(autouse=True)
def in_this_process(request, monkeypatch):
    """A process for each file would be slow. test_isolation.py starts them."""
    if request.path.name != "test_isolation.py":
        monkeypatch.setattr(isolation, "run_isolated", lambda read, *arguments: read(*arguments))
