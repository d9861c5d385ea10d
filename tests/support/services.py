"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg

from tests.support.machine import program


def free_port():
    """From below the range that the system hands out, so that it stays free across a restart."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)):
                return port


class Service:
    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="verdion-service-")), free_port()
        self.as_user, self.process = {"cwd": self.folder}, None

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.as_user)
        while not self.answers():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            time.sleep(0.05)

    def crash(self):
        self.process.send_signal(self.sudden)
        self.process.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)


class Postgres(Service):
    sudden = signal.SIGQUIT  # No checkpoint, so the next start has to recover.

    def __init__(self, durable=False):
        self.bin = Path(program("initdb", "PostgreSQL")).resolve().parent
        super().__init__()
        self.password = secrets.token_hex(8)
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to be root.
            self.as_user["user"] = "nobody"
            for path in self.folder, self.folder / "password":
                shutil.chown(path, "nobody")
        first = (
            "-D data -U verdion -A password --pwfile password -E UTF8 --locale C.UTF-8 --no-sync"
        )
        subprocess.run(
            [self.bin / "initdb", *first.split()], check=True, capture_output=True, **self.as_user
        )
        self.command = [self.bin / "postgres", "-D", "data", "-h", "127.0.0.1", "-k", ""]
        self.command += ["-p", str(self.port)]
        if not durable:
            self.command.append("-F")
        self.start()

    def url(self, name):
        return f"postgresql://verdion:{self.password}@127.0.0.1:{self.port}/{name}"

    def create(self, template="template1"):
        """Returns the name of a new database."""
        name = f"verdion_{secrets.token_hex(4)}"
        self.query("postgres", f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def query(self, name, sql, *values):
        with psycopg.connect(self.url(name), autocommit=True) as database:
            cursor = database.execute(sql, values or None)
            return cursor.fetchall() if cursor.description else []

    def answers(self):
        try:
            return self.query("postgres", "SELECT 1")
        except psycopg.OperationalError:
            return False


class Redis(Service):
    sudden = signal.SIGKILL

    def __init__(self, *options):
        server = program("redis-server", "Redis")
        super().__init__()
        self.command = [server, *options, "--bind", "127.0.0.1", "--port", str(self.port)]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def answers(self):
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))
