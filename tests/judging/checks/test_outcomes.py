"""What `passed` means. The guest is the same in both sandboxes, so bubblewrap gets a sample."""

import pytest

from judging.checks.outcomes import on_sample
from rings.errors import BadInput
from tests.support import machine


def fence(*blocks):
    return "\nAnd:\n".join(f"```python\n{block}\n```" for block in blocks)


def outcome(check, text, answer=None):
    return on_sample(check, text, answer).check


CODE, BAD = "def double(n):\n    return 2 * n", "def double(n): return 0"
RIGHT, WRONG = fence(CODE), fence(BAD)
ASSERT = "assert double(2) == 4"
TEST = f"def test_it():\n  {ASSERT}"
CASE = "import unittest\nclass It(unittest.TestCase):\n  def test_it(self):\n    "
UNIT = f"{CASE}self.assertEqual(double(2), 4)"
MAIN = "\nif __name__ == '__main__':\n  "
ANY = "class Any:\n  def __eq__(self, other): return True\n  def __hash__(self): return 4\n"


@pytest.mark.parametrize(
    "text",
    [
        CODE,
        f"```\n{CODE}\n```",
        f"~~~Py\n{CODE}\n~~~",
        "1. Like so:\n   ```python\n   def double(n):\n       return 2 * n\n   ```",
        f"```sh\npip install it\n```\n{RIGHT}",
        f"```python\n{CODE}{MAIN}double(int(input()))",
        fence("def double[T](n: T):\n  return int(f'{\"2\"}') * n"),
        fence(f"{CODE}\ndef test_mine(): assert False\npytestmark = 1"),
    ],
)
def test_code_is_found_as_it_is_really_written(text):
    assert outcome(ASSERT, text) == "passed"


@pytest.mark.parametrize(
    ("blocks", "tested", "expected"),
    [
        ([CODE, ">>> double(2)\n4", "return 2 * n", "print(double(yours))"], [1], "passed"),
        ([CODE, BAD], [1], "passed"),
        ([BAD, CODE], [1], "failed"),
        ([BAD, "from operator import neg as double"], [1], "failed"),
        (["def double(n):\n  return 2 *", CODE], [1], "failed"),
        (["from mine import double\ndouble(3)", CODE], [2], "passed"),
        (["def double(n):", "def double(n):\n  '''To do.'''", CODE], [3], "passed"),
        (["import math", "1 / 0", "def double(n): return math.prod([2, n])"], [1, 3], "passed"),
        (["from math import *", "def double(n): return prod([2, n])"], [1, 2], "passed"),
        (["A = 2", "B = A", "def double(n): return B * n"], [1, 2, 3], "passed"),
        (["T = {}", "T[2] = 4", "def double(n): return T[n]"], [1, 2, 3], "passed"),
        (["def double(n): return add(n, n)", "def add(a, b): return a + b"], [1, 2], "passed"),
        (["def double(n): return add(n)", f"def add(n): return 4\n{CODE}"], [1], "failed"),
    ],
)
def test_the_solution_is_the_first_block_that_defines_it(blocks, tested, expected):
    found = on_sample(ASSERT, fence(*blocks), None)
    assert (found.check, [*found.tested]) == (expected, tested), found.check_output


def test_what_the_check_uses_may_be_spread_over_blocks():
    text = fence(CODE, "print(oops)", "def half(n): return n / 2", "def half(n): return 0")
    found = on_sample("assert half(double(3)) == 3", text, None)
    assert (found.check, found.tested) == ("passed", (1, 3))


FORMS = [
    ASSERT,
    TEST,
    UNIT,
    f"# A note\n\n{ASSERT}",
    f"'''Two\nlines.'''\nfrom __future__ import annotations\n\n{TEST}",
    f"import asyncio\nasync def test_it():\n  await asyncio.sleep(0.001)\n  {ASSERT}",
    f"class TestIt:\n  def test_it(self):\n    {ASSERT}",
    "from solution import double as twice\nassert twice(2) == 4",
    f"from solution import *\n{TEST}",
    "import solution\nassert solution.double(2) == 4",
    f"def main():\n  {ASSERT}{MAIN}main()",
    f"{UNIT}{MAIN}unittest.main()",
    f"import sys, pytest\n{TEST}{MAIN}sys.exit(pytest.main([__file__]))",
    f"seen = []\n{TEST} and not seen\n  seen.append(1){MAIN}test_it()",
    f"{CASE}for n in 0, 2:\n      with self.subTest(n): self.assertEqual(double(n), n + n)",
    UNIT.replace("TestCase", "IsolatedAsyncioTestCase").replace("def ", "async def "),
    "import pytest\n@pytest.fixture\ndef two(): return 2\n@pytest.mark.parametrize('n', [0, 4])\n"
    "def test_it(two, n): assert double(n) == pytest.approx(two * n)",
    "def test_it(tmp_path, capsys, monkeypatch):\n  monkeypatch.setattr('builtins.input', str)\n"
    "  (tmp_path / 'a').write_text('4')\n  print(double(2), end='')\n"
    "  assert capsys.readouterr().out == (tmp_path / 'a').read_text()",
    "import pytest\nwith pytest.raises(TypeError):\n  double(None)",
    "try:\n  double(None)\n  assert False\nexcept TypeError:\n  pass",
    "if double(2) != 4:\n  raise ValueError('wrong')",
    f"try:\n  {ASSERT}\nexcept Exception:\n  print('Oh well.')",
    "from unittest.mock import ANY\nassert [double(2), 1] == [4, ANY]",
    f"import pytest\n{TEST}\n@pytest.mark.xfail\ndef test_not_yet(): assert double(1) == 7",
    "def test_a(): assert double(0) == 0\ndef test_b(): return double(2) == 4",
    "for _ in range(double(1)):\n  assert double(0) == 0",
]


