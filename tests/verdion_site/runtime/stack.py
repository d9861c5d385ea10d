"""The services of docker-compose.yml, each started by its very command, as processes here.

Only addresses differ: every host is loopback, and every port a free one.
"""

import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import yaml
from platformdirs import user_cache_path

from judging.sandbox import build
from tests.support.installation import SECRET, Installation
from tests.support.machine import compose
from tests.support.services import Postgres, Redis, free_port
from tests.support.waiting import wait_until

ROOT = Path(__file__).parents[3]
OWNER, PASSWORD = "owner@example.com", "correct horse 9"
_PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
_SANDBOX = user_cache_path("verdion-tests") / build.name()


def compose_config(**filled_in):
    """`docker compose config`, with .env.example as the .env, as its comments say to fill it in."""
    with TemporaryDirectory() as folder:
        shutil.copy(ROOT / "docker-compose.yml", folder)
        lines = (ROOT / ".env.example").read_text() + "".join(
            f"{name}={value}\n" for name, value in filled_in.items()
        )
        Path(folder, ".env").write_text(lines)
        bare = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        return subprocess.run(
            [*compose(), "config"], cwd=folder, env=bare, capture_output=True, text=True
        )


@cache
def services():
    checked = compose_config(VERDION_SECRET_KEY=f"'{SECRET}'", POSTGRES_PASSWORD="PASSWORD")
    assert checked.returncode == 0, checked.stderr
    return yaml.safe_load(checked.stdout)["services"]


class Stack:
    def __init__(self, folder, mail_port=None, **env):
        self.folder, self.port, self.mail_port, self.extra = folder, free_port(), mail_port, env
        self.url, self.running, self.logs = f"http://localhost:{self.port}", [], []
        redis_options = services()["redis"]["command"][1:]
        self.postgres = Postgres(durable=True)
        self.postgres.query("postgres", "CREATE DATABASE verdion")
        self.redis = Redis(*redis_options)
        self.commands = Installation(folder)
        self.commands.postgres, self.commands.database = self.postgres, "verdion"
        self.commands.env = self._environment("migrate")
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", trust_env=False, timeout=60)

    def up(self):
        subprocess.run([sys.executable, "-m", build.__name__, _SANDBOX], cwd=ROOT, check=True)
        assert self.start("migrate").wait(120) == 0, self.log()
        self.mend()

    def mend(self):
        """One of each, as `restart` would see to."""
        for name in "web", "worker", "beat":
            if not self.processes(name):
                self.start(name)
        for name in "web", "worker", "beat":
            self.wait_for(self.processes(name)[0])

    def start(self, name, *more):
        home = self.folder / f"{name}-{secrets.token_hex(3)}"
        home.mkdir()
        self.logs.append(home / "log")
        command = [*map(self._here, services()[name]["command"]), *map(str, more)]
        with self.logs[-1].open("w") as log:
            process = subprocess.Popen(
                command, cwd=home, env=self._environment(name), stdout=log, stderr=log
            )
        process.name, process.home = name, home
        self.running.append(process)
        return process

    def wait_for(self, process):
        def healthy():
            assert process.poll() is None, (process.home / "log").read_text()
            return self.healthy(process.name, process.home)

        wait_until(healthy, 120, every=0.3)
        return process

    def healthy(self, name, home=None):
        kind, *check = map(self._here, services()[name]["healthcheck"]["test"])
        return not self._shell(
            check[0] if kind == "CMD-SHELL" else shlex.join(check), home
        ).returncode

    def processes(self, name):
        return [each for each in self.running if each.name == name and each.poll() is None]

    def stop(self, *names, sudden=False):
        stopping = [process for name in names for process in self.processes(name)]
        for process in stopping:
            process.kill() if sudden else process.terminate()
        return [process.wait(90) for process in stopping]

    def obey(self, script, **paths):
        """Do what these lines from the docs would have Docker do."""
        for line in script.replace("\\\n", "").splitlines():
            line = re.sub(r" +#.*", "", line)
            if inside := re.fullmatch(r"docker compose exec -T postgres (.*)", line):
                done = self._shell(inside[1])
                assert done.returncode == 0, done.stderr
            elif stop := re.fullmatch(r"docker compose stop (.*)", line):
                self.stop(*stop[1].split())
            elif once := re.fullmatch(r"docker compose run --rm .* migrate verdion (.*)", line):
                self.commands.run(*(paths.get(word.lstrip("/"), word) for word in once[1].split()))
            elif line != "docker compose up -d --wait postgres":
                assert line == "docker compose up -d --build", line
                self.up()

    def sign_up(self):
        """As the first visitor does, from the link in the web server's log."""
        link = wait_until(lambda: re.search(r"http\S+/setup/\S+", self.log()))[0]
        with httpx.Client(trust_env=False, timeout=60) as browser:
            given = {"name": "Owner", "email": OWNER, "password": PASSWORD}
            given["csrfmiddlewaretoken"] = browser.get(link).cookies["verdion_csrf"]
            self.session = browser.post(link, data=given).cookies["verdion_session"]
        token = self.commands.run("token", OWNER).stdout.strip()
        self.api.headers["authorization"] = f"Bearer {token}"

    def ask(self, ring, task="Which plan?", **given):
        answer = self.api.post("/runs", json={"ring": ring, "task": task, "seed": 1, **given})
        assert answer.status_code == 201, answer.text
        return answer.json()["run"]

    def ended(self, run, seconds=90):
        """Its record, once it is no longer running."""
        wait_until(lambda: self.api.get(f"/runs/{run}").json()["status"] != "running", seconds, 0.2)
        return self.api.get(f"/runs/{run}/export").json()

    def readiness(self):
        return httpx.get(f"{self.url}/readyz", trust_env=False, timeout=60)

    def query(self, sql, *values):
        return self.postgres.query("verdion", sql, *values)

    def log(self):
        return "".join(path.read_text() for path in self.logs)

    def log_lines(self):
        return [json.loads(line) for line in self.log().splitlines() if line.startswith("{")]

    def close(self):
        self.stop("web", "worker", "beat", "migrate", sudden=True)
        for each in self.api, self.commands, self.redis, self.postgres:
            each.close()

    def _shell(self, line, home=None):
        env = self._environment("migrate") | {
            "PATH": f"{self.postgres.bin}{os.pathsep}{_PATH}",
            "PGHOST": "127.0.0.1",
            "PGPORT": str(self.postgres.port),
            "PGPASSWORD": self.postgres.password,
        }
        return subprocess.run(
            line, shell=True, cwd=home or self.folder, env=env, capture_output=True, text=True
        )

    def _environment(self, name):
        given = {name: self._here(value) for name, value in services()[name]["environment"].items()}
        if not self.mail_port:
            del given["VERDION_MAIL_URL"]
        # The image has an empty home, and a sandbox that is built.
        image = {"PATH": _PATH, "PYTHONUNBUFFERED": "1", "PYTHONPATH": str(ROOT)}
        image |= {"HOME": str(self.folder / "home"), "VERDION_SANDBOX_FOLDER": str(_SANDBOX)}
        return image | given | self.extra

    def _here(self, text):
        here = {
            "PASSWORD@postgres:5432": f"{self.postgres.password}@127.0.0.1:{self.postgres.port}",
            "redis:6379": f"127.0.0.1:{self.redis.port}",
            "mail:1025": f"127.0.0.1:{self.mail_port}",
            "6379": str(self.redis.port),
            "8000": str(self.port),
            "0.0.0.0": "127.0.0.1",
        }
        return re.sub("|".join(map(re.escape, here)), lambda found: here[found[0]], text)
