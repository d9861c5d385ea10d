from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from rings import identities, second_factor
from rings.errors import BadInput
from rings.letters import site_address
from rings.models import User
from rings.security import rescue_links
from verdion_site.cli import terminal


class Command(terminal.VerdionCommand):
    help = (
        "Print a link that signs a site admin in, with no password, provider or second factor. "
        f"It works once, within {rescue_links.MINUTES} minutes."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", help="the site admin")
        parser.add_argument(
            "--reset",
            action="store_true",
            help="also remove their second factor, and their tie to an identity provider's account",
        )

    def handle(self, *, email: str, reset: bool, **_: Any) -> None:
        admins = User.objects.filter(is_superuser=True, is_active=True)
        if not (admin := admins.filter(email__iexact=email).first()):
            known = ", ".join(admins.values_list("email", flat=True)) or "none yet"
            raise BadInput(f"{email} is not an active site admin. There are: {known}.")
        if reset:
            second_factor.turn_off(admin)
            identities.untie(admin)
        address = site_address()
        if not settings.PUBLIC_URL:
            terminal.say(f"If Verdion is not at {address}, put its address at the link's start.")
        self.stdout.write(address + rescue_links.make_rescue_link(admin))
