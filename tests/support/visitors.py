"""Members and experts, each with a browser of their own, and the passing of time."""

import re
from datetime import timedelta
from html import unescape

from django.db.models import F
from django.test import Client

from rings.models import Expert, Membership, Team, User
from rings.security.api_tokens import make_token
from rings.security.links import make_link
from tests.support.driving import drain, make_ring
from tournaments.models import Assignment, Event
from tournaments.sweep import sweep

PASSWORD = "correct horse 9"
HTMX = {"HX-Request": "true"}


def member(name, role="member", team=None):
    email = f"{name}@example.com"
    user = User.objects.filter(email=email).first()
    user = user or User.objects.create_user(email, PASSWORD, name=name.capitalize())
    client = Client()
    client.membership = Membership.objects.create(user=user, team=team or Team.default(), role=role)
    client.user = user
    client.force_login(user)
    return client


class Caller:
    """A program with a member's token."""

    def __init__(self, member=None, token=None):
        self.token = token or make_token(member.membership, "Tests")
        bearer = {"Authorization": f"Bearer {self.token}"}
        self.client = Client(enforce_csrf_checks=True, headers=bearer)

    def get(self, path):
        return self.client.get(f"/api/v1{path}")

    def post(self, path, body="", key=None):
        headers = {"Idempotency-Key": key} if key else {}
        return self.client.post(f"/api/v1{path}", body, "application/json", headers=headers)


def ring_with(panel, people, programs=True, **rules):
    """`people` maps each name to its seat's settings."""
    document = panel.ring_file(**rules)
    document["neurons"] |= {n: {"kind": "human", "email": f"{n}@example.com"} for n in people}
    ring = document["rings"]["panel"]
    seats = [{"neuron": name, **seat} for name, seat in people.items()]
    ring["seats"] = [*ring["seats"], *seats] if programs else seats
    return make_ring(document)


def copied_link(response):
    return re.search(r'id="link">http://testserver(\S+)<', response.text)[1]


def pass_hours(hours):
    """Everything that people were asked, and told, moves this far into the past."""
    ago = timedelta(hours=hours)
    awaited = Assignment.objects.filter(state="awaited")
    awaited.update(since=F("since") - ago, due_at=F("due_at") - ago)
    Expert.objects.update(told_at=F("told_at") - ago, answered_at=F("answered_at") - ago)
    Event.objects.update(at=F("at") - ago)
    sweep()


class Person:
    """Someone with a seat, who does only what their desk offers."""

    def __init__(self, run, name, client=None):
        self.run, self.client = run, client or Client()
        if not client:
            expert = Expert.objects.get(team=run.team, email=f"{name}@example.com")
            self.client.post(make_link(expert=expert, path="/"))

    def desk(self):
        return self.client.get(f"/runs/{self.run}/desk/", headers=HTMX)

    def asked(self):
        assignment = self.desk().context["assignment"]
        return assignment and assignment.work

    def form(self):
        return re.search(r'hx-post="(\S+/desk/\d+/)"', self.desk().text)[1]

    def send(self, form=None, **given):
        response = self.client.post(form or self.form(), given, headers=HTMX)
        assert response.status_code == 200
        drain(self.run)
        return unescape(response.text)

    def attend(self, **given):
        return self.send(f"/runs/{self.run}/desk/attend/", **given)

    def preference(self):
        """As the scripted panel judges."""
        brief = self.desk().context["assignment"].brief
        return "a" if brief["a"]["text"] > brief["b"]["text"] else "b"

    def vote(self, **given):
        return self.send(verdict=self.preference(), **given)


def play_out(run, *people):
    """Everyone votes until nobody is asked to."""
    while voters := [person for person in people if person.asked() == "judge"]:
        voters[0].vote()
    return drain(run)


def flatten(html):
    """A page with its white space as a browser shows it, wherever its template breaks a line."""
    return " ".join(html.split())