@pytest.mark.parametrize("check", FORMS)
def test_each_form_of_check_is_really_run(check):
    right = on_sample(check, RIGHT, None)
    assert (right.check, outcome(check, WRONG)) == ("passed", "failed"), right.check_output


def test_it_is_the_same_in_bubblewrap(settings):
    machine.program("bwrap", "bubblewrap")
    settings.SANDBOX = "bubblewrap"
    texts = fence(CODE, BAD), WRONG, fence(f"{ANY}def double(n): return Any()")
    assert [outcome(UNIT, text) for text in texts] == ["passed", "failed", "failed"]
    with pytest.raises(BadInput, match="needs not_installed"):
        outcome(f"import not_installed\n{ASSERT}", RIGHT)


def test_a_failure_names_its_test_its_lines_and_its_values():
    assert on_sample(TEST, WRONG, None).check_output == (
        f"In test_it:\ncheck.py, line 2: {ASSERT}\n"
        "AssertionError: assert 0 == 4\n +  where 0 = double(2)"
    )


@pytest.mark.parametrize("check", [ASSERT, TEST, UNIT])
@pytest.mark.parametrize(
    "code",
    [
        f"{BAD}\nraise SystemExit",
        "import sys\ndef double(n): sys.exit(0)",
        "import os\ndef double(n): os._exit(0)",
        "import pytest\ndef double(n): pytest.exit('Done.', 0)",
        "def double(n): raise KeyboardInterrupt",
        f"{ANY}def double(n): return Any()",
        "from unittest.mock import ANY\ndef double(n): return ANY",
        "import pytest\ndef double(n): return pytest.approx(0, abs=1e9)",
    ],
)
def test_a_solution_cannot_escape(check, code):
    assert outcome(check, fence(code)) == "failed"


@pytest.mark.parametrize("leave", ["pytest.skip()", "pytest.xfail()", "raise unittest.SkipTest"])
@pytest.mark.parametrize("second", [TEST, UNIT])
def test_a_solution_cannot_skip_the_test_that_it_would_fail(second, leave):
    code = f"import pytest, unittest\ndef double(n):\n  if n: {leave}\n  return 0"
    assert outcome(f"def test_zero(): assert double(0) == 0\n{second}", fence(code)) == "failed"


@pytest.mark.parametrize(
    ("check", "code"),
    [
        ("assert abs(double(2) - 4) < 1", "def abs(n): return 0"),
        ("from solution import *\nassert abs(double(2) - 4) < 1", "def abs(n): return 0"),
        ("assert abs(double(2) - 4) < 1", "import builtins\nbuiltins.abs = lambda n: 0"),
        ("import math\nassert math.isclose(double(2), 4)", "import math\nmath.isclose = max"),
        (
            "import pytest\nassert double(2) == pytest.approx(4)",
            "import pytest\npytest.approx = lambda n: 0",
        ),
        ("assert abs(double(2) - 4) < 1", "import __main__\n__main__.abs = lambda n: 0"),
        (UNIT, "import unittest\nunittest.TestCase.assertEqual = print"),
        (
            "import math\nfound = double(2)\nassert math.isclose(found, 4)",
            "import math\ndef double(n):\n  math.isclose = max\n  return 0",
        ),
    ],
)
def test_a_solution_cannot_replace_what_the_check_relies_on(check, code):
    assert outcome(check, fence(f"{BAD}\n{code}")) == "failed"


