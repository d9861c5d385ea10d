"""Every route and socket, as each kind of visitor. A route that is not in the table fails."""

import json
from copy import deepcopy
from itertools import product

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from judging.models import Call
from judging.uploads import store
from rings.config import ring_file
from rings.experts import Invitee
from rings.models import Cluster, Expert, Provider, Stack, Team, User
from rings.security.links import make_link
from rings.teams import invite_member
from tests.support.driving import drain, make_ring, play
from tests.support.listening import first_message
from tests.support.reviewing import NO_EXIT, review, script
from tests.support.routes import ROUTES, SOCKETS
from tests.support.visitors import HTMX, Caller, Person, member, play_out, ring_with
from tests.tournaments.kinds.flows.scenes import flows_of
from tournaments.actions.comments import add_comment
from tournaments.actions.imports import keep_import
from tournaments.actions.share_links import share_run
from tournaments.models import Memory
from tournaments.reports.export_reading import read_export
from tournaments.reports.records import export
from verdion_site.urls import socket_routes

SITE = {"site admin"}  # who is in no team
ADMINS = {"team owner", "admin"}
STEERERS = ADMINS | {"run's owner"}
TEAM = STEERERS | {"member"}
OUTSIDERS = {"other team's admin"}
ACCOUNTS = TEAM | OUTSIDERS | SITE
SEATED = {"guest"}
GUESTS = SEATED | {"guest of another run"}
NONE = set()
ALL = ACCOUNTS | GUESTS | {"nobody"}

TABLE = {
    "read": TEAM,
    "try-check": TEAM,
    "home": TEAM | OUTSIDERS | GUESTS,
    **dict.fromkeys(["inbox", "live-inbox"], ACCOUNTS | GUESTS),
    **dict.fromkeys(
        ["ask", "forecast", "luck", "switch-team", "members", "usage", "live-home", "tokens"], TEAM
    ),
    **dict.fromkeys(
        ["neurons", "calibrate", "evaluate", "mark", "check", "approve", "upload", "memory"], TEAM
    ),
    **dict.fromkeys(
        ["connect", "weigh", "invite-member", "invite-expert", "change-members"], ADMINS
    ),
    **dict.fromkeys(["run", "match", "solution", "live-run", "file", "trail"], TEAM | {"guest"}),
    **dict.fromkeys(["comment", "export-json", "export-markdown", "export-word"], TEAM),
    "answer-questions": TEAM,
    "export-findings": TEAM,
    "finding": TEAM | {"guest"},
    "triage": STEERERS,
    "overrule": STEERERS,
    "shared-finding": ALL,
    "rename": STEERERS,
    "check-question": TEAM,
    "make-cheaper-ring": ADMINS,
    **dict.fromkeys(["imports", "imported-run", "imported-finding", "download-import"], TEAM),
    "remove-import": STEERERS,  # The run's owner opened it.
    **dict.fromkeys(
        ["steer", "steer-person", "steer-awaited", "settle", "rule", "shares", "delete"], STEERERS
    ),
    **dict.fromkeys(["saved-tasks", "new-saved-task"], TEAM),
    "saved-task": STEERERS,  # The run's owner saved it.
    **dict.fromkeys(["channels", "channel"], ADMINS),
    **dict.fromkeys(["rings", "try-ready-ring"], TEAM),
    **dict.fromkeys(["ring", "new-ring", "change-ring", "ring-figures", "add-ready-ring"], ADMINS),
    "trust": TEAM | {"guest"},
    "tiebreak": STEERERS,
    "uncomment": STEERERS,  # The comment is the run's owner's.
    **dict.fromkeys(["desk", "answer", "attend", "preview", "give-up"], SEATED),
    # The token in the address is what lets in.
    **dict.fromkeys(["shared", "shared-match", "shared-solution", "shared-trust"], ALL),
    **dict.fromkeys(["enter", "join", "reset"], ALL),
    **dict.fromkeys(
        [
            "sign-in",
            "sign-out",
            "recover",
            "healthz",
            "readyz",
            "api:openapi-json",
            "api:openapi-view",
        ],
        ALL,
    ),
    "setup": NONE,  # Somebody has an account.
    **dict.fromkeys(["account", "second-factor"], ACCOUNTS),
    "rescue": ALL,
    # Nobody is halfway in, and no identity provider is set. Their own tests go further.
    **dict.fromkeys(["second-step", "sso", "sso-callback"], NONE),
}
ANY_ADMIN = ADMINS | OUTSIDERS | SITE
ADMIN_TABLE = {
    **dict.fromkeys(["index", "app_list", "jsi18n", "logout", "login"], ANY_ADMIN),
    **dict.fromkeys(["password_change", "password_change_done"], ANY_ADMIN),
    **dict.fromkeys(["autocomplete", "view_on_site"], NONE),
    **{f"rings_user_{page}": SITE for page in ("changelist", "add", "change", "delete", "history")},
    "auth_user_password_change": SITE,
}
for model in (
    "rings_ring",
    "rings_stack",
    "rings_cluster",
    "rings_neuron",
    "rings_provider",
    "rings_searchservice",
    "rings_team",
    "tournaments_run",
    "judging_call",
    "tournaments_channel",
):
    makers = {"rings_team": SITE, "tournaments_run": NONE, "judging_call": NONE}.get(
        model, ANY_ADMIN
    )
    ADMIN_TABLE |= {f"{model}_changelist": ANY_ADMIN, f"{model}_add": makers}
    ADMIN_TABLE |= {f"{model}_{page}": ADMINS | SITE for page in ("change", "history")}
    ADMIN_TABLE[f"{model}_delete"] = makers - OUTSIDERS
