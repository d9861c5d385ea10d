"""Parsing of untrusted source, which runs none of it."""

from __future__ import annotations

import ast
import threading
import warnings

_NAME = "<untrusted>"
# Early releases of Python 3.11 raise SystemError if two threads build trees at once.
_one_at_a_time = threading.Lock()
warnings.filterwarnings("ignore", module=_NAME)


def parse(source: str, whole: bool = True) -> ast.Module:
    """Raises only SyntaxError."""
    try:
        with _one_at_a_time:
            if whole:  # The parser alone lets a `return` outside a function through.
                compile(source, _NAME, "exec", dont_inherit=True)
            return ast.parse(source, _NAME)
    except (RecursionError, MemoryError):
        raise SyntaxError("it is nested too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None
