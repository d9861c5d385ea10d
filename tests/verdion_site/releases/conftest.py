import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.installation import Installation

NEURONS = "http://neurons.test"


@pytest.fixture
def released(request, tmp_path, panel):
    """A data folder with the database of the release that the test, or else its module, names."""

    def as_proxy(handler):
        handler.received.path = handler.received.path.removeprefix(NEURONS)
        return panel.answer(handler)

    release = getattr(request, "param", None) or request.module.RELEASE
    dump = Path(__file__).with_name(f"{release}.sql")
    with closing(Installation(tmp_path, warm=True)) as verdion:
        verdion.home.mkdir()
        (verdion.home / "secret.key").write_text("for tests only")
        with closing(sqlite3.connect(verdion.home / "verdion.sqlite3")) as database:
            database.executescript(dump.read_text("utf-8"))
        # Weights belong to a neuron's address, so that has to stay as it was.
        panel.server.play(as_proxy)
        verdion.env |= {"http_proxy": panel.server.url, "no_proxy": "localhost"}
        yield verdion
