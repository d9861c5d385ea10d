"""The door of the guest: one job comes in, and facts about it go out as they become known."""

from __future__ import annotations

import ast
import json
import os
import random
import sys
from collections.abc import Callable
from typing import Any

from . import modules


def main(given: str, send: Callable[[str], object]) -> None:
    """Each fact is a field of `jobs.Told`. A job may be stopped at any point after the first."""
    job, encode = json.loads(given), json.JSONEncoder().encode

    def tell(**facts: object) -> None:
        send(encode(facts))

    random.seed()  # A snapshot would repeat its numbers.
    os.chdir("/work")
    sys.path.append("/work")
    sys.argv[:] = [modules.MAIN]
    tell(up=True)
    if "script" in job:
        tell(**_run_script(job["script"], job["inputs"]), ended=True)
    else:
        from . import checking  # It loads pytest, which a script should not wait for.

        tell(**checking.do(job, tell), ended=True)


def _run_script(source: str, inputs: dict[str, Any]) -> modules.Facts:
    scope = vars(modules.create("__main__", modules.MAIN))
    scope.update(inputs)
    try:
        tree = modules.parse(source, modules.MAIN)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        modules.execute(tree, modules.MAIN, scope)
        value = None
        if isinstance(last, ast.Expr):
            code = compile(ast.Expression(last.value), modules.MAIN, "eval", dont_inherit=True)
            value = eval(code, scope)
        return {"status": "passed", "value": None if value is None else repr(value)[:10_000]}
    except BaseException as error:
        return {"status": "passed"} if modules.is_clean_exit(error) else modules.describe(error)
