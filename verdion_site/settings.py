import sys
from pathlib import Path
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from verdion_site.runtime import (
    data_folder,
    logs,
    numbers,
    production_settings,
    proxies,
    sign_in_settings,
)

env = environ.Env()
proxies.exempt_this_machine()

HOME = data_folder.folder()
# A wheel has templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

POSTGRES = bool(env.str("DATABASE_URL", default=""))
REDIS_URL = env.str("REDIS_URL", default="")
if REDIS_URL and not POSTGRES:
    raise ImproperlyConfigured("REDIS_URL needs DATABASE_URL: many workers cannot share SQLite.")

SECRET_KEY = (
    production_settings.secret(env)
    if POSTGRES
    else env.str("VERDION_SECRET_KEY", default=data_folder.secret())
)
SECRET_KEY_FALLBACKS = env.list("VERDION_OLD_SECRET_KEYS", default=[])
DEBUG = env.bool("VERDION_DEBUG", default=False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("VERDION_HOSTS", default=[])]

# Where people reach Verdion, for links. A request's Host header is never trusted with a token.
PUBLIC_URL = env.str("VERDION_URL", default="").rstrip("/")
LOCAL_URL = "http://127.0.0.1:8000"  # `serve` sets the real one
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL:
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured("VERDION_URL is an address such as https://verdion.example.com.")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# Verdion speaks no TLS itself, so an https address means production, behind a proxy.
BEHIND_PROXY = _public.scheme == "https"
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

MAIL_SERVER = bool(env.str("VERDION_MAIL_URL", default=""))
if MAIL_SERVER:
    vars().update(production_settings.mail(env.str("VERDION_MAIL_URL")))
    if REDIS_URL and not PUBLIC_URL:
        raise ImproperlyConfigured("VERDION_URL is not set, and the links in e-mails need it.")
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = env.str(
    "VERDION_MAIL_FROM", default=f"Verdion <verdion@{_public.hostname or 'localhost'}>"
)

INSTALLED_APPS = [
    "verdion_site",
    "judging",
    "tournaments",
    "rings",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "verdion_site.middleware.refuse_unfit",
    "verdion_site.middleware.store_durably",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "verdion_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "verdion_site.pages.tags",
                "verdion_site.pages.captions",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "rings.access.navigation",
                "rings.access.ways_in",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "verdion.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction fails at once if another wrote after its first read.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # Every worker thread keeps a connection, so each gets a small cache.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; "
            "PRAGMA cache_size=-500; PRAGMA secure_delete=ON",
        },
    }
}
if POSTGRES:
    DATABASES["default"] = production_settings.database(env)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if not REDIS_URL:  # Processes in production have no folder, and so cache in memory.
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
            "LOCATION": HOME / "cache",
        }
    }

CELERY_BROKER_URL = "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.01}
CELERY_TASK_IGNORE_RESULT = True
# Or each task would open SQLite afresh, and read its whole schema. A pool wants its own back.
CELERY_DB_REUSE_MAX = None if POSTGRES else 10**9
# Threads start as they are needed. There have to be enough that hung calls starve no others.
CELERY_WORKER_CONCURRENCY = 256
# With any limit, the memory transport stalls for seconds each time that the limit is reached.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_TASK_DEFAULT_QUEUE = "calls"
# A queue of its own, so that slow calls cannot starve it.
SCHEDULING_QUEUE = "scheduling"
CELERY_TASK_ROUTES = {
    "judging.tasks.work": {"queue": CELERY_TASK_DEFAULT_QUEUE},
    "judging.tasks.*": {"queue": SCHEDULING_QUEUE},
}
SWEEP_SECONDS = 0.5
CELERY_BEAT_SCHEDULE = {
    name: {"task": f"judging.tasks.{name}", "schedule": seconds, "options": {"expires": 30}}
    for name, seconds in (("sweep", SWEEP_SECONDS), ("tend", 1))
}
if REDIS_URL:
    vars().update(production_settings.redis(REDIS_URL))
# How long a dead worker's calls wait before they are made again.
LEASE_SECONDS = numbers.read(env, "VERDION_LEASE_SECONDS", 30.0, least=1.0)
# Work that lies this long with nobody on it fails the readiness check.
STALLED_SECONDS = numbers.read(env, "VERDION_STALLED_SECONDS", 120.0, least=0.0)
# The first wait before a failed call is tried again. Each further wait doubles.
RETRY_SECONDS = numbers.read(env, "VERDION_RETRY_SECONDS", 1.0, least=0.0)

SANDBOX = env.str("VERDION_SANDBOX", default="") or "webassembly"
if SANDBOX not in ("webassembly", "bubblewrap"):
    raise ImproperlyConfigured("VERDION_SANDBOX is webassembly or bubblewrap.")
SANDBOX_FOLDER = Path(env.str("VERDION_SANDBOX_FOLDER", default="") or HOME / "sandbox").absolute()
# For bubblewrap. By default it is the Python beneath Verdion's own environment.
SANDBOX_PYTHON = env.str("VERDION_SANDBOX_PYTHON", default="") or str(
    Path(sys.base_prefix, "bin", "python{}.{}".format(*sys.version_info))
)

AUTH_USER_MODEL = "rings.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
SSO = sign_in_settings.single_sign_on(env)
_passwords = sign_in_settings.passwords(env, SSO)
PASSWORDS, SECOND_FACTOR_REQUIRED = _passwords != "off", _passwords == "with-second-factor"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore ports, so the usual names would clash with any other Django app on localhost.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "verdion_session", "verdion_csrf"
# Well past the longest task, so that an over-long one comes back in its form with a message.
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "verdion_site.runtime.large_uploads.NamelessFileHandler",
]
DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000_000
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

TIME_ZONE = "UTC"
USE_I18N = False
LOGGING = logs.configuration(
    env.str("VERDION_LOG_FORMAT", default="json" if REDIS_URL else "plain"),
    env.str("VERDION_LOG_LEVEL", default="info" if REDIS_URL else "warning"),
)
