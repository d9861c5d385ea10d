"""Inviting, roles, removal, and several teams."""

import re
from html import unescape

import pytest
from django.test import Client
from django.utils import timezone

from rings.experts import Invitee
from rings.models import Invitation, Link, Membership, Team, User
from tests.support.driving import drain, make_ring, play, start
from tests.support.listening import first_message, next_after
from tests.support.visitors import PASSWORD, copied_link, member
from tournaments.actions.share_links import share_run
from tournaments.models import Run
from verdion_site.pages.sockets.consumers import NO_ACCESS

pytestmark = pytest.mark.usefixtures("owner")
ACCOUNT = {"name": "Ada", "password": PASSWORD}


def invite(client, email="ada@example.com", role="member"):
    given = {"member-email": email, "member-role": role}
    return client.post(f"/teams/{Team.default().pk}/members/invite/", given, follow=True)


def change(client, **given):
    return client.post(f"/teams/{Team.default().pk}/members/change/", given, follow=True)


def roles():
    return dict(Team.default().membership_set.values_list("user__name", "role"))


def test_an_invited_person_makes_an_account_and_joins(client, mail):
    assert "Sending" in invite(client, "Ada@Example.com", "admin").text
    (sent,) = mail.collect("ada@example.com")
    assert "invites you to the team “default”" in sent.subject
    assert "E-mailed" in change(client).text
    ada = Client()
    assert ada.get(sent.path).status_code == 200 and "Ada" not in roles()
    assert "too common" in ada.post(sent.path, ACCOUNT | {"password": "password"}).text
    assert "Welcome to the team “default”" in ada.post(sent.path, ACCOUNT, follow=True).text
    assert roles()["Ada"] == "admin"
    assert Client().post(sent.path, ACCOUNT).status_code == 404


def test_a_link_never_signs_anyone_in_to_an_existing_account(client):
    ada = member("ada", team=Team.objects.create(name="other"))
    link, holder = copied_link(invite(client)), Client()
    assert "Sign in to join" in holder.post(link, ACCOUNT).text
    assert "Sign out" in client.post(link).text and "Ada" not in roles()
    ada.post(link)
    assert roles()["Ada"] == "member"


def test_an_invitation_is_withdrawn_replaced_or_expires(client, mail):
    invite(client)
    first = mail.collect()[0].path
    change(client, resend=Invitation.objects.get().pk)
    second = mail.collect()[0].path
    Link.objects.update(expires_at=timezone.now())
    assert "has expired" in Client().post(second, ACCOUNT).text
    Client().post(second, {"fresh": ""})
    third = mail.collect()[0].path
    assert [Client().get(path).status_code for path in (first, third)] == [404, 200]
    change(client, withdraw=Invitation.objects.get().pk)
    assert Client().post(third, ACCOUNT).status_code == 404


def test_a_failed_invitation_shows_its_cause(client, mail):
    mail.refusals = ["550 No such mailbox"]
    invite(client)
    mail.collect()
    assert "550 No such mailbox" in change(client).text


def test_a_member_is_not_invited_twice(client):
    assert "already in this team" in invite(client, "OWNER@example.com").text


def test_an_admin_cannot_reach_the_rank_of_owner(client, owner):
    admin, boss = member("admin", "admin"), Membership.objects.get(user=owner).pk
    invite(client, role="owner")
    offer = Invitation.objects.get().pk
    assert "valid choice" in invite(admin, "eve@example.com", "owner").text
    for given in (
        {"set_role": admin.membership.pk, "role": "owner"},
        {"set_role": boss, "role": "member"},
        {"remove_member": boss},
        *({action: offer} for action in ("copy_invitation", "resend", "withdraw")),
    ):
        assert "Only an owner" in change(admin, **given).text
    assert roles() == {"Owner": "owner", "Admin": "admin"}


