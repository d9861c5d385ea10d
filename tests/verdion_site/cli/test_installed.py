"""The package, installed away from this checkout. Dependencies come from the test environment."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from judging.starter_ring import EXAMPLE
from tests.judging.providers.shapes import openai
from tests.support.installation import Installation
from tests.support.machine import missing

ROOT = Path(__file__).parents[3]


def call(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


def wheel(source):
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    if not shutil.which("git"):
        missing("git is not installed, so installing from a git URL was not tested.")
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for step in ("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "All"):
        call("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
@pytest.mark.process
def test_it_works_when_installed_elsewhere(tmp_path, server, package):
    source, prefix = tmp_path / "source", tmp_path / "env"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist"))
    venv.create(prefix)
    # Named in a .pth file, a folder's own .pth files are not read, so the checkout stays out.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(prefix)}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    call(prefix / "bin/python", "-m", "pip", "install", *offline, package(source), cwd=tmp_path)
    shutil.rmtree(source)

    with closing(Installation(tmp_path, prefix / "bin/verdion")) as verdion:
        where = "import judging; print(judging.__file__)"
        assert str(packages) in verdion.run("shell", "-c", where).stdout
        assert verdion.report("ask", "starter", EXAMPLE, "--seed", 1)["result"] == "consensus"

        server.play(openai('{"text": "Four", "key_points": [], "verdict": "tie"}'))
        models = {name: {"provider": "p", "model": "m", "bias": "creative"} for name in "abc"}
        provider = {"p": {"api": "openai", "base_url": server.url}}
        rings = {"models": {"seats": list(models)}}
        verdion.apply({"providers": provider, "neurons": models, "rings": rings})
        assert verdion.report("ask", "models", "2 + 2?")["solution"]["text"] == "Four"
        assert "beyond the obvious" in server.requests[0].body["messages"][0]["content"]

        serving = verdion.serve()
        with httpx.Client(base_url=serving.url, trust_env=False) as web:
            assert "Welcome to Verdion" in web.get(serving.setup_link).text
            for path in "js/live.js", "vendor/idiomorph/LICENSE", "admin/css/base.css":
                assert web.get(f"/static/{path}").status_code == 200
