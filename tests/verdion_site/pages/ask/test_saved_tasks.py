import pytest
from django.urls import reverse

from rings.errors import BadInput
from rings.models import Team
from tests.support.visitors import Caller, member
from tournaments.models import Run, SavedTask
from tournaments.saved_tasks import blanks

TEXT = r"Is {{ Supplier }} sound? Ask {{supplier}}. Keep \{{this}} and {{ }}."
GIVEN = {"name": "Vetting", "text": TEXT, "criteria": "By {{año fiscal}}", "answer_form": "text"}


@pytest.fixture
def ada(ring):
    return member("ada")


def save(client, at=None, **given):
    team = client.membership.team_id
    address = (
        reverse("saved-task", args=[team, at.pk]) if at else reverse("new-saved-task", args=[team])
    )
    opened = client.get(address).context
    version = opened["form"]["version"].value() if opened and "form" in opened else ""
    return client.post(address, GIVEN | {"version": version} | given)


@pytest.fixture
def saved(ada, ring):
    assert save(ada, ring=ring.key, depth="quick").status_code == 302
    return SavedTask.objects.get()


def use(client, saved, **filled):
    form = client.get(saved.get_absolute_url()).context["form"]
    given = {name: value for name, value in form.initial.items() if value} | {"saved": saved.pk}
    return given | {f"blank-{name}": value for name, value in filled.items()}


def test_a_value_stays_text_and_cannot_swell_a_task():
    values = {"a": r"{{b}} \1 \{{", "b": "x"}
    assert blanks.filled("{{a}}, {{B}}, {{c}}", values) == r"{{b}} \1 \{{, x, {{c}}"
    with pytest.raises(BadInput, match="over 100,000"):
        blanks.filled("{{a}}" * 20_000, {"a": "x" * 50_000})


@pytest.mark.parametrize("name", ["budget (EUR)", "order.id", '"a" & <b>?', "€ 合計", "word " * 40])
def test_any_words_in_double_braces_are_a_blank(ada, ring, name):
    save(ada, text=f"Is {{{{{name}}}}} enough?", criteria="", ring=ring.key)
    saved = SavedTask.objects.get()
    assert [*ada.get(saved.get_absolute_url()).context["blanks"]] == [(name.strip(), "")]
    ada.post("/ask/", use(ada, saved, **{name.strip(): "12"}))
    assert Run.objects.get().task.text == "Is 12 enough?"


def test_an_editor_that_was_left_open_asks_before_it_replaces_a_change(ada, saved):
    address = reverse("saved-task", args=[saved.team_id, saved.pk])
    opened = ada.get(address).context["form"]["version"].value()
    save(ada, saved, text="Newer")
    refused = save(ada, saved, text="Older", version=opened)
    assert "changed since you opened it" in refused.text and "Older" in refused.text
    assert SavedTask.objects.get().text == "Newer"
    save(ada, saved, text="Older", version=refused.context["form"]["version"].value())
    assert SavedTask.objects.get().text == "Older"


def test_a_teammate_fills_in_the_blanks(saved, ring):
    ben = member("ben")
    assert [name for name, _ in ben.get(saved.get_absolute_url()).context["blanks"]] == [
        "Supplier",
        "año fiscal",
    ]
    given = use(ben, saved, Supplier="Acme", **{"año fiscal": " "})
    refused = ben.post("/ask/", given).text
    assert "Fill in “año fiscal”" in refused and "Acme" in refused

    saved.delete()  # What is typed does not depend on it.
    assert ben.post("/ask/", given | {"blank-año fiscal": "2027"}).status_code == 302
    run = Run.objects.get()
    assert run.task.text == "Is Acme sound? Ask Acme. Keep {{this}} and {{ }}."
    assert (run.task.criteria, run.task.answer_form) == ("By 2027", "text")
    assert (run.ring, run.depth) == (ring, "quick")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"name": " vetting"}, "already has a saved task called"),
        ({"name": "B", "text": " "}, "The task is empty"),
        ({"name": "B", "text": "".join(f"{{{{b{n}}}}}" for n in range(21))}, "up to 20 blanks"),
    ],
)
def test_a_refused_task_comes_back_as_typed(ada, saved, given, cause):
    page = save(ada, **given).text
    assert cause in page and GIVEN["criteria"] in page and SavedTask.objects.count() == 1


def test_what_is_typed_on_ask_opens_in_the_editor_unsaved(ada, ring):
    typed = {"text": "Which plan?", "ring": ring.key, "depth": "thorough"}
    page = ada.post(reverse("new-saved-task", args=[ring.team_id]), typed)
    assert {name: page.context["form"][name].value() for name in typed} == typed
    assert not page.context["form"].errors and not SavedTask.objects.exists()


def test_its_author_or_an_admin_changes_it_and_no_other_team_sees_it(ada, saved):
    assert save(member("ben"), saved, delete="").status_code == 403
    stranger = member("eve", "admin", Team.objects.create(name="other"))
    assert stranger.get("/ask/", {"saved": saved.pk}).status_code == 404
    assert save(stranger, saved).status_code == 404
    save(ada, saved, text="New")
    assert SavedTask.objects.get().text == "New"
    save(member("boss", "admin"), saved, delete="")
    assert not SavedTask.objects.exists()


def test_the_api_lists_it_and_starts_it(ada, saved, ring):
    api, path = Caller(ada), "/saved-tasks/Vetting/runs"
    assert api.get("/saved-tasks").json()["saved_tasks"] == [
        {"name": "Vetting", "ring": "panel", "task": TEXT, "blanks": ["Supplier", "año fiscal"]}
    ]
    assert "Fill in “Supplier”" in api.post(path).json()["detail"]
    assert "It has: Supplier, año" in api.post(path, {"blanks": {"a": "b"}}).json()["detail"]
    filling = {"blanks": {"supplier": "Acme", "Año fiscal": "2027"}}
    started = api.post(path, filling, key="k").json()
    assert (started["depth"], started["title"][:14]) == ("quick", "Is Acme sound?")
    assert api.post(path, filling, key="k").json()["run"] == started["run"]

    ring.delete()
    assert "no Ring of its own" in api.post(path, filling).json()["detail"]


@pytest.mark.process
def test_a_check_is_saved_and_used_from_ask_the_api_and_ask_again(ada, ring):
    plain = {"text": "Add.", "criteria": "", "answer_form": "open", "ring": ring.key}
    assert "syntax error" in save(ada, **plain, check="assert (").text
    check = {"check": "assert answer == '{{x}}'", "hide_check": True, "tolerance": "1%"}
    save(ada, **plain, **check)
    saved = SavedTask.objects.get()
    Caller(ada).post("/saved-tasks/Vetting/runs", {})
    run = Run.objects.get()
    assert run.task.check_as_asked() == check
    for address in saved.get_absolute_url(), f"/ask/?again={run}":
        form = ada.get(address).context["check_form"]
        assert {name: form[name].value() for name in check} == check


def test_a_fault_far_down_the_form_is_announced_at_its_top(ada):
    top = save(ada, answer_form="poem").text.partition("<textarea")[0]
    assert 'role="alert">The task is not saved yet.' in top
