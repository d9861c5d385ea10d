"""pytest, run on a check that has already been loaded."""

from __future__ import annotations

import asyncio
import inspect
import io
import os
import sys
import types
import unittest
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from . import modules
from .reading import Refusal
from .watching import Watch

SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)
_SKIPPING = "The solution tried to skip a test."
_FOLDER = Path("/tmp/pytest")
_LEFT_OUT = ("cacheprovider", "faulthandler", "junitxml", "pastebin", "doctest", "stepwise")


def has_tests(module: types.ModuleType) -> bool:
    return any(
        name.startswith(("test", "Test"))
        or (isinstance(each, type) and issubclass(each, unittest.TestCase))
        for name, each in vars(module).items()
        if callable(each)
    )


def run_tests(module: types.ModuleType, watch: Watch) -> None:
    """What goes wrong is added to `watch`. It stops at the first failure."""
    _FOLDER.mkdir(exist_ok=True)
    for name in modules.CHECK, "pytest.ini":
        (_FOLDER / name).touch()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-s", "--tb=no", "--no-header", "--no-summary", "--assert=plain", "--noconftest"]
    options += [f"--log-file={_FOLDER}/log"]
    options += [f"--basetemp={_FOLDER}/tmp", *(f"-pno:{name}" for name in _LEFT_OUT)]
    plugin = _Plugin(module, watch)
    pytest.main([str(_FOLDER / modules.CHECK), *options], plugins=[plugin])
    if plugin.left != 0 and not watch.errors:
        watch.errors.append(RuntimeError("The tests were stopped before they had all run."))


class _Plugin:
    def __init__(self, module: types.ModuleType, watch: Watch) -> None:
        self.module, self.watch = module, watch
        self.called = set(watch.called)
        self.left: int | None = None
        self.before = 0, 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.get_terminal_writer()._file = io.StringIO()

    def pytest_pycollect_makemodule(self, module_path: Path, parent: Any) -> pytest.Module:
        collector = pytest.Module.from_parent(parent, path=module_path)
        collector.obj = self.module
        return collector

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[pytest.Item] | None:
        is_solutions = getattr(obj, "__module__", "") == "solution"
        return [] if is_solutions or any(obj is each for each in self.called) else None

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            # A TypeError can come of the solution's values, as when they are a test's parameters.
            if not isinstance(error, TypeError):
                error = Refusal(f"pytest cannot collect the check's tests: {error}")
            self.watch.errors.append(error)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.left = len(session.items)

    def pytest_runtest_logstart(self) -> None:
        self.before = self.watch.assertions, len(self.watch.errors)

    def pytest_runtest_logfinish(self) -> None:
        self.left = (self.left or 0) - 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """`unittest` keeps only the reason of a skip, and not where it came from."""
        if isinstance(getattr(item, "instance", None), unittest.TestCase):
            add_skip = item.addSkip  # type: ignore[attr-defined]

            def note_skip(*given: Any, **more: Any) -> None:
                if _is_solutions(sys.exception()):
                    self.watch.errors.append(RuntimeError(_SKIPPING))
                add_skip(*given, **more)

            item.addSkip = note_skip  # type: ignore[attr-defined]

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool:
        """pytest itself runs no async test, and only warns of a test that returns False."""
        given = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
        returned = pyfuncitem.obj(**given)
        if inspect.iscoroutine(returned):
            returned = asyncio.run(returned)
        if returned is False:
            raise AssertionError("The test returned False.")
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        raised = call.excinfo.value if call.excinfo else None
        report = yield
        error = call.excinfo.value if call.excinfo else None
        if any(isinstance(each, SKIPS) and _is_solutions(each) for each in (raised, error)):
            self.watch.errors.append(RuntimeError(_SKIPPING))
        elif hasattr(report, "wasxfail"):
            # A test that is expected to fail counts neither way.
            self.watch.assertions, kept = self.before
            del self.watch.errors[kept:]
        elif isinstance(error, pytest.FixtureLookupError):
            self.watch.errors.append(
                Refusal(f"The check's {item.name} takes “{error.argname}”, which no fixture gives.")
            )
        elif report.failed:
            error = error or AssertionError(str(report.longrepr))
            self.watch.test = self.watch.test or item.name
            self.watch.errors.append(error)
        # A missing package does not end it, since a later test may still show the code wrong.
        if any(not isinstance(each, ModuleNotFoundError) for each in self.watch.errors):
            item.session.shouldfail = "failed"
        return report


def _is_solutions(error: BaseException | None) -> bool:
    return bool(error and modules.is_from_solution(error))
