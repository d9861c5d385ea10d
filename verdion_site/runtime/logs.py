"""What is logged, and in which format."""

from __future__ import annotations

from typing import Any

from django.core.exceptions import ImproperlyConfigured

_FORMATS = {
    "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
    "json": {
        "()": "pythonjsonlogger.json.JsonFormatter",
        "fmt": "%(levelname)s %(name)s %(message)s",
        "rename_fields": {"levelname": "level", "name": "logger"},
        "timestamp": "time",
    },
}
_LEVELS = ("debug", "info", "warning", "error")


def configuration(format_: str, level: str) -> dict[str, Any]:
    for name, given, known in ("FORMAT", format_, _FORMATS), ("LEVEL", level, _LEVELS):
        if given.lower() not in known:
            raise ImproperlyConfigured(f"VERDION_LOG_{name} is one of: {', '.join(known)}.")
    ours = ("verdion_site", "judging", "tournaments", "rings")
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"chosen": _FORMATS[format_.lower()]},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
        # Below this, libraries log addresses, and an address can hold a token.
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "django": {"level": "ERROR", "handlers": []},
            # Its warnings can quote part of a channel's address. The outbox logs the cause.
            "apprise": {"propagate": False},
            # While Redis is away these print tracebacks by the second. Others say so in a line.
            **{name: {"level": "CRITICAL"} for name in ("channels_redis", "celery.beat")},
            **{name: {"level": level.upper()} for name in ours},
        },
    }
