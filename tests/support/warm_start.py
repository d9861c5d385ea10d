"""Start `verdion` from a process that has loaded its code, which is most of a start.

Each command is still a process of its own, reads its own settings, and runs `main`.
"""

import multiprocessing
import sys

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["tests.support.loaded"])


def start(arguments, folder, env, streams):
    """`streams` are the paths of its standard input, output and error."""
    sys.audit("warm_start", "verdion")  # Python raises no event of its own for this fork.
    process = _forks.Process(target=_main, args=([*map(str, arguments)], folder, env, streams))
    process.start()
    return process


def _main(*given):
    from tests.support.loaded import run_command  # Only the forks may load this.

    run_command(*given)