TABLE |= {f"admin:{name}": allowed for name, allowed in ADMIN_TABLE.items()}
TABLE["admin-sign-in"] = TABLE["admin-password"] = ANY_ADMIN
for page in "changelist", "add", "change", "delete", "history":
    for model in "webhook", "mcpserver", "allowedhost":
        TABLE[f"admin:rings_{model}_{page}"] = SITE
    TABLE[f"admin:tournaments_delivery_{page}"] = NONE if page in ("add", "delete") else SITE
# No cookie opens these. Each visitor who is in a team also has a token, which opens what it says.
BY_TOKEN = {
    **dict.fromkeys(["list_rings", "list_runs", "start_run", "upload_file"], TEAM | OUTSIDERS),
    **dict.fromkeys(["list_models", "complete_chat", "create_response"], TEAM | OUTSIDERS),
    # Each looks in its own team, and a name that is not there is bad input.
    **dict.fromkeys(["list_saved_tasks", "start_saved_task"], TEAM | OUTSIDERS),
    "read_model": TEAM,
    "search_memory": TEAM | OUTSIDERS,
    **dict.fromkeys(["read_run", "export_run", "recheck_run"], TEAM),
    **dict.fromkeys(["approve_finding", "remove_memory"], TEAM),
    **dict.fromkeys(["pause_run", "resume_run", "cancel_run", "rule_on_run"], STEERERS),
    **dict.fromkeys(["settle_run", "triage_finding"], STEERERS),
    **dict.fromkeys(["api-root", "no-route"], NONE),
}
API_METHODS = {  # The rest take a POST.
    "get": (
        *("list_rings", "list_runs", "search_memory", "read_run", "export_run", "api-root"),
        *("list_models", "read_model", "list_saved_tasks"),
    ),
    "delete": ("remove_memory",),
}
TABLE |= {f"api:{name}": NONE for name in BY_TOKEN}


# The rest let the same visitors in by either method.
ONLY_POST = {
    *("answer", "attend", "preview", "give-up", "weigh", "upload", "forecast", "luck", "delete"),
    *("triage", "approve", "mark", "uncomment", "steer", "steer-person", "steer-awaited"),
    *("overrule", "switch-team", "invite-member", "invite-expert", "change-members"),
    *(
        "sign-out",
        "admin:logout",
        "try-check",
        "remove-import",
        "check-question",
        "make-cheaper-ring",
    ),
    *("change-ring", "ring-figures", "add-ready-ring", "try-ready-ring"),
}
ONLY_GET = {
    "read",
    *("admin:jsi18n", "admin:password_change_done"),
    # Records, which Admin only shows.
    *(f"admin:{row}_change" for row in ("tournaments_run", "judging_call", "tournaments_delivery")),
}


def allowed(name, method):
    return NONE if name in {"get": ONLY_POST, "post": ONLY_GET}[method] else TABLE[name]


