"""The options by which a command asks for a convergence test."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from rings.models import Team
from tournaments.kinds.convergence.rerun_plan import RUNS, Plan


def add_options(parser: CommandParser) -> None:
    group = parser.add_argument_group("convergence test")
    group.add_argument(
        "--runs",
        type=str.lower,
        choices=("1", *RUNS),
        help="independent runs; adaptive is two, and a third if they diverge",
    )
    group.add_argument(
        "--with",
        dest="others",
        action="append",
        default=[],
        metavar="NAME",
        help="take turns with this one",
    )
    group.add_argument("--alone", action="store_true", help="each run is one of the Ring's neurons")
    group.add_argument("--expect", choices=("agree", "differ"), help="a surprise is pointed out")


def plan(team: Team, options: Mapping[str, Any]) -> Plan:
    if options["runs"] == "1" and (options["others"] or options["alone"]):
        raise BadInput("--with and --alone make a convergence test, which has 2 runs or more.")
    runs = options["runs"] if options["runs"] in RUNS else ""
    return Plan(
        runs, [*map(team.called, options["others"])], options["alone"], options["expect"] or ""
    )
