import gc
from contextlib import closing

import pytest
from django.conf import settings
from django.db import connection
from django.db.models.signals import post_migrate
from filelock import FileLock

from judging import tasks
from rings.models import User
from rings.security import rates
from tests.settings import postgres
from tests.support.driving import make_ring
from tests.support.installation import Installation
from tests.support.mailbox import Mailbox
from tests.support.panel import Panel
from tests.support.server import FakeServer
from tournaments import signals

pytest_plugins = ["pytester", "tests.support.processes"]

# They would be made afresh after every test, and rights here come from roles.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
# This process has no worker to read a nudge. `drain` does the work.
signals.work_owed.disconnect(tasks.nudge)


def pytest_collection_modifyitems(items):
    """The slow files first, so that no process is left alone with one at the end."""
    slow = "runtime", "browser", "faults", "security", "cli"
    items.sort(key=lambda item: item.path.parent.name not in slow)
    gc.freeze()  # Or the collector would walk through every module, again and again.
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _fresh_rates():
    rates.storage.reset()


@pytest.fixture
def server():
    with FakeServer() as server:
        yield server


@pytest.fixture
def panel(server):
    return Panel(server)


@pytest.fixture
def smtp():
    with closing(Mailbox()) as mailbox:
        yield mailbox


@pytest.fixture
def mail(smtp, settings):
    """This process sends its mail to a real SMTP server."""
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.MAIL_SERVER, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", smtp.port
    return smtp


@pytest.fixture
def db(request, django_db_setup, django_db_blocker):
    """An empty database. On SQLite it is rolled back, unless the test asks for real commits."""
    marked = request.node.get_closest_marker("django_db")
    if postgres or marked or "transactional_db" in request.fixturenames:
        if not marked:  # A fixture that is asked for this late would still get a transaction.
            request.applymarker(pytest.mark.django_db(transaction=True))
        yield request.getfixturevalue("transactional_db")
        return
    with django_db_blocker.unblock(), connection.undone_afterwards():
        yield


@pytest.fixture
def ring(db, panel):
    return make_ring(panel.ring_file())


@pytest.fixture
def owner(db, client):
    user = User.objects.create_superuser("owner@example.com", "correct horse 9", name="Owner")
    client.force_login(user)
    return user


@pytest.fixture(scope="session")
def _shared(tmp_path_factory, worker_id):
    """A folder for all processes of this test run."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session", autouse=True)
def _cache(_shared):
    """A luck figure takes seconds to work out."""
    (_shared / "cache").mkdir(exist_ok=True)
    (settings.HOME / "cache").symlink_to(_shared / "cache")


@pytest.fixture(scope="session")
def _first_use(tmp_path_factory, _shared):
    """Migrating takes seconds. Each process has its own PostgreSQL, but they can share SQLite."""
    folder = tmp_path_factory.mktemp("first-use") if postgres else _shared
    first = Installation(folder, postgres=postgres, warm=True)
    with FileLock(folder / "first-use.lock"), closing(first):
        if not first.home.exists():
            first.run("check")
    return first


@pytest.fixture
def verdion(_first_use, tmp_path):
    installation = Installation(tmp_path, postgres=postgres, like=_first_use, warm=True)
    with closing(installation):
        yield installation


def pytest_terminal_summary(terminalreporter):
    if skipped := terminalreporter.stats.get("skipped"):
        terminalreporter.write_sep("!", f"{len(skipped)} TESTS DID NOT RUN", red=True, bold=True)
        for reason in {report.longrepr[2] for report in skipped}:
            terminalreporter.write_line(reason, red=True)
