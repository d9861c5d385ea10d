"""The one gate to a run, for pages, sockets and exports."""

from django.shortcuts import get_object_or_404

from rings.models import User
from tournaments.models import Run


def open_run(user: User, code: str) -> Run:
    visible = Run.objects.filter(team__members=user).select_related("task", "owner")
    return get_object_or_404(visible, code=code)
