"""The services that get notices, through Apprise, which loads only when one is used.

Apprise knows many more. Some of those act on this machine, and options such as `template` read its
files or fetch other addresses, so only the services and options that are listed here are taken.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from judging.failures import Failure, bad_input_fails
from rings.errors import BadInput
from rings.letters import site_address
from tournaments.notices.notice_text import Item
from tournaments.text.chat_text import inert

TIMEOUT = 15


@dataclass(frozen=True)
class Service:
    name: str
    plugin: str  # Apprise's module and class
    starts: str  # a pattern for how its addresses start
    options: str = ""
    hosted: bool = True  # whether the service's host is fixed, whatever the address says
    markdown: bool = True


SERVICES = (
    Service("Slack", "slack.NotifySlack", r"slack:|https://hooks\.slack(-gov)?\.com/", "mode to"),
    Service(
        "Microsoft Teams",
        "workflows.NotifyWorkflows",
        r"workflows?:|https://[^/]+/(powerautomate|workflows)/",
        "api-version ver sp sv sig pa route",
        hosted=False,
    ),
    Service("Discord", "discord.NotifyDiscord", r"discord:|https://discord(app)?\.com/", "thread"),
    Service(
        "Google Chat",
        "google_chat.NotifyGoogleChat",
        r"gchat:|https://chat\.googleapis\.com/",
        "key token thread threadkey",
    ),
    Service("Telegram", "telegram.NotifyTelegram", "tgram:", "to topic silent"),
    Service("Mattermost", "mattermost.NotifyMattermost", "mmosts?:", "channel", hosted=False),
    Service("Rocket.Chat", "rocketchat.NotifyRocketChat", "rockets?:", "to", hosted=False),
    Service("ntfy", "ntfy.NotifyNtfy", "ntfys?:", "priority token", hosted=False, markdown=False),
    Service("Gotify", "gotify.NotifyGotify", "gotifys?:", "priority", hosted=False, markdown=False),
    Service("Apprise API", "apprise_api.NotifyAppriseAPI", "apprises?:", "tags", hosted=False),
)
_MICROSOFT = re.compile(r"[a-z0-9.-]+\.(logic\.azure\.(com|us)|api\.powerplatform\.com)", re.I)
_MATTERMOST = re.compile(r"\Ahttp(s?)://([^?#]+)/hooks/([a-z0-9]{26})\Z")


def check_address(address: str, by_site_admin: bool) -> Service:
    """It may hold a token, so no message quotes it."""
    service, plugin = _opened(address)
    at_microsoft = (
        service.name == "Microsoft Teams"
        and _MICROSOFT.fullmatch(plugin.host)
        and plugin.port in (None, 443)
    )
    if not (service.hosted or at_microsoft or by_site_admin):
        raise BadInput(
            f"This {service.name} address could lead to any server, so it takes a site admin."
        )
    if service.name == "Telegram" and not plugin.targets:
        # Apprise would write to whoever wrote to the bot first.
        raise BadInput("Name the chat too, as in tgram://BOT-TOKEN/CHAT-ID.")
    return service


def send(address: str, items: Sequence[Item]) -> None:
    """Raises `Failure`."""
    from apprise import Apprise

    with bad_input_fails(permanent=True):
        service, plugin = _opened(address)
    # A workflow in Slack shows its text as it comes.
    markdown = service.markdown and getattr(plugin, "mode", "") not in ("workflow", "trigger")
    with Apprise(plugin, asset=plugin.asset).notify(
        "\n\n".join(_written(item, markdown) for item in items),
        body_format="markdown" if markdown else "text",
        timeout=TIMEOUT,
        log_level=logging.WARNING,
    ) as outcome:
        if outcome.timeout_count:
            raise Failure(f"{service.name} did not answer within {TIMEOUT} seconds.")
        if not outcome:
            raise _failure(service, " ".join(entry.message for entry in outcome.logs()))


def _written(item: Item, markdown: bool) -> str:
    address, lines = site_address() + item.path, map(inert, item.lines)
    if markdown:
        return "\n\n".join([f"**{item.headline}** · [{item.link}]({address})", *lines])
    return "\n".join([item.headline, *lines, address])


def _failure(service: Service, log: str) -> Failure:
    """Apprise only logs the cause, in words that can quote part of the address."""
    if not (found := re.search(r"error=(\d{3})", log)):
        return Failure(f"{service.name} could not be reached.")
    status = int(found[1])
    if status in (408, 429) or status >= 500:
        return Failure(f"{service.name} answered with status {status}.")
    return Failure(
        f"{service.name} refused the notice, with status {status}. "
        "Check that the address is whole, and has not been revoked.",
        permanent=True,
    )


def _opened(address: str) -> tuple[Service, Any]:
    from apprise import AppriseAsset

    address = _MATTERMOST.sub(r"mmost\1://\2/\3", address)
    service = _service_of(address)
    module, _, name = service.plugin.partition(".")
    plugin = getattr(import_module(f"apprise.plugins.{module}"), name)
    malformed = BadInput(f"This is not a whole {service.name} address. Copy it again.")
    parse = plugin.parse_native_url if address.startswith("https:") else plugin.parse_url
    asset = AppriseAsset(
        app_id="Verdion", image_url_mask="", image_url_logo="", http_redirects=False
    )
    try:
        if not (parts := parse(address.replace("/#", "/%23"))):
            raise malformed
        if parts["qsd"].keys() - service.options.split():
            known = ", ".join(service.options.split())
            raise BadInput(f"After its “?”, a {service.name} address may have only: {known}.")
        return service, plugin(**parts | {"asset": asset, "cto": TIMEOUT, "rto": TIMEOUT + 1})
    except (TypeError, ValueError):
        raise malformed from None


def _service_of(address: str) -> Service:
    if not re.fullmatch("[!-~]+", address):
        raise BadInput("An address has no spaces or special characters. Copy it again.")
    for service in SERVICES:
        if re.match(service.starts, address):
            return service
    if re.match(r"https://[^/]*\.office\.com/", address):
        raise BadInput("This is an Office 365 connector. Make a webhook with Workflows in Teams.")
    names = ", ".join(service.name for service in SERVICES)
    raise BadInput(f"Verdion does not know this kind of address. It can send to: {names}.")
