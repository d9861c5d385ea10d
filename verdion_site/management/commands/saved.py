from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from rings.models import Team
from rings.text import storable
from tournaments.depths import DEPTHS
from tournaments.models.tasks import title_of
from verdion_site.api.saved_tasks import Filling, Library
from verdion_site.cli import terminal
from verdion_site.cli.asking import ask_and_follow, store_files


class Command(terminal.VerdionCommand):
    help = "List the team's saved tasks, or fill one in and ask it. Exits as `ask` does."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="the saved task to ask (default: list them)")
        parser.add_argument(
            "--blank", action="append", default=[], metavar="NAME=TEXT", help="one for each blank"
        )
        parser.add_argument("--ring", help="in place of the saved one")
        parser.add_argument(
            "--depth", type=str.lower, choices=DEPTHS, help="in place of the saved one"
        )
        parser.add_argument(
            "--file", action="append", default=[], help="evidence, or - for standard input"
        )
        parser.add_argument(
            "--option",
            action="append",
            default=[],
            metavar="TEXT",
            help="a candidate; give 2 to 12",
        )
        terminal.add_json(parser)
        terminal.add_team(parser)

    def handle(self, *, name: str | None, team: str | None, **options: Any) -> None:
        found = terminal.find_team(team)
        if name is None:
            if any(options[flag] for flag in ("blank", "ring", "depth", "file", "option")):
                raise BadInput("Name the saved task to ask. `verdion saved` lists them.")
            return _list(found, options["json"])
        given = {"ring": options["ring"], "depth": options["depth"], "options": options["option"]}
        filling = Filling.model_validate(
            storable(given | {"blanks": _read_blanks(options["blank"])})
        )
        question = filling.question(found, storable(name))
        ring = found.called(question.ring)
        settings = question.settings(found)
        settings["files"] = store_files(found, options["file"])
        return ask_and_follow(ring, question.as_task(), options["json"], **settings)


def _list(team: Team, as_json: bool) -> None:
    library = Library.of(team)
    if as_json:
        terminal.output(library.model_dump_json())
        return
    if not library.saved_tasks:
        terminal.say("The team has no saved tasks. Save one from the Ask page.")
    for each in library.saved_tasks:
        terminal.output(f"{each.name} ({each.ring or 'no Ring'}): {title_of(each.task)}")
        if each.blanks:
            terminal.output(f"  Blanks: {', '.join(each.blanks)}")


def _read_blanks(given: list[str]) -> dict[str, str]:
    blanks: dict[str, str] = {}
    for each in given:
        name, sign, text = each.partition("=")
        if not sign:
            raise BadInput(f"Write --blank NAME=TEXT, and not “{each[:100]}”.")
        if name in blanks:
            raise BadInput(f"The blank “{name[:100]}” is given twice.")
        blanks[name] = text
    return blanks
