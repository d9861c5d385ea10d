"""Who is asking, and for which team."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from rings.models import Team, User


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def team_of(user: User) -> Team:
    if team := user.teams.first():
        return team
    raise PermissionDenied("You are not in a team yet. Ask an admin to add you to one.")
