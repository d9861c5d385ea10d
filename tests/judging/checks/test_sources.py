import pytest

from judging.checks.outcomes import outcome
from rings.errors import BadInput
from tests.support import machine

CODE = "def double(n):\n    return 2 * n"
RIGHT, WRONG = f"```python\n{CODE}\n```", "```python\ndef double(n): return 0\n```"


@pytest.mark.parametrize(
    "text",
    [
        RIGHT,
        CODE,
        f"```\n{CODE}\n```",
        f"~~~Py\n{CODE}\n~~~",
        "1. Like so:\n   ```python\n   def double(n):\n       return 2 * n\n   ```",
        f"{RIGHT}\n```python\n>>> double(2)\n4\n```\nNote:\n```python\nreturn 2 * n\n```",
        f"```sh\npip install it\n```\n{RIGHT}",
        f"```python\n{CODE}\nif __name__ == '__main__':\n    double(int(input()))",
    ],
)
def test_code_is_found_as_it_is_really_written(text):
    assert outcome("assert double(2) == 4", text, None).check == "passed"


@pytest.mark.parametrize(
    "check",
    [
        "def test_it():\n  assert double(2) == 4",
        "async def test_it():\n  assert double(2) == 4",
        "class TestIt:\n  def test_it(self):\n    assert double(2) == 4",
        "from solution import double\nassert double(2) == 4",
        "def main():\n  assert double(2) == 4\nif __name__ == '__main__':\n  main()",
    ],
)
def test_each_form_of_check_is_really_run(check):
    assert [outcome(check, text, None).check for text in (RIGHT, WRONG)] == ["passed", "failed"]


@pytest.mark.parametrize("ending", ["", "\nunittest.main()"])
def test_unittest_runs_in_bubblewrap(settings, ending):
    machine.program("bwrap", "bubblewrap")
    settings.SANDBOX = "bubblewrap"
    check = "import unittest\nclass It(unittest.TestCase):\n  def test_it(self):\n"
    check += f"    self.assertEqual(double(2), 4){ending}"
    assert [outcome(check, text, None).check for text in (RIGHT, WRONG)] == ["passed", "failed"]


def test_a_check_reads_the_text_and_answer_whatever_the_code_calls_its_own():
    text = "Seven.\n```python\ntext = answer = 'mine'\n```"
    assert outcome("assert text[:5] == 'Seven' and answer == '7'", text, "7").check == "passed"
    assert outcome("assert answer() == 1", "def answer(): return 1", "7").check == "passed"


def test_a_solution_with_no_code_is_told_so():
    assert "No Python was found" in outcome("assert double(2)", "Double it.", None).check_output


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ("x = 1\nassert (", "syntax error at line 2"),
        ("double(2) == 4", "Line 1 of the check compares"),
        ("def check(candidate):\n  assert candidate(2) == 4", "tests nothing"),
        ("# To do", "tests nothing"),
        ("def test_it(tmp_path):\n  assert tmp_path", "takes arguments"),
    ],
)
def test_a_check_that_could_not_fail_or_run_is_refused(check, cause):
    with pytest.raises(BadInput, match=cause):
        outcome(check, RIGHT, None)
