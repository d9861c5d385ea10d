import pytest

TESTS = """
import subprocess, sys
import pytest

def start():
    subprocess.run([sys.executable, "-c", ""])

@pytest.fixture
def chromium():
    start()

def test_unmarked(): start()
def test_by_fixture(chromium): pass
def test_without_a_process(): pass
@pytest.mark.process
def test_marked(): start()
"""


@pytest.mark.process
def test_the_quick_tier_starts_no_process_unnoticed(pytester, pytestconfig, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile(TESTS)
    whole = pytester.runpytest_subprocess("-p", "tests.support.processes")
    whole.assert_outcomes(passed=3, failed=1)
    whole.stdout.fnmatch_lines(["*test_unmarked*", "It started * needs @pytest.mark.process."])
    quick = pytester.runpytest_subprocess("-p", "tests.support.processes", "-m", "not process")
    quick.assert_outcomes(passed=1, failed=1, deselected=2)
