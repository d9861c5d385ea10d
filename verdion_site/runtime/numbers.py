"""The settings that are numbers."""

import math
from contextlib import suppress
from typing import TypeVar

import environ
from django.core.exceptions import ImproperlyConfigured

Number = TypeVar("Number", int, float)


def read(env: environ.Env, name: str, default: Number, least: Number) -> Number:
    """`env.float` drops every letter, and so would take “2m” for two seconds."""
    with suppress(ValueError):
        number = type(default)(env.str(name, default="").strip() or default)
        if least <= number < math.inf:
            return number
    kind = "whole number" if isinstance(default, int) else "number"
    raise ImproperlyConfigured(f"{name} is a {kind} of {least:g} or more, such as {default:g}.")
