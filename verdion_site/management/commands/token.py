from typing import Any

from django.core.management.base import CommandParser

from rings.errors import BadInput
from rings.security.api_tokens import make_token
from verdion_site.cli import terminal

_NO_ACCOUNT = "It has none yet. `verdion serve` prints a link for the first account."


class Command(terminal.VerdionCommand):
    help = "Print a new token for the API, which acts as this member. The API page revokes it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", help="the member")
        parser.add_argument("--name", default="From the terminal", help="what it is for")
        terminal.add_team(parser)

    def handle(self, *, email: str, name: str, team: str | None, **_: Any) -> None:
        found = terminal.find_team(team)
        if not (member := found.membership_set.filter(user__email__iexact=email).first()):
            known = ", ".join(found.membership_set.values_list("user__email", flat=True)[:20])
            hint = f"It has: {known}." if known else _NO_ACCOUNT
            raise BadInput(f"The team “{found}” has no member {email}. {hint}")
        self.stdout.write(make_token(member, name))