def test_a_team_keeps_an_owner(client, owner):
    mine, ada = Membership.objects.get(user=owner).pk, member("ada")
    for given in {"leave": ""}, {"set_role": mine, "role": "admin"}:
        assert "needs an owner" in change(client, **given).text
    change(client, set_role=ada.membership.pk, role="owner")
    change(client, leave="")
    assert roles() == {"Ada": "owner"}


def test_a_demoted_admins_invitations_lapse(client):
    admin = member("admin", "admin")
    link = copied_link(invite(admin, role="admin"))
    change(client, set_role=admin.membership.pk, role="member")
    assert Client().post(link, ACCOUNT).status_code == 404


@pytest.mark.parametrize("path", ["/live/runs/{run}/", "/live/teams/{run.team_id}/"])
def test_removal_closes_open_sockets(ring, client, path):
    ada, path = member("ada"), path.format(run=start(ring))
    assert (
        next_after(path, ada, lambda: change(client, remove_member=ada.membership.pk)) == NO_ACCESS
    )
    assert first_message(path, ada) is None


@pytest.mark.parametrize("how", ["members page", "deleted account"])
def test_removal_ends_their_seats_and_every_link_of_theirs(ring, client, mail, how):
    ada = member("ada", "admin")
    shared = share_run(play(ring), ada.user)
    run = play(ring, guests=[Invitee("ada@example.com")])
    mailed = mail.collect("ada@example.com")[0].path
    other = play(ring, guests=[Invitee("ben@example.com")])
    copy = ada.post(f"/runs/{other}/people/{other.participants.get().pk}/", {"copy": ""})
    invite(ada, "friend@example.com")
    links = [shared, mailed, copied_link(copy), mail.collect("friend@example.com")[0].path]
    if how == "members page":
        change(client, remove_member=ada.membership.pk)
    else:
        client.post(f"/admin/rings/user/{ada.user.pk}/delete/", {"post": "yes"})
    assert [Client().get(link).status_code for link in links] == [404] * 4
    assert ada.get(f"/runs/{run}/").status_code in (302, 404)
    assert drain(run).result == "consensus"


def test_a_socket_ends_with_its_sign_in(ring):
    ada, run = member("ada"), start(ring)

    def change_password():
        User.objects.filter(pk=ada.user.pk).update(password="another")
        change(member("boss", "owner"), set_role=ada.membership.pk, role="member")

    assert next_after(f"/live/runs/{run}/", ada, change_password) == NO_ACCESS


def test_a_person_in_two_teams_switches_and_a_stale_tab_still_asks_the_right_one(ring, panel):
    other = make_ring(panel.ring_file(), Team.objects.create(name="other"))
    ours, theirs = start(ring), start(other)
    member("ada", team=other.team)
    ada = member("ada")
    assert list(ada.get("/").context["page"]) == [ours]
    switched = ada.post("/teams/switch/", {"team": other.team_id}, follow=True)
    assert list(switched.context["page"]) == [theirs]
    ada.post("/ask/", {"team": ring.team_id, "ring": ring.pk, "text": "?", "answer_form": "open"})
    assert Run.objects.last().team == ring.team


def test_a_row_that_has_gone_is_a_message(client):
    for value in "999", "x", "9" * 40:
        assert "changed this list" in unescape(change(client, remove_member=value).text)


@pytest.mark.parametrize(
    ("page", "door", "given"),
    [
        ("/teams/{}/members/", "invite/", {"member-email": "a@b.org", "member-role": "member"}),
        ("/teams/{}/api/", "", {"name": "Reports"}),
        ("/teams/{}/notices/", "", {"name": "Ops", "address": "tgram://123456789:abcdefg/1234"}),
        ("/account/", "", {"name": "Ada"}),
    ],
)
def test_what_is_typed_is_kept_until_it_is_stored(client, page, door, given):
    page = page.format(Team.default().pk)
    draft = re.search('data-draft="(.*?)"', client.get(page).text)[1]
    assert f'data-stored="{draft}"' in client.post(page + door, given, follow=True).text
