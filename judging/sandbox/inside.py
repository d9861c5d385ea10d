"""What CPython runs inside bubblewrap. It is passed as text, and imports nothing of Verdion's.

It reads the job from standard input, and writes a line to the job's pipe once it is up, once the
solution has run, and at the end.
"""

import ast
import json
import linecache
import os
import resource
import sys
import traceback
import types
from typing import Any


def execute(name: str, source: str, scope: dict[str, Any]) -> object:
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    tree = ast.parse(source, name)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, name, "exec"), scope)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), name, "eval"), scope)
    return None


def main() -> None:
    job = json.load(sys.stdin)
    for limit, most in job["limits"].items():
        resource.setrlimit(getattr(resource, limit), (most, most))
    for entry in os.listdir("/files"):
        os.symlink(f"/files/{entry}", entry)
    sys.path.append("/files")
    sys.argv[:] = ["main.py"]

    def tell(**facts: object) -> None:
        os.write(job["pipe"], json.dumps(facts).encode() + b"\n")

    tell(up=True)
    module = sys.modules["solution"] = sys.modules["__main__"] = types.ModuleType("solution")
    try:
        execute("solution.py", job["solution"], vars(module))
        tell(begun=True)
        vars(module).update(job["inputs"], __name__="__main__")
        value = execute("main.py", job["source"], vars(module))
        tell(ended=True, value=None if value is None else repr(value)[:10_000])
    except BaseException as error:
        walked = traceback.walk_tb(error.__traceback__)
        frames = [(frame.f_code.co_filename, line) for frame, line in walked]
        said = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno or 0))
            said = f"{type(error).__name__}: {error.msg}"
        # A script may end itself, as `unittest.main` does. A solution may not end its check.
        if isinstance(error, SystemExit) and not error.code and "solution.py" not in dict(frames):
            tell(ended=True)
        else:
            tell(ended=True, error=said[:2_000], frames=frames[:3] + frames[3:][-50:])
    os._exit(0)  # Threads and exit handlers of the code get no more time.


if __name__ == "__main__":
    main()
