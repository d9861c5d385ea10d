"""The `verdion` program as users run it: processes of its own on one data folder."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from tests.support import warm_start
from tests.support.waiting import wait_until

SECRET = "a secret for tests, and for nothing else: 0123456789"


@dataclass
class Serving:
    process: subprocess.Popen | BaseProcess
    url: str
    setup_link: str | None


class Installation:
    def __init__(self, folder, program=None, postgres=None, like=None, warm=False):
        """`warm` makes `run` and `serve` start sooner. A test of the start itself turns it off."""
        self.folder, self.home, self.warm = folder, folder / "home", warm
        self.program = program or Path(sys.executable).with_name("verdion")
        self.env = os.environ | {"VERDION_HOME": str(self.home)}
        self.env.pop("DATABASE_URL", None)
        self.env.pop("VERDION_SECRET_KEY", None)
        if program:  # It has to run on what was installed with it.
            self.env.pop("PYTHONPATH", None)
        self.postgres, self._started, self._forked = postgres, [], []
        if like:
            shutil.copytree(like.home, self.home)
        if postgres:
            self.database = postgres.create(like.database) if like else postgres.create()
            self.env |= {"DATABASE_URL": postgres.url(self.database), "VERDION_SECRET_KEY": SECRET}

    def query(self, sql):
        if self.postgres:
            return self.postgres.query(self.database, sql)
        with closing(sqlite3.connect(self.home / "verdion.sqlite3", timeout=30)) as database:
            return database.execute(sql).fetchall()

    @contextmanager
    def no_writes(self):
        if self.postgres:
            database = psycopg.connect(self.env["DATABASE_URL"])
        else:
            database = sqlite3.connect(self.home / "verdion.sqlite3", timeout=30)
        with closing(database):
            database.execute(
                "SELECT pg_advisory_xact_lock(1, 0)" if self.postgres else "BEGIN IMMEDIATE"
            )
            yield

    def start(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self._spawn(arguments, **pipes)

    def run(self, *arguments, expect=0, stdin=None):
        # With Redis, some modules take another shape as they are loaded.
        is_warm = self.warm and "REDIS_URL" not in self.env
        status, out, err = (self._run_warm if is_warm else self._run_cold)(arguments, stdin)
        assert status == expect, err
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(arguments, expect, out, err)

    def report(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def write(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (self.folder / name).write_text(text, "utf-8")
        return name

    def apply(self, document):
        self.run("apply", self.write("ring.yaml", document))

    def serve(self, port=0):
        arguments = ["serve", "--port", port]
        with (self.folder / "serve.log").open("w") as log:
            if self.warm:
                process = self._fork(arguments, [os.devnull, log.name, log.name])
            else:
                process = self._spawn(arguments, stdout=log, stderr=log)
        url = wait_until(lambda: re.search(r"is at (\S+)/ .*\n", self.log()))[1]
        link = re.search(r"http\S+/setup/\S+", self.log())
        return Serving(process, url, link and link[0])

    def log(self):
        return (self.folder / "serve.log").read_text("utf-8")

    def close(self):
        for process in self._started:
            with process:
                process.kill()
        for process in self._forked:
            process.kill()
            process.join()

    def _run_cold(self, arguments, stdin):
        process = self.start(*arguments)
        out, err = process.communicate(stdin, timeout=120)
        return process.returncode, out, err

    def _run_warm(self, arguments, stdin):
        with TemporaryDirectory() as folder:
            given, out, err = (Path(folder, name) for name in ("in", "out", "err"))
            given.write_text(stdin or "", "utf-8")
            process = self._fork(arguments, [given, out, err])
            process.join(120)
            return process.exitcode, out.read_text("utf-8"), err.read_text("utf-8")

    def _fork(self, arguments, streams):
        self._forked.append(warm_start.start(arguments, self.folder, self.env, streams))
        return self._forked[-1]

    def _spawn(self, arguments, **pipes):
        command = [self.program, *map(str, arguments)]
        # In the background or under nohup, these are ignored, and a child would inherit that.
        for stop in signal.SIGINT, signal.SIGHUP:
            if signal.getsignal(stop) == signal.SIG_IGN:
                signal.signal(stop, lambda *_: None)
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.env, encoding="utf-8", **pipes
        )
        self._started.append(process)
        return process
