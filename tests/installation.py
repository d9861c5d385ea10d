"""The `verdion` program as users run it: processes of its own on one data folder."""

import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.driving import wait_until


@dataclass
class Serving:
    process: subprocess.Popen
    url: str
    setup_link: str | None


class Installation:
    def __init__(self, folder, program=None):
        self.folder, self.home = folder, folder / "home"
        self.program = program or Path(sys.executable).with_name("verdion")
        self.env = os.environ | {"VERDION_HOME": str(self.home)}
        self._started = []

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
