from pathlib import Path
from typing import Any, get_args

from django.core.management.base import CommandParser

from judging import uploads
from rings.errors import BadInput
from rings.models.rings import AnswerForm
from tournaments.actions.runs import choose_form
from tournaments.files.contents import MAX_BYTES
from tournaments.models import Task
from tournaments.protocol.replies import Severity
from verdion_site.cli import convergence_flags, terminal
from verdion_site.cli.asking import ask_and_follow, read_task, store_files


class Command(terminal.VerdionCommand):
    help = (
        "Put one task to a Ring. Exits 0 for Consensus or a test that converged, 2 for bad input, "
        "3 for any other result, 4 when paused and 5 as --fail-on says."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the Ring, Stack or Cluster")
        parser.add_argument(
            "text", help="the task in quotation marks, or - to read it from standard input"
        )
        parser.add_argument(
            "--answer-form",
            type=str.lower,
            choices=AnswerForm.values,
            help="with text or number, solutions with equal answers stand together; findings is "
            "a review (default: the Ring's)",
        )
        parser.add_argument(
            "--fail-on",
            type=str.lower,
            choices=get_args(Severity),
            help="exit 5 if a review confirms a finding of this severity or above",
        )
        parser.add_argument("--criteria", default="", help="what a good solution is")
        parser.add_argument(
            "--file",
            action="append",
            default=[],
            help="evidence, or - for standard input; may be repeated",
        )
        parser.add_argument(
            "--option",
            action="append",
            default=[],
            metavar="TEXT",
            help="a candidate to choose among and rank; give 2 to 12, and nobody writes a draft",
        )
        parser.add_argument(
            "--check",
            type=Path,
            metavar="FILE",
            help="Python asserts or test_ functions; a solution that fails them is out",
        )
        parser.add_argument("--hide-check", action="store_true", help="keep the check from neurons")
        parser.add_argument(
            "--tolerance", default="", help="numbers this close are one answer: 0.01, or 0.5%%"
        )
        parser.add_argument(
            "--again", metavar="RUN", help="an earlier review, to say what is mended or new"
        )
        parser.add_argument("--memory", action="store_true", help="give neurons the team's memory")
        terminal.add_depth(parser)
        convergence_flags.add_options(parser)
        parser.add_argument("--seed", type=int, help="fixes the draws")
        terminal.add_json(parser)
        terminal.add_team(parser)

    def handle(self, *, name: str, text: str, team: str | None, **options: Any) -> None:
        ring = terminal.find_team(team).called(name)
        if [text, *options["file"]].count("-") > 1:
            raise BadInput("Standard input can hold either the task or one file.")
        task = Task(
            text=read_task() if text == "-" else text,
            criteria=options["criteria"],
            answer_form=options["answer_form"] or "",
            options=options["option"],
            check_source=_read_check(options["check"]) if options["check"] else "",
            hide_check=options["hide_check"],
            tolerance=options["tolerance"],
        )
        test = convergence_flags.plan(ring.team, options)
        if options["fail_on"] and (test or choose_form(ring, task) != "findings"):
            raise BadInput(
                "--fail-on is for one review: use --answer-form findings, and no --runs."
            )
        given = {"files": store_files(ring.team, options["file"]), "use_memory": options["memory"]}
        given |= {"test": test, "seed": options["seed"], "depth": options["depth"]}
        given["again"] = options["again"] and terminal.find_run(ring.team, options["again"])
        ask_and_follow(ring, task, options["json"], options["fail_on"], **given)


def _read_check(path: Path) -> str:
    if not (source := uploads.read_check(terminal.read_file(path, MAX_BYTES))).strip():
        raise BadInput(f"The check {path} is empty.")
    return source
