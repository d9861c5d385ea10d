"""The guest as WebAssembly. The build imports this, and keeps a snapshot of the memory.

No file of the standard library is there afterwards, so only what is imported now will exist.
"""

from __future__ import annotations

import gc
import importlib
import os
import pkgutil
import selectors
import sys
import time
import warnings
import zoneinfo
from asyncio.selector_events import BaseSelectorEventLoop
from contextlib import suppress
from typing import Any

import wit_world

# The builder adds the host's site-packages, none of which may get in.
sys.path[:] = [path for path in sys.path if path == "/0" or not path[1:].isdigit()]

from . import checking, main  # noqa: E402, F401

# They act when they are imported, or are of no use without a screen or a network.
_LEFT_OUT = {
    *("__main__", "antigravity", "this", "idlelib", "turtledemo", "tkinter", "test"),
    *("ensurepip", "venv", "pydoc_data", "_pyrepl"),
}


def _import_all(name: str) -> None:
    if name.rpartition(".")[2] not in _LEFT_OUT:
        with suppress(Exception):
            module = importlib.import_module(name)
            for each in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
                _import_all(each.name)


def _let_asyncio_run() -> None:
    """Its loop wakes itself through a socket, which only threads and signals would need."""

    def wait(_: object, timeout: float | None = None) -> list[Any]:
        time.sleep(3600 if timeout is None else max(timeout, 0))
        return []

    for name in "_make_self_pipe", "_close_self_pipe", "_write_to_self":
        setattr(BaseSelectorEventLoop, name, lambda _: None)
    setattr(selectors.DefaultSelector, "select", wait)  # noqa: B010


with warnings.catch_warnings(action="ignore"):
    for _name in *sorted(sys.stdlib_module_names), "_pytest", "packaging", "pygments.lexers.python":
        _import_all(_name)
    for _name in "pygments.lexers.diff", "pygments.formatters.terminal":
        _import_all(_name)
    importlib.import_module("sysconfig").get_config_vars()
_let_asyncio_run()
zoneinfo.reset_tzpath(["/zoneinfo"])
os.environ.clear()
sys.path.clear()
sys.path_importer_cache.clear()
gc.collect()
gc.freeze()  # Or a collection would copy every page of the snapshot.


class WitWorld(wit_world.WitWorld):
    def run(self, job: str) -> None:
        main.main(job, wit_world.tell)
