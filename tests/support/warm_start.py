"""Start `verdion` from a process that has its libraries loaded, which is most of a start.

Nothing here has read a setting. Each command is still a process of its own, and runs `main`.
"""

import multiprocessing
import os
import sys

_LOADED = """
    asgiref.sync autobahn.websocket.protocol celery.app.base celery.concurrency.thread
    celery.worker.consumer cryptography.fernet django.contrib.admin django.core.management
    django.db.migrations.executor django.test filelock httpx importlib.metadata jinja2
    kombu.transport.memory limits lxml.etree markdown_it psycopg regex rich.console
    twisted.internet.endpoints twisted.web.http yaml judging.contract tournaments.protocol.engines
"""
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([*_LOADED.split(), __name__])


def start(arguments, folder, env, streams):
    """`streams` are the paths of its standard input, output and error."""
    sys.audit("warm_start", "verdion")  # Python raises no event of its own for this fork.
    process = _forks.Process(target=_main, args=([*map(str, arguments)], folder, env, streams))
    process.start()
    return process


def _main(arguments, folder, env, streams):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for number, (path, mode) in enumerate(zip(streams, "raa", strict=True)):
        with open(path, mode) as stream:
            os.dup2(stream.fileno(), number)
    sys.argv, sys.stdin = ["verdion", *arguments], os.fdopen(0, closefd=False)

    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    from verdion_site.cli import main

    PBKDF2PasswordHasher.iterations = 1000  # The real million is meant to be slow.
    main()
