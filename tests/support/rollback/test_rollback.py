"""The tests' own database has to behave as the product's does, and to leave nothing behind."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import close_old_connections, connection, transaction

from rings.models import Team


def crash(*statement):
    raise LookupError


def names():
    return list(Team.objects.values_list("name", flat=True))


@pytest.mark.parametrize("again", range(2))
def test_a_commit_fires_its_hooks_and_a_refused_write_is_undone(db, again):
    assert names() == []
    fired = []
    with transaction.atomic():
        Team.objects.create(name="kept")
        transaction.on_commit(lambda: fired.append("kept"))
        assert not fired
    with pytest.raises(LookupError), transaction.atomic():
        Team.objects.create(name="refused")
        transaction.on_commit(lambda: fired.append("refused"))
        raise LookupError
    close_old_connections()
    assert names() == fired == ["kept"]


@pytest.mark.parametrize("again", range(2))
def test_another_thread_sees_what_the_test_has_stored_even_after_a_failed_start(db, again):
    assert names() == []
    Team.objects.create(name="shared")
    with pytest.raises(LookupError), connection.execute_wrapper(crash), transaction.atomic():
        pass
    with ThreadPoolExecutor(1) as other:
        assert other.submit(names).result() == ["shared"]
        other.submit(lambda: connection.close()).result()
