"""Ordinary code, with CPython as the reference."""

import sys

import pytest

from judging import sandbox

REWORDED = [
    "assert next(n for n in [1, 2, 3] if n > 1) == 2",
    "assert next(a + c for a, b in [(1, [2])] for c in b) == 3",
    "assert not all(1 / n > 1 for n in [1, 0])",
    "import itertools\nassert any(n > 5 for n in itertools.count())",
    "assert sum(n for n in range(4) if n if n > 1) == 5",
    "counts = {'a': 1, 'b': 2}\nassert max(counts, key=counts.get) == 'b'",
    "assert sorted('Ba', key=str.lower) == list(map(str.strip, ['a ', 'B']))",
    "d, s = {1: 2}, [1, 2, 3]\ndel d[1], s[0], s[1:]\nassert (d, s) == ({}, [2])",
    "from __future__ import annotations\ndef f(xs: List[int]): pass",
    "from typing import List\nclass A:\n  def f(self, xs: List[int]) -> 'A': pass",
    "import string\nassert string.digits[1] == '1'",
    "try:\n  int('a')\nexcept ValueError as error:\n  assert 'invalid' in str(error)",
]
LACKING = [
    "import heapq",
    "from collections import OrderedDict",
    "import sys\nsys.setrecursionlimit(2000)",
    "def f():\n  yield 1",
    "class Oops(Exception): pass",
    "class A:\n  @property\n  def x(self): return 1",
    "from collections import *\nOrderedDict()",
    "assert callable(len)",
    "'a'.translate({})",
    "push = [].append",
    "next(reversed([1]))",
    "import re\nre.sub('a', lambda found: 'b', 'a')",
    "import datetime\ndatetime.date(2020, 1, 2).isocalendar()",
    "import datetime\ndatetime.timedelta(days=1) * 2.5",
    "'é'.encode('latin-1')",
    "try:\n  raise KeyError(1)\nexcept KeyError:\n  pass",
    "def f(): pass\nf.calls = 0",
    # Monty says nothing of these.
    "class A:\n  def __bool__(self): return False\nassert not A()",
    "assert hasattr([], '__iter__')",
    "def f():\n  try: return callable(f)\n  except Exception: return False\nassert f()",
]
WRONG = [
    "assert 1 + 1 == 3, 'monty'",
    "undefined(1)",
    "'a'.push('b')",
    "None.strip()",
    "from math import cube",
    "import math\nmath.cube(2)",
    "class A: pass\nA().size",
    "1 + 'a'",
    "def f(a): pass\nf(b=1)",
    "raise NotImplementedError",
    "assert all(1 / n for n in [1, 0])",
    "try:\n  x = int('a')\nexcept ValueError:\n  x = 0\nassert x",
    "return 1",
    "x = (" * 500,
]


@pytest.mark.parametrize("source", REWORDED)
def test_common_forms_that_monty_lacks_still_run(source):
    exec(source, {})
    assert sandbox.run(source) == sandbox.Outcome("passed")


@pytest.mark.parametrize("source", LACKING)
def test_what_monty_lacks_is_not_run(source):
    exec(source.replace("2000", "sys.getrecursionlimit()"), {})
    assert sandbox.run(source).status == "not_run"


@pytest.mark.parametrize("source", WRONG, ids=lambda source: source[:40])
def test_what_fails_in_cpython_fails(source):
    with pytest.raises(Exception):  # noqa: B017
        exec(source, {})
    assert sandbox.run(source).status == "failed"


def test_an_annotation_that_lacks_its_import_fails_where_python_reads_annotations():
    expected = "failed" if sys.version_info < (3, 14) else "passed"
    assert sandbox.run("def f(xs: List[int]): pass").status == expected
