"""The settings that DATABASE_URL and REDIS_URL bring."""

from __future__ import annotations

from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

SHORTEST_SECRET = 32
_MAKE_ONE = 'python3 -c "import secrets; print(secrets.token_urlsafe(50))"'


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
        "Percent-encode special characters in the password."
    )
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://")):
        raise fault
    try:
        given: dict[str, Any] = env.db_url("DATABASE_URL")
    except ValueError:
        raise fault from None
    if not given.get("NAME"):
        raise fault
    options = {
        "connect_timeout": 5,
        "tcp_user_timeout": 30_000,
        # A frozen process must not keep its locks. No query here is worth compiling.
        "options": "-c idle_in_transaction_session_timeout=30s -c jit=off",
        "prepare_threshold": 2,
        "pool": {
            "min_size": 1,
            "max_size": env.int("VERDION_POOL_SIZE", default=10),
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
    if not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL is an address such as redis://host:6379/0.")
    patience = {"socket_connect_timeout": 2, "socket_timeout": 15}
    return {
        "CHANNEL_LAYERS": {
            "default": {
                "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
                "CONFIG": {"hosts": [{"address": url, **patience}], "prefix": "verdion"},
            }
        },
        "CELERY_BROKER_URL": url,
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
