"""Access follows the person, whatever a site admin does to an account."""

from html import unescape

import pytest

from rings import teams
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Invitation, Neuron, Team, User
from tests.support.driving import drain, make_ring, play, start
from tests.support.visitors import Caller, Person, member, ring_with
from tests.verdion_site.admin.test_team_admin import NEURON

pytestmark = pytest.mark.usefixtures("owner")


def memberships(rows, changes):
    given = {"TOTAL_FORMS": len(rows), "INITIAL_FORMS": len(rows)}
    for n, row in enumerate(rows):
        fields = {"id": row.pk, "team": row.team_id, "user": row.user_id, "role": row.role}
        given |= {f"{n}-{name}": value for name, value in (fields | changes).items()}
    return {f"membership_set-{name}": value for name, value in given.items()}


def edit(client, user, membership=None, **changes):
    given = {name: getattr(user, name) for name in ("email", "name", "is_active", "is_superuser")}
    given |= changes | memberships(user.membership_set.all(), membership or {})
    return unescape(client.post(f"/admin/rings/user/{user.pk}/change/", given).text)


def test_a_deactivated_member_loses_seat_token_and_mail(panel, client, mail):
    ada = member("ada")
    api, ring = Caller(ada), ring_with(panel, {"ada": {}})
    earlier = play(ring)
    edit(client, ada.user, is_active=False)
    assert "ada" not in play(ring).lineup and not mail.collect("ada@example.com")
    assert not earlier.assignments.filter(seat="ada", state="awaited").exists()
    with pytest.raises(BadInput, match="is deactivated"):
        start(ring, guests=[Invitee("ada@example.com")])
    edit(client, User.objects.get(pk=ada.user.pk), is_active=True)
    assert api.get("/runs").status_code == 401


def test_a_seat_follows_a_members_new_address_and_ends_with_their_removal(panel, client):
    ada = member("ada")
    run = play(ring := ring_with(panel, {"ada": {}}))
    edit(client, ada.user, email="lovelace@example.com")
    assert Person(run, "ada", ada).asked() == "submit"
    assert ada.get(f"/runs/{run}/export.json").status_code == 403
    client.post(f"/teams/{ring.team_id}/members/change/", {"remove_member": ada.membership.pk})
    assert "ada" not in play(ring).lineup
    assert ada.get(f"/runs/{run}/").status_code == 404


def test_a_corrected_address_gets_the_open_task_and_the_wrong_one_loses_it(panel, client, mail):
    run = play(ring_with(panel, {"ada": {}}))
    wrong = Person(run, "ada")
    mail.collect()
    given = NEURON | {"name": "ada", "kind": "human", "email": "right@example.com"}
    client.post(f"/admin/rings/neuron/{Neuron.objects.get(name='ada').pk}/change/", given)
    client.post(f"/runs/{run}/people/{run.participants.get().pk}/", {"nudge": ""})
    assert {address for each in mail.collect() for address in each.to} == {"right@example.com"}
    assert wrong.desk().status_code != 200
    assert Person(run, "right").asked() == "submit"


def test_a_team_always_has_an_active_owner(client, owner):
    team = Team.objects.create(name="other")
    ada = member("ada", "owner", team)
    for change in {"role": "member"}, {"DELETE": "on"}:
        page = edit(client, ada.user, change, name="Typed")
        assert "needs an active owner" in page and "Typed" in page
    assert "needs an active owner" in edit(client, ada.user, is_active=False)
    assert "would have no owner" in client.post(f"/admin/rings/user/{ada.user.pk}/delete/").text
    row = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-user": ada.user.pk, "0-role": "member"}
    given = {f"membership_set-{name}": value for name, value in row.items()}
    client.post("/admin/rings/team/add/", given | {"name": "new"})
    assert all(teams.owners_of(each).exists() for each in Team.objects.all())


def test_a_demoted_admins_invitation_is_withdrawn(client):
    ada = member("ada", "admin")
    teams.invite_member(ada.membership, "friend@example.com", "admin")
    edit(client, ada.user, {"role": "member"})
    assert not Invitation.objects.exists()


def test_the_last_site_admin_keeps_their_rank(client, owner):
    assert "needs an active site admin" in edit(client, owner, is_superuser=False)
    assert User.objects.get().is_superuser


def test_an_admin_cannot_replace_an_owners_invitation(owner):
    teams.invite_member(owner.membership_set.get(), "ben@example.com", "owner")
    ada = member("ada", "admin")
    given = {"member-email": "ben@example.com", "member-role": "member"}
    ada.post(f"/teams/{Team.default().pk}/members/invite/", given)
    assert Invitation.objects.get().role == "owner"


def test_removing_a_member_warns_of_a_ring_that_is_left_short(panel, client):
    ada = member("ada")
    ring = ring_with(panel, {"ada": {}, "ben": {}, "cat": {}}, programs=False)
    given = {"remove_member": ada.membership.pk}
    page = client.post(f"/teams/{ring.team_id}/members/change/", given, follow=True)
    assert "cannot run now" in page.text


def test_a_site_admin_deletes_a_team_with_its_runs_once_they_have_ended(ring, panel, client):
    team = Team.objects.create(name="other")
    theirs = make_ring(panel.ring_file(), team)
    assert "ann (other)" in client.get("/admin/rings/ring/add/").text
    assert f"/teams/{team.pk}/" not in client.get(f"/admin/rings/team/{team.pk}/change/").text
    play(theirs)
    going = start(theirs)
    delete = f"/admin/rings/team/{team.pk}/delete/"
    assert "until it is cancelled" in client.post(delete, {"post": "yes"}).text
    drain(going)
    client.post(delete, {"post": "yes"})
    assert not Team.objects.filter(name="other").exists()
