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
from pathlib import Path

import psycopg

from tests.support.waiting import wait_until

SECRET = "a secret for tests, and for nothing else: 0123456789"


@dataclass
class Serving:
    process: subprocess.Popen
    url: str
    setup_link: str | None


class Installation:
    def __init__(self, folder, program=None, postgres=None, like=None):
        self.folder, self.home = folder, folder / "home"
        self.program = program or Path(sys.executable).with_name("verdion")
        self.env = os.environ | {"VERDION_HOME": str(self.home)}
        self.env.pop("DATABASE_URL", None)
        self.env.pop("VERDION_SECRET_KEY", None)
        self.postgres, self._started = postgres, []
        if like:
            shutil.copytree(like.home, self.home, symlinks=True)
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
        process = self.start(*arguments)
        out, err = process.communicate(stdin, timeout=120)
        assert process.returncode == expect, err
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
        with (self.folder / "serve.log").open("w") as log:
            process = self._spawn(["serve", "--port", port], stdout=log, stderr=log)
        url = wait_until(lambda: re.search(r"is at (\S+)/ .*\n", self.log()))[1]
        link = re.search(r"http\S+/setup/\S+", self.log())
        return Serving(process, url, link and link[0])

    def log(self):
        return (self.folder / "serve.log").read_text("utf-8")

    def close(self):
        for process in self._started:
            with process:
                process.kill()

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
