"""The product's settings, on a throwaway data folder."""

import os
import tempfile

_home = tempfile.TemporaryDirectory(prefix="verdion-tests-")
for name in [name for name in os.environ if name.startswith("VERDION_")]:
    del os.environ[name]
os.environ |= {"VERDION_HOME": _home.name, "VERDION_RETRY_SECONDS": "0"}

from verdion_site.settings import *  # noqa: E402, F403
from verdion_site.settings import DATABASES, MIDDLEWARE  # noqa: E402

SECRET_KEY = "for tests only"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A file, as in the product: threads cannot share a database in memory.
DATABASES["default"]["TEST"] = {"NAME": f"{_home.name}/test.sqlite3"}
# Each test client would begin by listing every static file. Tests of real servers cover those.
MIDDLEWARE.remove("servestatic.middleware.ServeStaticMiddleware")
