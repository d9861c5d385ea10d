from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from rings.models import Team


class NamedAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    search_fields = ["name"]
    list_filter = ["team"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"team": Team.default(), **super().get_changeform_initial_data(request)}
