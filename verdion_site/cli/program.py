"""The `verdion` program: Verdion's own commands, and every one of Django's."""

import argparse
import gc
import os
import re
import sys
from difflib import get_close_matches
from importlib.metadata import version
from io import TextIOWrapper
from typing import NoReturn

from verdion_site.cli.exit_status import BAD_INPUT, INTERRUPTED
from verdion_site.runtime import data_folder

USAGE = """\
Usage: verdion COMMAND [options]

  serve      Run the whole app
  apply      Create or update providers, neurons and Rings from a Ring file
  ask        Put one task to a Ring, Stack or Cluster
  saved      List the team's saved tasks, or ask one
  preview    Show what neurons would get of a file
  recheck    Check a Consensus by running its task again, independently
  memory     Search or change the findings that the team has approved
  batch      Put many tasks to a Ring, and score it if their answers are known
  calibrate  Fit a Ring's weights to pairs whose better text is known
  resume     Carry on a paused or interrupted run
  cancel     End a run without a result
  settle     Go on from a Rejection: choose, pass it on, run it again, or ask a person
  rule       Let a Stack or Cluster go on from a Rejection or a dispute
  export     Print a run's full record, or a readable report
  verify     Replay an exported record, and check its result
  token      Make a token for the API
  rescue     Make a link that lets a locked-out site admin back in
  mcp        Let a coding agent put questions to Rings

In production:

  worker     Call neurons
  beat       Keep time: retries, deadlines, mail, webhooks and notices
  move-in    Copy an embedded installation's data into PostgreSQL

`verdion COMMAND --help` says more. `verdion help` lists Django's commands, which work too.
Data lives in {home} (set VERDION_HOME to change that)."""
_LOST_SECRET = (
    "{path} is missing, and the stored keys cannot be read without it. Put it back from a backup. "
    "To go on with a new secret instead, make an empty file of that name. Everyone then signs in "
    "again, and each provider's key, webhook's secret, channel's address and second factor has to "
    "be set again."
)
_UNPREPARED = ("help", "verify", "preview", "mcp", "migrate", "makemigrations", "showmigrations")


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # Python would print a traceback, and wait for calls in flight.


def _run() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        # Solutions come in any script, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    if arguments in ([], ["--help"], ["-h"]):
        return print(USAGE.format(home=data_folder.folder()))
    if arguments in (["--version"], ["version"]):
        return print(version("verdion"))
    os.environ["DJANGO_SETTINGS_MODULE"] = "verdion_site.settings"
    try:
        # Workers and servers in production keep nothing on their own disks.
        if not (os.environ.get("REDIS_URL") or _needs_no_data(arguments)):
            data_folder.create()
    except OSError as error:
        _refuse(f"Cannot keep data in {data_folder.folder()}: {error.strerror}.")
    if arguments[0] not in _UNPREPARED and data_folder.secret_is_lost():
        _refuse(_LOST_SECRET.format(path=data_folder.secret_file()))

    # What loads now lives to the end. Searching it for garbage would slow each command by half.
    gc.disable()
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands
    from django.db import OperationalError

    try:
        django.setup()
    except ImproperlyConfigured as error:
        _refuse(str(error))
    command = arguments[0].replace("-", "_")
    if command not in (*get_commands(), "help", "version"):
        _refuse(no_command(arguments[0]))
    from rings.db import disk
    from rings.errors import BadInput
    from verdion_site.runtime.first_use import prepare
    from verdion_site.runtime.newer_data import refuse_newer_data

    gc.freeze()
    gc.enable()
    try:
        if arguments[0] not in _UNPREPARED and not {"-h", "--help"} & {*arguments}:
            prepare()
        elif command == "migrate":
            refuse_newer_data()
        return execute_from_command_line(["verdion", command, *arguments[1:]])
    except BadInput as error:
        _refuse(str(error))
    except OperationalError as error:
        print(f"The database cannot be used: {disk.fault() or error}", file=sys.stderr, flush=True)
        os._exit(1)  # Python would wait for calls in flight.


def _needs_no_data(arguments: list[str]) -> bool:
    flags = argparse.ArgumentParser(add_help=False)
    flags.add_argument("--url", nargs="?")
    is_remote = arguments[0] == "mcp" and flags.parse_known_args(arguments[1:])[0].url
    return bool(is_remote or {"-h", "--help"} & {*arguments})


def no_command(typed: str) -> str:
    """Django would suggest its own commands, such as `runserver`, which calls no neuron."""
    if typed.startswith("-"):
        return f"Name the command first, and put {typed} after it. `verdion --help` lists them."
    close = get_close_matches(typed.lower(), re.findall(r"(?m)^  (\S+)", USAGE), n=1)
    hint = f"Did you mean “{close[0]}”? " if close else ""
    return f"There is no command “{typed}”. {hint}`verdion --help` lists them."


def _refuse(cause: str) -> NoReturn:
    print(cause, file=sys.stderr)
    sys.exit(BAD_INPUT)
