"""The finished runs that a new installation offers, so that a first look needs no key."""

import logging
from pathlib import Path

from django.utils import timezone

from rings.errors import BadInput
from rings.models import Team
from tournaments.actions.imports import keep_import
from tournaments.reports.export_reading import read_export

FOLDER = Path(__file__).parents[1] / "examples"
logger = logging.getLogger(__name__)


def open_examples(team: Team) -> None:
    for path in sorted(FOLDER.glob("*.json")):
        content = path.read_bytes()
        try:
            keep_import(team, None, content, read_export(content), is_example=True)
        except BadInput as fault:
            logger.warning("The example %s is left out: %s", path.name, fault)
    # With one moment for all, they are listed in the order of their files' names.
    team.importedrun_set.update(at=timezone.now())
