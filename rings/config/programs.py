"""The `python` neurons that installed packages offer."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points


@cache
def installed_programs() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="verdion.programs")}
