"""A check against a solution, each a module of its own. `passed` is decided here."""

from __future__ import annotations

import ast
import builtins
import importlib
import sys
import types
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import pytest

from . import blocks, cheats, collecting, modules, watching
from .modules import Facts
from .reading import Check, Refusal

_NOTHING_RAN = (
    "No assertion of the check ran: each is skipped, or in a function that is never called, "
    "or in a loop over nothing."
)
_DUNDERS = set(vars(types.ModuleType("any")))
_STAND_INS = {"raises": "raise NotImplementedError", "returns": "return None"}


def do(job: dict[str, Any], tell: Callable[..., None]) -> Facts:
    """Each kind of `work` has its function in `judging.sandbox`, which says what it is for."""
    try:
        if job["work"] == "load":
            _load(job["blocks"])
            return {"status": "passed"}
        check = Check(job["check"])
        if job["work"] == "check":
            chosen = blocks.choose(job["blocks"], check.wanted)
            tell(tested=chosen)
            return _judge(check, [job["blocks"][n] for n in chosen], job["inputs"])
        check.refuse_mistakes()
        return _try(check, job["stand_in"]) if job["work"] == "try" else {"status": "passed"}
    except Refusal as refusal:
        return {"status": "failed", "error": str(refusal), "refused": True}
    except BaseException as error:
        if job["work"] in ("read", "try") and isinstance(error, RecursionError | MemoryError):
            return {"status": "failed", "error": "The check is nested too deeply.", "refused": True}
        return modules.describe(error)


def _try(check: Check, stand_in: str) -> Facts:
    """Runs the check on a solution that does no work, which a check of any use fails."""
    body = f"globals()['@called'] = True; {_STAND_INS[stand_in]}"
    source = "\n".join(f"def {name}(*_, **__): {body}" for name in check.wanted or ())
    _load([source])
    check.refuse_missing_modules()
    facts = _judge(check, [source], {"text": "", "answer": ""})
    if facts["status"] == "not_run":
        raise Refusal(f"The check cannot run. {facts['error']}")
    lacks_file = "\nFileNotFoundError: " in facts.get("error", "")
    if lacks_file and check.wanted and "@called" not in vars(sys.modules["solution"]):
        raise Refusal(f"The check needs a file that the task does not have. {facts['error']}")
    if check.wanted is None or check.inputs:
        # An empty text may rightly pass, or leave a loop or a branch with nothing to assert.
        branches = any(isinstance(node, ast.If | ast.For | ast.While) for node in check.nodes)
        return facts if facts.get("idle") and not branches else {"status": "failed"}
    return facts


def _load(sources: Sequence[str]) -> None:
    solution = modules.create("solution", modules.SOLUTION)
    tree = modules.parse("\n\n".join(sources), modules.SOLUTION)
    # Any block may have begun with an import from `__future__`.
    tree.body.sort(key=lambda line: getattr(line, "module", "") != "__future__")
    modules.execute(tree, modules.SOLUTION, vars(solution))


class _BuiltIns(dict[str, Any]):
    """The check's own copy of the built-ins, with the solution's names behind them.

    Since they are not in the check's module, pytest takes no test, mark or fixture from them.
    """

    def __missing__(self, name: str) -> object:
        return vars(sys.modules["solution"])[name]


def _judge(check: Check, sources: Sequence[str], inputs: dict[str, Any]) -> Facts:
    tree, watch = watching.instrument(check), watching.Watch(check)
    given = {name: inputs[name] for name in check.inputs} | {"pytest": pytest}
    built_ins = _BuiltIns(vars(builtins) | given | {watching.WATCH: watch})
    for name in check.imports:
        if name.partition(".")[0] in sys.stdlib_module_names:
            with suppress(ImportError):  # The check meets it again.
                importlib.import_module(name)
    guard, replaced = cheats.Guard(check), ""
    try:
        try:
            _load(sources)
        finally:
            replaced = guard.restore()
        _run(tree, built_ins, watch)
    except BaseException as error:
        watch.errors.append(error)
    if replaced := guard.restore() or replaced:
        return {"status": "failed", "error": f"The solution replaced {replaced}."}
    facts = _verdict(watch)
    hidden = (check.built_ins & set(vars(sys.modules["solution"]))) - _DUNDERS
    if facts["status"] == "failed" and hidden:
        name = min(hidden)
        facts["error"] += (
            f"\nIn the check, {name} is Python's own. For the solution's, the check must have "
            f"“from solution import {name}”."
        )
    return facts


def _run(tree: ast.Module, built_ins: _BuiltIns, watch: watching.Watch) -> None:
    """The check's module is made only now, so the solution has had no chance to write in it."""
    module = sys.modules["check"] = modules.create("__main__", modules.CHECK)
    vars(module)["__builtins__"] = built_ins
    try:
        modules.execute(tree, modules.CHECK, vars(module))
    except collecting.SKIPS as skip:
        if modules.is_from_solution(skip):
            raise
        return
    except SystemExit as error:
        if not modules.is_clean_exit(error):
            raise
    if not watch.errors and collecting.has_tests(module):
        collecting.run_tests(module, watch)


def _verdict(watch: watching.Watch) -> Facts:
    """A failure outranks a missing package, whichever came first."""
    for error in watch.errors:
        if isinstance(error, Refusal):
            raise error
    found = [modules.describe(error) for error in watch.errors[:100]]
    if failed := [each for each in found if each["status"] == "failed"]:
        where = f"In {watch.test}:\n" if watch.test else ""
        return failed[0] | {"error": where + failed[0]["error"]}
    if found:
        return found[0]
    if not watch.assertions:
        return {"status": "failed", "error": _NOTHING_RAN, "idle": True}
    return {"status": "passed"}