class World:
    def __init__(self, panel):
        ring = ring_with(panel, {"ada": {"submits": False}})
        elsewhere = Team.objects.create(name="other")
        self.browser = Client()
        self.clients = {
            "team owner": member("boss", "owner"),
            "admin": member("admin", "admin"),
            "run's owner": (asker := member("asker")),
            "member": member("member"),
            "other team's admin": member("outsider", "admin", elsewhere),
            "site admin": Client(),
            "nobody": Client(),
        }
        root = User.objects.create_user("root@example.com", is_superuser=True)
        self.clients["site admin"].force_login(root)
        hook = ring.team.webhook_set.create(url="http://127.0.0.1/never-sent")
        run = play(ring, owner=asker.user, files=[store(ring.team, None, "log", b"A line")])
        ada = Person(run, "ada")
        play_out(run, ada)
        plain = make_ring({"rings": {"plain": {"seats": ["ann", "bob", "cy"]}}})
        ring_file.apply(ring.team, flows_of("plain"))
        other_run = play(plain, guests=[Invitee("ben@example.com")])
        self.clients |= {
            "guest": ada.client,
            "guest of another run": Person(other_run, "ben").client,
        }
        add_comment(run, asker.user, "Mine")
        invitation = invite_member(self.clients["admin"].membership, "new@example.com", "member")
        provider = Provider.objects.create(team=ring.team, name="p", api="openai")
        self.tokens = {
            "shared": share_run(run, asker.user),
            "enter": make_link(expert=Expert.objects.first(), path="/inbox/"),
            "join": make_link(invitation=invitation),
        }
        script(panel, ann=[NO_EXIT])
        self.review = review(ring, {}, owner=asker.user)
        ada.run = self.review
        ada.send()
        self.shared_review = share_run(self.review, asker.user)
        content = json.dumps(export(drain(self.review))).encode()
        imported = keep_import(ring.team, asker.user, content, read_export(content))
        self.rows = {
            **{"ring": ring, "neuron": ring.seats.first().neuron, "provider": provider},
            **{"team": ring.team, "run": run, "call": Call.objects.first(), "user": asker.user},
            **{"stack": Stack.objects.get(), "cluster": Cluster.objects.get()},
            "channel": (channel := ring.team.channel_set.create(name="general")),
            "searchservice": ring.team.searchservice_set.create(name="s", api="brave"),
            "mcpserver": ring.team.mcpserver_set.create(name="m", url="http://127.0.0.1/never"),
            "allowedhost": ring.team.allowedhost_set.create(host="wiki.example.com"),
            **{"webhook": hook, "delivery": hook.delivery_set.first()},
        }
        self.parts = {
            **{"code": run.code, "match_id": "1.1.1", "solution_id": "s1", "team_id": run.team_id},
            "person_id": run.participants.get().pk,
            "comment_id": run.comments.get().pk,
            "assignment_id": run.assignments.filter(seat="ada").first().pk,
            "entry": ring.team.memory_set.create(statement="Kept", provenance={"title": ""}).pk,
            "ring_id": ring.pk,
            "import_code": imported.code,
            "channel_id": channel.pk,
            "seat_id": ring.seats.last().pk,
            **{"uidb64": "MQ", "app_label": "rings", "id": asker.user.pk},
            "content_type_id": 0,
            **{"finding_id": "f1", "format": "csv", "number": 1},
            "run": run.code,
            "model": plain.name,
            "name": "Weekly",
            "saved_id": ring.team.savedtask_set.create(name="Weekly", user=asker.user).pk,
        }

    def address(self, name, wanted, routes=None):
        link = self.tokens.get(name.partition("-")[0], "/setup/guess/")
        row = self.rows.get([*name.split("_"), "", ""][1], self.rows["run"])
        parts = self.parts | {"token": link.split("/")[2], "object_id": row.pk}
        if "finding_id" in wanted or name == "export-findings":
            parts |= {"code": self.review.code, "token": self.shared_review.split("/")[2]}
        return reverse(name, routes, kwargs={part: parts[part] for part in wanted})

    def lets_in(self, role, name, method):
        """Whether this got past the gate, or None if the route does not take the method."""
        client = self.browser
        client.cookies = deepcopy(self.clients[role].cookies)
        given = {} if name == "home" or ":" in name else {"team": self.parts["team_id"]}
        query = "?name=log" if name in ("file", "upload") else ""
        form = {"content_type": "text/plain"} if (name, method) == ("upload", "post") else {}
        with transaction.atomic():
            response = getattr(client, method)(
                self.address(name, ROUTES[name]) + query,
                None if query else given,
                headers=HTMX,
                **form,
            )
            transaction.set_rollback(True)
        if response.status_code == 405:
            return None
        assert response.status_code in (200, 302, 401, 403, 404), (name, role)
        sent_to = response.get("Location", "")
        if name in ("sign-out", "admin:logout"):
            return sent_to == "/sign-in/"
        # Admin answers a row that it will not show with its front page.
        hidden = sent_to == "/admin/" and name.endswith(("_change", "_delete", "_history"))
        sent_away = hidden or sent_to.startswith(("/sign-in/", "/admin/login/"))
        return response.status_code < 400 and not sent_away


