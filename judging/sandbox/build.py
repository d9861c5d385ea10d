"""Build the default sandbox: `python -m judging.sandbox.build FOLDER`. It downloads nothing.

Any number of processes may ask at once, and one builds. A build gets its name only when it is
whole, and the name changes with all that went into it.
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

GUEST = Path(__file__).with_name("guest")
_PYTEST = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
_INGREDIENTS = ("componentize-py", "wasmtime", "pytest", "pluggy", "iniconfig", "packaging")
_WORLD = """package verdion:sandbox;
world sandbox {
  import tell: func(facts: string);
  export run: func(job: string);
}"""
_APP = "import sys\nsys.dont_write_bytecode = True\nfrom guest.snapshot import WitWorld\n"
_COMPONENTIZE = "import componentize_py; componentize_py.script()"
_children: list[subprocess.Popen[bytes]] = []


@cache
def name() -> str:
    digest = hashlib.sha256(repr([platform.machine(), *map(version, _INGREDIENTS)]).encode())
    for source in Path(__file__), *sorted(GUEST.glob("*.py")):
        digest.update(source.read_bytes())
    return f"python-{digest.hexdigest()[:16]}.cwasm"


def locate(module: str) -> Path:
    """The folder of an installed package, or the file of a module. It is not imported."""
    spec = find_spec(module)
    assert spec and spec.origin, f"{module} is not installed"
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def libraries() -> list[Path]:
    """What a guest can import besides the standard library."""
    return [GUEST, *map(locate, _PYTEST)]


def build(built: Path) -> None:
    import wasmtime.component

    folder = built.parent
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "build.lock"):
        if built.exists():
            return
        work = folder / "building"
        shutil.rmtree(work, ignore_errors=True)  # A build that was killed has left it.
        try:
            component = wasmtime.component.Component.from_file(wasmtime.Engine(), _snapshot(work))
            with (work / "compiled").open("wb") as file:
                file.write(component.serialize())
                file.flush()
                os.fsync(file.fileno())
            for outdated in folder.glob("python-*.cwasm"):
                with suppress(OSError):  # Windows keeps one that is in use.
                    outdated.unlink()
            (work / "compiled").replace(built)
        finally:
            shutil.rmtree(work, ignore_errors=True)


def _snapshot(work: Path) -> Path:
    (library := work / "library").mkdir(parents=True, exist_ok=True)
    for path in libraries():
        if path.is_dir():
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(path, library / path.name, ignore=ignore, dirs_exist_ok=True)
        else:
            shutil.copy(path, library)
    (library / "app.py").write_text(_APP)
    (work / "sandbox.wit").write_text(_WORLD)
    command = [sys.executable, "-P", "-c", _COMPONENTIZE, "-q", "-d", "sandbox.wit"]
    command += ["-w", "sandbox", "componentize", "app", "-p", "library", "-o", "python.wasm"]
    env = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(work))
    env.pop("VIRTUAL_ENV", None)
    _children.append(
        child := subprocess.Popen(command, cwd=work, env=env, stdin=subprocess.DEVNULL)
    )
    if child.wait():
        sys.exit(f"componentize-py ended with status {child.returncode}.")
    return work / "python.wasm"


def _end_with_parent() -> None:
    os.read(0, 1)
    for child in _children:
        child.kill()
    os._exit(1)


if __name__ == "__main__":
    # Verdion's own processes also give the name that they expect, and hold standard input open.
    if sys.argv[2:]:
        threading.Thread(target=_end_with_parent, daemon=True).start()
    build(Path(sys.argv[1], sys.argv[2] if sys.argv[2:] else name()).absolute())
