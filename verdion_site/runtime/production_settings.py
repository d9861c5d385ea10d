"""The settings that DATABASE_URL, REDIS_URL and VERDION_MAIL_URL bring.

Each may hold a password, so no message quotes any part of one.
"""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import parse_qs, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from verdion_site.runtime import numbers

SHORTEST_SECRET = 32
_MAKE_ONE = 'python3 -c "import secrets; print(secrets.token_urlsafe(50))"'
_ENCODE = "Percent-encode special characters in the password."
_FREE_TEXT_OPTION = re.compile(r"[?&](?:user|pass|host|ssl|options|\w*name)\w*=[^&]*")


def secret(env: environ.Env) -> str:
    """Never made up, since every process has to have the same one, today and after a restore."""
    given: str = env.str("VERDION_SECRET_KEY", default="")
    if len(given) < SHORTEST_SECRET:
        fault = f"has under {SHORTEST_SECRET} characters" if given else "is not set"
        raise ImproperlyConfigured(
            f"VERDION_SECRET_KEY {fault}, and DATABASE_URL needs it. To make one: {_MAKE_ONE}"
        )
    return given


def database(env: environ.Env) -> dict[str, Any]:
    fault = ImproperlyConfigured(
        "DATABASE_URL is an address such as postgresql://name:password@host:5432/verdion. "
        + _ENCODE
    )
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://")):
        raise fault
    try:
        given: dict[str, Any] = env.db_url("DATABASE_URL")
    except ValueError:
        raise fault from None
    # This address alone is read rightly with a bare # in its password.
    if not given.get("NAME") or _password_spills(env.str("DATABASE_URL").replace("#", "")):
        raise fault
    options = {
        "connect_timeout": 5,
        "tcp_user_timeout": 30_000,
        # A frozen process must not keep its locks. No query here is worth compiling.
        "options": "-c idle_in_transaction_session_timeout=30s -c jit=off",
        "prepare_threshold": 2,
        "pool": {
            "min_size": 1,
            "max_size": numbers.read(env, "VERDION_POOL_SIZE", 10, least=1),
            "timeout": 10,
            # The waits between attempts double. Giving up soon lets the next request start afresh.
            "reconnect_timeout": 3,
        },
    }
    return given | {
        "ENGINE": "verdion_site.postgres",
        "OPTIONS": options | given.get("OPTIONS", {}),
    }


def redis(url: str) -> dict[str, Any]:
    if not (url.startswith(("redis://", "rediss://")) and _names_a_server(url, or_localhost=True)):
        raise ImproperlyConfigured(
            f"REDIS_URL is an address such as redis://name:password@host:6379/0. {_ENCODE}"
        )
    # Celery takes any other word to mean that nothing is checked.
    if {*parse_qs(urlsplit(url).query).get("ssl_cert_reqs", [])} - {"required", "optional", "none"}:
        raise ImproperlyConfigured("In REDIS_URL, ssl_cert_reqs is required, optional or none.")
    checked = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    patience = {"socket_connect_timeout": 2, "socket_timeout": 15}
    return {
        "CHANNEL_LAYERS": {
            "default": {
                "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
                "CONFIG": {"hosts": [{"address": url, **patience}], "prefix": "verdion"},
            }
        },
        "CELERY_BROKER_URL": url,
        # Left alone, Celery trusts any certificate. Redis's other clients check by themselves.
        "CELERY_BROKER_USE_SSL": checked if url.startswith("rediss://") else False,
        # A message is only a nudge, so it is worth neither a wait nor a second delivery.
        "CELERY_BROKER_TRANSPORT_OPTIONS": {
            **patience,
            "max_retries": 0,
            "ack_emulation": False,
            "priority_steps": [0],
        },
        "CELERY_TASK_PUBLISH_RETRY": False,
        "CELERY_BROKER_CONNECTION_MAX_RETRIES": None,
        "CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP": True,
        "CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS": False,
        # A busy worker leaves the messages to an idle one.
        "CELERY_WORKER_DISABLE_PREFETCH": True,
    }


def mail(url: str) -> dict[str, Any]:
    if not url.startswith(("smtp://", "smtp+tls://", "smtp+ssl://")):
        raise ImproperlyConfigured("VERDION_MAIL_URL starts smtp://, smtp+tls:// or smtp+ssl://.")
    if not _names_a_server(url):
        raise ImproperlyConfigured(
            f"VERDION_MAIL_URL is an address such as smtp+tls://name:password@host:587. {_ENCODE}"
        )
    given: dict[str, Any] = environ.Env.email_url_config(url)
    usual = 465 if given.get("EMAIL_USE_SSL") else 587 if given.get("EMAIL_USE_TLS") else 25
    return given | {"EMAIL_PORT": given["EMAIL_PORT"] or usual}


def _names_a_server(url: str, or_localhost: bool = False) -> bool:
    try:
        address = urlsplit(url)
        _ = address.port
    except ValueError:  # Its message quotes what it took for a port.
        return False
    return bool(address.hostname or or_localhost) and not _password_spills(url)


def _password_spills(url: str) -> bool:
    """A bare / ? or # ends the host early, and part of the password is then taken for it."""
    return bool(re.search("[/?#].*@", _FREE_TEXT_OPTION.sub("", url).partition("://")[2]))
