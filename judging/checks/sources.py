"""The Python in an answer."""

from __future__ import annotations

import ast
import re
import threading
import warnings

from tournaments.text.code_blocks import PYTHON, as_pasted, fenced
from tournaments.text.markup import block

_DEFINES = re.compile(
    r"^(?:(?:async )?def \w+[(\[]|class \w+[(:\[]|import \w|from [\w.]+ import )", re.MULTILINE
)
_NAME = "<untrusted>"
# Early releases of Python 3.11 raise SystemError if two threads build trees at once.
_one_at_a_time = threading.Lock()
warnings.filterwarnings("ignore", module=_NAME)


def python_in(text: str) -> dict[int, str]:
    """Its blocks of Python, each under its place among all the fenced blocks, counted from 1.

    Unlabelled code counts if it is plainly Python. A text that is nothing but code is block 0.
    """
    if not (blocks := fenced(text)):
        code = as_pasted(text)
        return {0: code} if _DEFINES.search(code) and _parses(code) else {}
    found = {n: (each.language, as_pasted(each.code)) for n, each in enumerate(blocks, 1)}
    labelled = any(language in PYTHON for language, _ in found.values())
    return {
        n: code
        for n, (language, code) in found.items()
        if language in PYTHON
        or (not language and _DEFINES.search(code) and (not labelled or _parses(code)))
    }


def with_fence(text: str) -> str:
    """Bare code would lose its indents on a page, and tell judges that a person wrote it."""
    return block(code, "python") if (code := python_in(text).get(0)) else text


def _parses(code: str) -> bool:
    try:
        with _one_at_a_time:
            ast.parse(code, _NAME)
    except (SyntaxError, RecursionError, MemoryError, ValueError):
        return False
    return True
