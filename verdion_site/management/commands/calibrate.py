import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from judging.estimates import Estimate, estimate_calibration
from judging.uploads import read_pairs
from tournaments.kinds.calibration import freeze_judges, start_calibration
from verdion_site.cli import terminal
from verdion_site.cli.run_progress import follow


class Command(terminal.VerdionCommand):
    help = (
        "Have a Ring's judges vote on labelled pairs, then fit and print their weights. "
        "Exits 2 for bad input and 4 when paused."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ring")
        parser.add_argument(
            "file", type=Path, help="JSON Lines, CSV or xlsx: task, a, b, and better (a or b)"
        )
        parser.add_argument("--estimate", action="store_true", help="only say what it would take")
        terminal.add_json(parser)
        terminal.add_team(parser)

    def handle(self, *, ring: str, file: Path, team: str | None, **options: Any) -> None:
        found = terminal.find_team(team).ring_called(ring)
        pairs = terminal.read_rows(file, read_pairs)
        estimate = estimate_calibration(freeze_judges(found, pairs), pairs)
        if options["estimate"]:
            return terminal.output(_as_json(estimate) if options["json"] else str(estimate))
        terminal.say(str(estimate))
        follow(start_calibration(found, pairs, file.name), options["json"])


def _as_json(estimate: Estimate) -> str:
    figures, unpriced = estimate.agreeing, sorted(estimate.unpriced)
    said = {"calls": figures.calls, "cost_usd": float(figures.cost), "unpriced_models": unpriced}
    return json.dumps(said, indent=2)
