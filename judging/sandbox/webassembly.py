"""The default sandbox: CPython in WebAssembly, in processes that are kept between jobs."""

from __future__ import annotations

import json
import logging
import pickle
import shutil
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock

from judging.sandbox import build, jobs
from judging.sandbox.jobs import Ending, Job, Unavailable

_building = threading.Lock()
_idle: list[_Host] = []
logger = logging.getLogger(__name__)


def run(job: Job) -> Ending:
    # A host can be ended from outside. Only a second death is laid to the code.
    for fresh in False, True:
        host = _take_host(fresh)
        if said := host.ask((job.text, job.files, jobs.caps())):
            break
        host.close()
    else:
        return Ending(told=['{"up": true}'])
    if said["cap"]:
        host.close()
    else:
        _idle.append(host)
    if "call stack exhausted" in said["trap"]:
        said["cap"] = "stack"
    return Ending(said["printed"], said["told"], said["cap"], said["trap"])


def is_built() -> bool:
    return _built().exists()


def prepare() -> None:
    try:
        _scratch()
        wait_for_build()
    except (Unavailable, OSError) as error:
        logger.error("%s", error)


def wait_for_build() -> Path:
    """The build has a process of its own, so it holds up nothing but those who wait for it."""
    with _building:
        if not is_built():
            logger.info("Building the sandbox for checks. It is done once, in under a minute.")
            with _start(build.__file__, _built().parent, _built().name, errors=True) as builder:
                assert builder.stdout
                said = builder.stdout.read().decode(errors="replace").strip()
                if builder.wait():
                    raise Unavailable(f"Its build failed: {said[-500:]}")
    return _built()


def _built() -> Path:
    return Path(settings.SANDBOX_FOLDER, build.name())


def _take_host(fresh: bool) -> _Host:
    if not fresh:
        with suppress(IndexError):
            return _idle.pop()
    for _ in range(2):
        host = _Host(built := wait_for_build())
        if (said := host.read()) == {}:
            return host
        host.close()
        if said is None:
            raise Unavailable(f"Its process ended with status {host.process.returncode}.")
        cause = said["unloadable"]
        built.unlink(missing_ok=True)  # It is damaged, or was built for another processor.
    raise Unavailable(cause)


class _Host:
    def __init__(self, built: Path) -> None:
        self.folder = _scratch()[0] / uuid.uuid4().hex
        zones = build.locate("tzdata") / "zoneinfo"
        self.process = _start(Path(__file__).with_name("host.py"), built, zones, self.folder)

    def ask(self, job: object) -> dict[str, Any] | None:
        assert self.process.stdin
        with suppress(OSError):
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
        return self.read()

    def read(self) -> dict[str, Any] | None:
        assert self.process.stdout
        line = self.process.stdout.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    def close(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()
        _remove(self.folder)


def _start(*arguments: object, errors: bool = False) -> subprocess.Popen[bytes]:
    """In a session of its own, it outlives a signal to Verdion for long enough to tidy up."""
    return subprocess.Popen(
        [sys.executable, "-P", *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if errors else subprocess.DEVNULL,
        start_new_session=True,
    )


@cache
def _scratch() -> tuple[Path, FileLock]:
    """A folder for this process's jobs, with the lock that shows it to be in use.

    Those of dead processes are deleted first. They hold a task's files only after a power cut, or a
    kill of every process at once.
    """
    (folder := Path(settings.HOME, "scratch")).mkdir(mode=0o700, parents=True, exist_ok=True)
    for other in folder.glob("*.lock"):
        with suppress(OSError), FileLock(other, timeout=0):
            _remove(other.with_suffix(""))
            other.unlink()
    own = folder / uuid.uuid4().hex
    (lock := FileLock(own.with_suffix(".lock"), thread_local=False)).acquire()
    return own, lock


def _remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
