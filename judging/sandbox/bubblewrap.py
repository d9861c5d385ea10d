"""CPython inside bubblewrap, on Linux. It has whatever the admin installed for that Python."""

from __future__ import annotations

import json
import os
import re
import selectors
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

from django.conf import settings
from pydantic import BaseModel, ValidationError

from judging.sandbox import jobs, seccomp
from judging.sandbox.jobs import Job, Outcome

_SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache", "/etc/alternatives")
# Each thread would reserve address space, which is what the cap on memory counts.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
_LACKING = re.compile(r"ModuleNotFoundError|OSError: \[Errno (30|38)\]")  # read-only, no such call


class _Told(BaseModel):
    """The code could write to the pipe too, so nothing in it is taken for well-formed."""

    up: bool = False
    begun: bool = False
    ended: bool = False
    value: str | None = None
    error: str = ""
    frames: list[tuple[str, int]] = []


def run(job: Job) -> Outcome:
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        try:
            process = _start(job, writing)
        finally:
            os.close(writing)
        with process:
            assert process.stdout
            try:
                printed, lines, cap = _read(process.stdout, pipe)
                # bubblewrap holds the output open until the code has ended.
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0 if cap else 1)
            finally:
                process.kill()
    told = _Told()
    for line in lines.splitlines():
        with suppress(ValidationError, ValueError, RecursionError):
            facts = _Told.model_validate(json.loads(line))
            told = told.model_copy(update=facts.model_dump(exclude_unset=True))
    return _outcome(job, told, printed.decode(errors="replace"), cap, process.returncode)


def _outcome(job: Job, told: _Told, printed: str, cap: str, status: int) -> Outcome:
    if not told.up:
        return Outcome("not_run", error=f"The sandbox could not start: {printed.strip() or cap}")
    if not (cap or told.ended):
        killed = status == 128 + signal.SIGKILL
        cap = jobs.too_slow() if killed else "It ended its process before it was done."
    if not (cap or told.error):
        return Outcome("passed", printed, told.value)
    said = jobs.too_large() if told.error.startswith("MemoryError") else told.error
    error = cap or job.traceback(told.frames, said)
    if not cap and _LACKING.match(said):
        return Outcome("not_run", printed, None, f"{jobs.LACKS}\n{error}", not told.begun)
    return Outcome("failed", printed, None, error, not told.begun)


def _start(job: Job, pipe: int) -> subprocess.Popen[bytes]:
    limits = {
        "RLIMIT_CPU": jobs.CPU_SECONDS,
        "RLIMIT_AS": jobs.MEMORY,
        "RLIMIT_NOFILE": 64,
        "RLIMIT_CORE": 0,
    }
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as calls:
        given.write(json.dumps(vars(job) | {"folder": "", "limits": limits, "pipe": pipe}).encode())
        calls.write(seccomp.one_process())
        given.seek(0)
        calls.seek(0)
        return subprocess.Popen(
            _command(job, calls.fileno()),
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=(pipe, calls.fileno()),
            env=_ENVIRONMENT,
            start_new_session=True,
        )


def _command(job: Job, calls: int) -> list[str]:
    python = settings.SANDBOX_PYTHON
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--disable-userns", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--hostname", "sandbox"]
    command += ["--seccomp", str(calls), "--dev", "/dev", "--remount-ro", "/dev"]
    for scratch in ("/tmp", "/work"):
        command += ["--size", str(jobs.SCRATCH), "--tmpfs", scratch]
    for path in (*_SYSTEM, *_folders_of(python)):
        command += ["--ro-bind-try", path, path]
    command += ["--ro-bind", job.folder, "/files", "--remount-ro", "/", "--chdir", "/work"]
    script = Path(__file__).with_name("inside.py").read_text()
    return [*command, python, "-I", "-u", "-X", "utf8", "-c", script]


@cache
def _folders_of(python: str) -> list[str]:
    asked = [python, "-I", "-c", "import sys; print(sys.base_prefix); print(sys.prefix)"]
    return subprocess.run(asked, capture_output=True, text=True).stdout.splitlines()


def _read(*streams: IO[bytes]) -> tuple[bytes, bytes, str]:
    """Both streams to their ends, or as far as the cap that is then named."""
    read = {stream.fileno(): bytearray() for stream in streams}
    until, cap = time.monotonic() + jobs.WALL_SECONDS, ""
    with selectors.DefaultSelector() as selector:
        for number in read:
            selector.register(number, selectors.EVENT_READ)
        while selector.get_map() and not cap:
            for key, _ in selector.select(until - time.monotonic()):
                if chunk := os.read(key.fd, 65_536):
                    read[key.fd] += chunk
                else:
                    selector.unregister(key.fd)
            if max(map(len, read.values())) > jobs.MAX_PRINTED:
                cap = jobs.too_wordy()
            elif time.monotonic() > until:
                cap = jobs.too_slow()
    printed, told = map(bytes, read.values())
    return printed, told, cap