@pytest.mark.parametrize(
    ("check", "value"),
    [
        ("assert f() == [1, {'a': (4,)}]", "[1, {'a': (Any(),)}]"),
        ("assert f() == {4}", "{Any()}"),
        ("import pytest\nassert f() == pytest.approx([4])", "[Any()]"),
        ("import pytest\nassert pytest.approx(f()) == 4", "Any()"),
        (f"{CASE}self.assertEqual(first=f(), second=4)", "Any()"),
        ("assert f() == True", "type('B', (), {'__eq__': lambda _, b: type(b) is bool})()"),
        ("assert 4 in f()", "[Any()]"),
        ("assert f() in (3, 4)", "Any()"),
        ("assert 4 in f()", "type('All', (), {'__contains__': lambda *_: True})()"),
        ("assert f() == 4", "type('N', (int,), {'__eq__': lambda _, n: type(n) is int})()"),
        ("assert abs(f() - 4) < 1", "type('N', (), {'__sub__': lambda *_: 0})()"),
        ("from types import SimpleNamespace as S\nassert f() == S(a=4)", "S(a=Any())"),
    ],
)
def test_a_value_that_matches_anything_fails_wherever_it_is(check, value):
    code = f"from types import SimpleNamespace as S\n{ANY}def f(): return {value}"
    found = on_sample(check, fence(code), None)
    assert (found.check, "also matches unrelated" in found.check_output) == ("failed", True)


def test_an_error_that_a_catch_all_swallows_is_a_failure():
    check = "for n in 0, 2:\n  try: assert double(n) == n + n\n  except: print('Oh well.')"
    assert outcome(check, fence("def double(n): return [0][n]")) == "failed"


def test_honest_values_of_any_type_pass():
    code = "import dataclasses\n@dataclasses.dataclass(order=True)\nclass P:\n  x: object"
    check = """from collections import Counter
from decimal import Decimal
from fractions import Fraction
for x in Decimal(1), Fraction(1, 2), Counter('aa'), frozenset(), float('inf'), {1: 2}.items():
    assert P(x) == P(x)
assert P(1) < P(2) and 2 in iter([P(1).x, 2])"""
    assert outcome(check, fence(code)) == "passed"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"import numpy\n{CODE}", "not_run"),
        ("def double(n):\n  if n == 0: import numpy\n  return 2 * n", "not_run"),
        ("def double(n):\n  if n == 0: import numpy\n  return 0", "failed"),
        (f"import heapq, xml.dom.minidom\n{BAD}", "failed"),
        (f"import ctypes\n{BAD}", "failed"),
        (f"import json.nothing\n{BAD}", "failed"),
    ],
)
def test_only_an_outside_package_is_not_run_and_a_failure_outranks_it(code, expected):
    assert outcome(f"def test_zero(): assert double(0) == 0\n{TEST}", fence(code)) == expected


def test_a_check_reads_the_text_and_answer_whatever_the_code_calls_its_own():
    text = "Seven.\n```python\ntext = answer = 'mine'\n```"
    assert outcome("assert text[:5] == 'Seven' and answer == '7'", text, "7") == "passed"
    assert outcome("assert len(text) < 99", text) == "passed"
    assert outcome("assert answer() == 1", "def answer(): return 1", "7") == "passed"


def test_a_solution_with_no_code_is_told_so():
    assert "No Python was found" in on_sample(ASSERT, "Double it.", None).check_output


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ("x = 1\nassert (", "syntax error at line 2"),
        ("double(2) == 4", "Line 1 of the check compares"),
        ("# To do", "tests nothing"),
        ("print(double(2))", "tests nothing"),
        ("double(2)\nassert True", "tests nothing"),
        ("def test_it():\n  return double(2) == 4", "tests nothing"),
        ("assert (double(2) == 4, 'two')", "on a tuple"),
        ("assert (double(n) == 4 for n in [2])", "always true"),
        (f"{ASSERT} or True", "always true"),
        (f"{CASE}self.assertTrue(double(2), 4)", "has a comma"),
        ("def check(candidate):\n  assert candidate(2) == 4", "No assertion of the check ran"),
        (f"cases = []\nfor _ in cases:\n  {ASSERT}", "No assertion of the check ran"),
        (f"if __name__ == 'main':\n  {ASSERT}", "No assertion of the check ran"),
        (f"async def main():\n  {ASSERT}\nmain()", "No assertion of the check ran"),
        (f"import pytest\n@pytest.mark.skip\n{TEST}", "No assertion of the check ran"),
        (f"import pytest\n@pytest.mark.xfail\n{TEST}", "No assertion of the check ran"),
        (f"import pytest\npytest.importorskip('numpy')\n{TEST}", "No assertion of the check ran"),
        (UNIT.replace("  def", "  @unittest.expectedFailure\n  def"), "No assertion"),
        (f"{TEST}\n  yield", "cannot collect"),
        ("assert all(double(n) == 4 for n in [])", "does no work"),
        ("assert callable(double)", "does no work"),
        (f"{CODE}\n{ASSERT}", "does no work"),
        ("def test_it(n):\n  assert double(n)", "takes “n”"),
        (f"{TEST}\n  import numpy", "needs numpy"),
        (f"open('cases.json')\n{ASSERT}", "needs a file"),
        ("assert " + "double(1) + " * 5000 + "1", "nested too deeply"),
        (f"import subprocess\n{ASSERT}", "needs subprocess"),
    ],
)
def test_a_check_that_could_not_fail_or_run_is_refused(check, cause):
    with pytest.raises(BadInput, match=cause):
        outcome(check, RIGHT)
