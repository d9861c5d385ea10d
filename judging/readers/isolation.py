"""Reading in a process of its own, so that a file which crashes or hangs a library harms nobody.

PDFium also cannot be shared between threads, and text recognition keeps its memory.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from rings.errors import BadInput

MAX_SECONDS, MAX_MEMORY = 300, 4_000_000_000
_AT_ONCE = threading.BoundedSemaphore(4)
Result = TypeVar("Result")


def run_isolated(read: Callable[..., Result], *arguments: Any, seconds: int = 0) -> Result:
    # -P, since a file in the working folder must not stand in for a module.
    command = [sys.executable, "-P", "-c", f"import {__name__} as child; child.serve()"]
    paths = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"}
    try:
        with _AT_ONCE:
            done = subprocess.run(
                command,
                input=pickle.dumps((read, arguments)),
                stdout=subprocess.PIPE,
                env=environment,
                timeout=seconds or MAX_SECONDS,
            )
    except subprocess.TimeoutExpired:
        advice = "" if seconds else " Split it."
        raise BadInput(f"Reading it takes over {seconds or MAX_SECONDS} seconds.{advice}") from None
    if done.returncode:
        raise BadInput("Reading it failed. It is damaged, or needs too much memory.")
    result: Result | BadInput = pickle.loads(done.stdout)
    if isinstance(result, BadInput):
        raise result
    return result


def serve() -> None:
    """Run the reader that the parent process sends, and send back its result or its refusal."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    with os.fdopen(os.dup(1), "wb") as out:
        os.dup2(2, 1)  # What a library prints must not run into the result.
        read, arguments = pickle.load(sys.stdin.buffer)
        try:
            pickle.dump(read(*arguments), out)
        except BadInput as fault:
            pickle.dump(fault, out)
