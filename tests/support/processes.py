"""A plugin that marks the tests which start a process, and fails any that starts one unmarked.

`scripts/test --quick` leaves the marked ones out. A scripted server on a thread is no process.
"""

import sys

import pytest

# A test that uses one of these, even through another fixture, needs no mark of its own.
_FIXTURES = {"_first_use", "chromium", "released", "installed", "secure_redis"}
# Nor does one in these folders, whose subject is code that runs in the sandbox's process.
_FOLDERS = {"sandbox", "checks"}
_STARTS = {"subprocess.Popen", "os.posix_spawn", "os.system", "warm_start"}
# The standard library asks these about the machine, in whichever test first needs to know.
_PROBES = ("uname", "ldconfig")
_started = []


def _audit(event, arguments):
    if event in _STARTS and not (program := str(arguments[0])).endswith(_PROBES):
        _started.append(program)


def pytest_configure(config):
    config.addinivalue_line("markers", "process: starts a process, such as a server or a browser")
    config.addinivalue_line("markers", "long: starts no process, but takes several seconds")
    sys.addaudithook(_audit)


def pytest_itemcollected(item):
    if _FIXTURES.intersection(item.fixturenames) or item.path.parent.name in _FOLDERS:
        item.add_marker("process")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    _started.clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    outcome = yield
    if _started and not item.get_closest_marker("process"):
        pytest.fail(f"It started {_started[0]}, so it needs @pytest.mark.process.", pytrace=False)
    return outcome
