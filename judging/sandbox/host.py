"""The process that runs WebAssembly, one job at a time and each in a fresh instance.

It is run as a script, and imports nothing of Verdion's. Jobs come pickled on standard input, and
each gets a line of JSON back. When that input closes, as it does however Verdion ends, it deletes
its folder and exits.
"""

from __future__ import annotations

import ctypes
import itertools
import json
import os
import pickle
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import wasmtime
import wasmtime.component

_STACK = 64 * 2**20
_TICK_SECONDS = 0.05
_ENTRY_BYTES = 4096  # what an empty file or folder counts for


class Host:
    def __init__(self, built: str, zones: str) -> None:
        config = wasmtime.Config()
        config.max_wasm_stack = _STACK
        # wasmtime aborts unless this is the larger, and its Python package has no setter for it.
        set_size = wasmtime._ffi.dll.wasmtime_config_async_stack_size_set
        set_size(config.ptr(), ctypes.c_size_t(2 * _STACK))
        self.engine, self.zones = wasmtime.Engine(config), zones
        self.component = wasmtime.component.Component.deserialize_file(self.engine, built)
        self.linker = wasmtime.component.Linker(self.engine)
        self.linker.add_wasip2()
        self.printed, self.told, self.trap = bytearray(), list[str](), ""
        with self.linker.root() as root:
            root.add_func("tell", lambda _, facts: self.told.append(facts))

    def serve(self, job: str, files: dict[str, bytes], caps: dict[str, int], folder: Path) -> None:
        self.printed, self.told, self.trap = bytearray(), [], ""
        try:
            for name in "work", "tmp":
                (folder / name).mkdir(parents=True)
            _cap_file_size(sum(map(len, files.values())) + caps["scratch"])
            for name, content in files.items():
                (path := folder / "work" / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            cap = self._watch(job, caps, folder)
        except OSError as error:
            cap, self.told, self.trap = "", [], str(error)
        _remove(folder)
        printed = self.printed[: 2 * caps["printed"]].decode(errors="replace")
        _answer(printed=printed, told=self.told[:100], cap=cap, trap=self.trap)

    def _watch(self, job: str, caps: dict[str, int], folder: Path) -> str:
        """The cap that the guest has hit, if any. It then runs on until this process is ended."""
        room = _size(folder) + caps["scratch"]
        cpu, wall = time.process_time() + caps["cpu"], time.monotonic() + caps["wall"]
        guest = threading.Thread(target=self._run, args=(job, caps, folder), daemon=True)
        guest.start()
        while True:
            guest.join(_TICK_SECONDS)
            if len(self.printed) > caps["printed"] or sum(map(len, self.told)) > caps["printed"]:
                return "printed"
            if not guest.is_alive():
                return ""
            if time.process_time() > cpu or time.monotonic() > wall:
                return "time"
            if _size(folder) > room:
                return "scratch"

    def _run(self, job: str, caps: dict[str, int], folder: Path) -> None:
        def hear(chunk: bytes) -> None:
            if len(self.printed) <= caps["printed"]:
                self.printed += chunk

        try:
            wasi = wasmtime.WasiConfig()
            wasi.stdout_custom = wasi.stderr_custom = hear
            for name in "work", "tmp":
                wasi.preopen_dir(str(folder / name), f"/{name}")
            wasi.preopen_dir(self.zones, "/zoneinfo", fs_mutable=False)
            with wasmtime.Store(self.engine) as store:
                store.set_wasi(wasi)
                store.set_limits(memory_size=caps["memory"])
                run = self.linker.instantiate(store, self.component).get_func(store, "run")
                assert run
                run(store, job)
        except Exception as error:
            self.trap = str(error)[-300:]


def _cap_file_size(most: int) -> None:
    """A file that is deleted while it is open takes up room that `_size` cannot see."""
    if sys.platform != "win32":
        import resource

        for limit, soft in (resource.RLIMIT_FSIZE, most), (resource.RLIMIT_NOFILE, 64):
            resource.setrlimit(limit, (soft, resource.getrlimit(limit)[1]))


def _size(folder: Path) -> int:
    size, waiting = 0, [str(folder)]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                size += max(_ENTRY_BYTES, entry.stat(follow_symlinks=False).st_size)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return size


def _remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)


def _answer(**facts: Any) -> None:
    print(json.dumps(facts), flush=True)


def main(built: str, zones: str, folder: str) -> None:
    try:
        host = Host(built, zones)
    except wasmtime.WasmtimeError as error:
        _answer(unloadable=str(error))
        return
    _answer()
    threading.stack_size(2 * _STACK)
    try:
        for number in itertools.count():
            given = *pickle.load(sys.stdin.buffer), Path(folder, str(number))
            threading.Thread(target=host.serve, args=given, daemon=True).start()
    finally:
        _remove(Path(folder))
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
