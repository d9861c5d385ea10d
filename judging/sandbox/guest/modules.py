"""Source that is run as a module, and the errors that come out of it."""

from __future__ import annotations

import ast
import importlib.util
import linecache
import sys
import traceback
import types
import warnings
from typing import Any

SOLUTION, CHECK, MAIN = "solution.py", "check.py", "main.py"
_FRAMES = 6

Facts = dict[str, Any]


def create(name: str, file: str) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = f"/work/{file}"
    return module


def parse(source: str, file: str) -> ast.Module:
    """Tracebacks and `inspect` can then show the lines of `file`, which is on no disk."""
    lines = [f"{line}\n" for line in source.split("\n")]
    for name in file, f"/work/{file}":
        linecache.cache[name] = (len(source), None, lines, name)
    warnings.simplefilter("ignore", SyntaxWarning)
    return ast.parse(source, file)


def execute(tree: ast.Module, file: str, scope: dict[str, Any]) -> None:
    exec(compile(tree, file, "exec", dont_inherit=True), scope)


def exists(module: str) -> bool:
    top = module.partition(".")[0]
    return top in sys.modules or importlib.util.find_spec(top) is not None


def is_from_solution(error: BaseException) -> bool:
    return any(file == SOLUTION for file, _ in _frames(error))


def is_clean_exit(error: BaseException) -> bool:
    """A script or a check may end itself. A solution may not end its check."""
    return isinstance(error, SystemExit) and not error.code and not is_from_solution(error)


def describe(error: BaseException) -> Facts:
    """Only a package from outside the standard library makes an error `not_run`."""
    frames, kind = _frames(error), type(error).__name__
    try:
        said = f"{kind}: {error}".removesuffix(": ")
    except Exception:
        said = kind
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno or 0))
        said = f"{kind}: {error.msg}"
    shown = [
        f"{file}, line {number}: {linecache.getline(file, number).strip()[:300]}"
        for file, number in dict.fromkeys(frames)
        if file in (SOLUTION, CHECK, MAIN) and number
    ]
    if len(shown) > _FRAMES:
        shown[2 : 2 - _FRAMES] = ["…"]
    shown.append(said[:2_000])
    status = "failed"
    if isinstance(error, ModuleNotFoundError) and (top := (error.name or "").partition(".")[0]):
        if top in sys.stdlib_module_names:
            shown.append("The sandbox lacks this part of the standard library. Do without it.")
        elif not exists(top):
            status = "not_run"
            shown.insert(0, f"The sandbox lacks the package {top}.")
    elif said == "RuntimeError: can't start new thread":
        shown.append("The sandbox has no threads. Do without them.")
    return {"status": status, "error": "\n".join(shown)}


def _frames(error: BaseException) -> list[tuple[str, int]]:
    walked = traceback.walk_tb(error.__traceback__)
    return [(frame.f_code.co_filename, line) for frame, line in walked]