def test_every_route_and_socket_is_in_the_table():
    assert sorted(ROUTES | SOCKETS) == sorted(TABLE)


@pytest.mark.long
def test_each_visitor_gets_past_exactly_the_gates_in_the_table(db, panel, settings):
    settings.STALLED_SECONDS = 3600  # Or a slow machine would find /readyz closed half way.
    world, found = World(panel), {}
    assert world.clients.keys() == ALL
    for name in ROUTES:
        for how in "get", "post":
            found[name, how] = {role for role in ALL if world.lets_in(role, name, how)}
    for name, wanted in SOCKETS.items():
        path = world.address(name, wanted, tuple(socket_routes))
        found[name, "get"] = {
            role for role, client in world.clients.items() if first_message(path, client)
        }
    assert found == {tried: allowed(*tried) for tried in found}


def test_each_token_gets_past_exactly_the_gates_that_its_member_does(db, panel):
    world, found = World(panel), {name: set() for name in BY_TOKEN}
    callers = {role: Caller(world.clients[role]) for role in TEAM | OUTSIDERS}
    for name, (role, caller) in product(BY_TOKEN, callers.items()):
        path = world.address(f"api:{name}", ROUTES[f"api:{name}"]).removeprefix("/api/v1")
        method = next((how for how, names in API_METHODS.items() if name in names), "post")
        body = {"way": "again"} if name in ("rule_on_run", "settle_run") else ""
        if name == "approve_finding":
            body = {"run": world.parts["run"], "finding": 1}
        if name == "triage_finding":
            body = {"finding": "f1", "said": ""}
        with transaction.atomic():
            answer = getattr(caller.client, method)(
                f"/api/v1{path}", *([] if method == "get" else [body, "application/json"])
            )
            removed = not Memory.objects.exists()
            transaction.set_rollback(True)
        # Another team's entry is simply not there, which is bad input and no refusal.
        if removed if name == "remove_memory" else answer.status_code not in (403, 404, 405):
            found[name].add(role)
    assert found == BY_TOKEN


def test_no_address_with_a_nul_reaches_the_database(db):
    client = member("ada")
    for path in "/runs/%00/", "/?q=%00", "/admin/rings/ring/?q=%00":
        assert "NUL character" in client.get(path).text
    assert first_message("/live/runs/\0/", client) is None


def test_no_route_takes_a_post_without_its_csrf_token(db, panel):
    world, forged = World(panel), Client(enforce_csrf_checks=True)
    for role in "team owner", "guest":
        forged.cookies.update(world.clients[role].cookies)
    for name, wanted in ROUTES.items():
        answer = forged.post(world.address(name, wanted))
        if name.removeprefix("api:") in BY_TOKEN:
            assert answer.status_code in (401, 404, 405), name
        else:
            assert "This form has expired" in answer.text, name


def test_no_socket_opens_from_another_origin(db, panel):
    world = World(panel)
    origins = "https://example.com", "http://localhost:9000", "https://localhost:8000", "null", ""
    for (name, wanted), origin in product(SOCKETS.items(), origins):
        path = world.address(name, wanted, tuple(socket_routes))
        assert first_message(path, world.clients["team owner"], origin) is None, (name, origin)


def test_another_teams_ring_can_be_neither_asked_nor_priced(ring):
    stranger = member("eve", team=Team.objects.create(name="other"))
    given = {"ring": ring.pk, "text": "Why?", "answer_form": "open"}
    assert "ring" in stranger.post("/ask/", given).context["form"].errors
    assert stranger.post("/ask/forecast/", given).text == ""
    assert stranger.get("/ask/", {"follows": play(ring).code}).status_code == 404
