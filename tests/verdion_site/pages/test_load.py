"""What keeps pages quick must not change what they show."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.driving import play, start
from tests.support.listening import first_message
from tests.support.panel import down, first_shown
from tests.support.visitors import member


def queries(client, path):
    with CaptureQueriesContext(connection) as made:
        assert client.get(path).status_code == 200
    return len(made)


@pytest.mark.parametrize("rejected", [False, True])
def test_pages_make_as_many_queries_with_many_runs_as_with_one(ring, panel, rejected):
    if rejected:
        panel.on("judge", first_shown)
    ida = member("ida")
    paths = "/", f"/runs/{play(ring, owner=ida.user)}/", f"/runs/{start(ring)}/"
    ida.get(paths[1])  # The first visit writes the session.
    few = [queries(ida, path) for path in paths]
    for number in range(6):
        play(ring, owner=ida.user if number % 2 else member(f"m{number}").user)
    later = "/", paths[1], f"/runs/{start(ring)}/"
    assert [queries(ida, path) for path in later] == few


def test_watchers_of_one_moment_each_get_what_their_rights_allow(ring, panel):
    admin, asker, other = member("al", "admin"), member("ida"), member("olu")
    panel.on("submit", down, seats=["ann"])
    path = f"/live/runs/{play(ring, owner=asker.user)}/"
    for _ in range(2):
        shown = [first_message(path, client) for client in (admin, asker, other)]
        assert ["Its settings" in text for text in shown] == [True, False, False]
        assert ["Cancel run" in text for text in shown] == [True, True, False]


def test_admin_does_not_look_up_the_role_again_for_each_of_its_links(ring):
    assert queries(member("al", "admin"), "/admin/") <= 6
