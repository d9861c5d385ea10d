"""CPython inside bubblewrap, on Linux. It has whatever the admin installed for that Python."""

from __future__ import annotations

import json
import os
import selectors
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from functools import cache
from typing import IO

from django.conf import settings

from judging.sandbox import build, jobs, seccomp
from judging.sandbox.jobs import Ending, Job

_SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache", "/etc/alternatives")
# Each thread would reserve address space, which is what the cap on memory counts.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
# Verdion's pytest comes first, since the guest is written for that one.
_START = "import sys; sys.path.insert(0, '/verdion'); import guest.__main__"


def run(job: Job) -> Ending:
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
    if not cap and process.returncode == 128 + signal.SIGKILL and b'"ended"' not in lines:
        cap = "time"
    told = lines.decode(errors="replace").split("\n")
    return Ending(printed.decode(errors="replace"), told, cap)


def _start(job: Job, pipe: int) -> subprocess.Popen[bytes]:
    limits = {
        "RLIMIT_CPU": jobs.CPU_SECONDS,
        "RLIMIT_AS": jobs.MEMORY,
        "RLIMIT_NOFILE": 64,
        "RLIMIT_CORE": 0,
    }
    with ExitStack() as stack:

        def hold(content: bytes) -> int:
            """In memory, a task's files are gone however this process ends."""
            file = stack.enter_context(open(os.memfd_create("job"), "w+b"))
            file.write(content)
            file.seek(0)
            return file.fileno()

        calls = hold(seccomp.one_process())
        files = {name: hold(content) for name, content in job.files.items()}
        room = jobs.SCRATCH + sum(map(len, job.files.values()))
        return subprocess.Popen(
            [*_command(calls, files, room), str(pipe), json.dumps(limits)],
            stdin=hold(job.text.encode()),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=(pipe, calls, *files.values()),
            env=_ENVIRONMENT,
            start_new_session=True,
        )


def _command(calls: int, files: dict[str, int], room: int) -> list[str]:
    python = settings.SANDBOX_PYTHON
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--disable-userns", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--hostname", "sandbox"]
    command += ["--seccomp", str(calls), "--dev", "/dev", "--remount-ro", "/dev"]
    command += ["--size", str(jobs.SCRATCH), "--tmpfs", "/tmp"]
    command += ["--size", str(room), "--tmpfs", "/work"]
    for name, number in files.items():
        command += ["--file", str(number), f"/work/{name}"]
    for path in (*_SYSTEM, *_folders_of(python)):
        command += ["--ro-bind-try", path, path]
    for library in (*build.libraries(), build.locate("tzdata")):
        command += ["--ro-bind", str(library), f"/verdion/{library.name}"]
    return [*command, "--remount-ro", "/", python, "-I", "-u", "-X", "utf8", "-c", _START]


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
                cap = "printed"
            elif time.monotonic() > until:
                cap = "time"
    printed, told = map(bytes, read.values())
    return printed, told, cap
