"""What tools may reach. Only a site admin names an address or a command."""

from __future__ import annotations

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from judging.failures import Failure
from judging.tools.web_search import search
from rings.access import user_of
from rings.models import AllowedHost, McpServer, SearchService
from tournaments.reports.sentences import count
from verdion_site.admin.neurons import KeyForm
from verdion_site.admin.scoped import NamedAdmin, Scoped

_KEY: Any = ("Key", {"fields": ["key", "forget_key", "api_key_env"]})


class ForSiteAdmins:
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_module_permission = has_add_permission = has_view_permission
    has_change_permission = has_delete_permission = has_view_permission


@admin.register(SearchService)
class SearchServiceAdmin(NamedAdmin):
    form = KeyForm
    list_display = ["name", "api", "host", "team"]
    fieldsets = [(None, {"fields": ["team", "name", "api", "base_url"]}), _KEY]
    actions = ["test"]

    @admin.action(description="Test with one search")
    def test(self, request: HttpRequest, services: QuerySet[SearchService]) -> None:
        for service in services:
            try:
                found = count(len(search(service, "weather")), "result")
                messages.success(request, f"“{service}” gave {found}.")
            except Failure as failure:
                messages.error(request, f"“{service}”: {failure}")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        locked = []
        if not user_of(request).is_superuser:
            # Another API would send the same key to another company.
            locked = ["base_url", "api_key_env", *(["api"] if obj else [])]
        return super().get_readonly_fields(request, obj) + locked


@admin.register(McpServer)
class McpServerAdmin(ForSiteAdmins, NamedAdmin):
    form = KeyForm
    list_display = ["name", "url", "command", "team"]
    fieldsets = [
        (None, {"fields": ["team", "name", "url", "command"]}),
        ("Key", {"fields": ["key", "forget_key", "api_key_env", "key_name"]}),
    ]
    actions = ["test"]

    @admin.action(description="Connect, and list the tools")
    def test(self, request: HttpRequest, servers: QuerySet[McpServer]) -> None:
        from judging.tools.mcp_client import list_tools

        for server in servers:
            try:
                names = ", ".join(f"{server}.{tool}" for tool in list_tools(server))
                messages.success(request, f"“{server}” has the tools: {names or 'none'}")
            except Failure as failure:
                messages.error(request, f"{failure} The server's log may say more.")


@admin.register(AllowedHost)
class AllowedHostAdmin(ForSiteAdmins, Scoped, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["host", "team"]
