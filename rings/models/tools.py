"""What a Ring's tools may reach: search services, MCP servers, and hosts on a private network."""

from __future__ import annotations

import re
import shlex
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

from rings.models.neurons import Keyed, validate_address
from rings.models.people import Team

MAX_MCP_TOOLS = 20
_SERVER_NAME = r"[A-Za-z0-9_-]+"


class SearchService(Keyed):
    class Api(models.TextChoices):
        SEARXNG = "searxng", "SearXNG"
        BRAVE = "brave"
        TAVILY = "tavily"

    HOSTED = {"brave": "https://api.search.brave.com/res/v1", "tavily": "https://api.tavily.com"}

    api = models.CharField("API", max_length=10, choices=Api)
    base_url = models.CharField(
        "address",
        max_length=500,
        blank=True,
        validators=[validate_address],
        help_text="Of your SearXNG. Leave it empty for Brave or Tavily.",
    )

    def clean(self) -> None:
        if self.api and not self.address:
            raise ValidationError({"base_url": "Give the address of your SearXNG."})

    @property
    def address(self) -> str:
        return (self.base_url or self.HOSTED.get(self.api, "")).rstrip("/")

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc


class McpServer(Keyed):
    url = models.CharField(
        "address",
        max_length=500,
        blank=True,
        validators=[validate_address],
        help_text="Of a server that speaks streamable HTTP.",
    )
    command = models.CharField(
        max_length=1000,
        blank=True,
        help_text="Or the command that starts a stdio server. It runs with Verdion's permissions, "
        "and with no shell.",
    )
    key_name = models.CharField(
        "pass the key as",
        max_length=100,
        blank=True,
        validators=[RegexValidator(r"\A[A-Za-z_][A-Za-z0-9_-]*\Z", "Give only a name.")],
        help_text="The header, or for a command the variable, in which the server wants its key. "
        "If empty, it is a bearer token, or the key variable above.",
    )

    class Meta(Keyed.Meta):
        verbose_name = "MCP server"

    def clean(self) -> None:
        if self.name and not re.fullmatch(_SERVER_NAME, self.name):
            raise ValidationError({"name": "Models type it, so use only A to Z, digits, - and _."})
        if bool(self.url) == bool(self.command):
            raise ValidationError({"url": "Give either an address or a command."})
        try:
            shlex.split(self.command)
        except ValueError as error:
            raise ValidationError({"command": f"{error}."}) from None
        if self.command and self.sealed_key and not (self.key_name or self.api_key_env):
            raise ValidationError({"key_name": "Name the variable in which it wants its key."})


def validate_host(host: str) -> None:
    if not re.fullmatch(r"(?:[A-Za-z0-9_.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?", host):
        raise ValidationError("Give a host alone, such as wiki.internal or 10.0.0.5:8080.")


class AllowedHost(models.Model):
    """One that `fetch` may read although its address is not public."""

    team = models.ForeignKey(Team, models.CASCADE)
    host = models.CharField(
        max_length=260,
        validators=[validate_host],
        help_text="As it stands in links, such as wiki.internal. With no port, every port is "
        "allowed. Any member can then have its pages read.",
    )

    class Meta:
        ordering = ["host"]

    def __str__(self) -> str:
        return self.host


def mcp_tools_in(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def mcp_fault(team_id: int, text: str) -> str | None:
    """Of a Ring's allow-list."""
    if len(tools := mcp_tools_in(text)) > MAX_MCP_TOOLS:
        return f"A Ring may have up to {MAX_MCP_TOOLS} MCP tools."
    for tool in tools:
        if not (found := re.fullmatch(rf"({_SERVER_NAME})\.[A-Za-z0-9_./-]{{1,128}}", tool)):
            return f"Name each tool as server.tool, such as crm.find_customer, not “{tool[:80]}”."
        if not McpServer.objects.filter(team=team_id, name=found[1]).exists():
            return f"There is no MCP server called “{found[1]}”."
    return None
