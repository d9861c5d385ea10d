"""The product's settings, on throwaway data: SQLite, or PostgreSQL if TEST_DATABASE says so."""

import atexit
import os
import tempfile

from platformdirs import user_cache_path

from judging.sandbox import build
from tests.support.services import Postgres

_home = tempfile.TemporaryDirectory(prefix="verdion-tests-")
for name in list(os.environ):
    if name.startswith(("VERDION_", "DATABASE_URL", "REDIS_URL")):
        del os.environ[name]
os.environ |= {"VERDION_HOME": _home.name, "VERDION_RETRY_SECONDS": "0"}
# One build of the sandbox serves every process, and later runs of the tests too.
os.environ["VERDION_SANDBOX_FOLDER"] = str(user_cache_path("verdion-tests") / build.name())

postgres = {"sqlite": lambda: None, "postgresql": Postgres}[os.getenv("TEST_DATABASE", "sqlite")]()
if postgres:
    atexit.register(postgres.close)
    os.environ |= {"DATABASE_URL": postgres.url("postgres"), "VERDION_SECRET_KEY": "for tests " * 6}

from verdion_site.settings import *  # noqa: E402, F403
from verdion_site.settings import DATABASES, MIDDLEWARE  # noqa: E402

SECRET_KEY = "for tests only"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not postgres:
    # A file, as in the product: threads cannot share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home.name}/test.sqlite3"}
    DATABASES["default"]["ENGINE"] = "tests.support.rollback"
# Each test client would begin by listing every static file. Tests of real servers cover those.
MIDDLEWARE.remove("servestatic.middleware.ServeStaticMiddleware")
