"""A review's page, the owner's word on its findings, and people who write or examine one."""

from django.test import Client

from judging.standings import standings
from tests.support import reviewing
from tests.support.reviewing import id_of, review, script
from tests.support.visitors import HTMX, Caller, Person, flatten, member, ring_with
from tournaments.actions.share_links import share_run
from tournaments.models import Outcome
from tournaments.reports.report import report
from tournaments.track_record.weights import set_aside, weighing_of


def test_a_row_opens_to_its_passage_but_a_share_link_shows_only_the_quote(ring, panel):
    script(panel)
    asker = member("asker")
    run = review(ring, owner=asker.user)
    path = f"findings/{id_of(report(run), reviewing.LOW_CAP)}/"
    standing, _, refuted = flatten(asker.get(run.get_absolute_url()).text).partition('id="refuted"')
    assert standing.count(reviewing.LOW_CAP["statement"]) == 1
    assert reviewing.FALSE["statement"] not in standing
    assert "The clause says the opposite." in refuted
    opened = asker.get(run.get_absolute_url() + path, headers=HTMX).text
    assert all(words in opened for words in ("<mark>The Supplier", "own costs", "Dismiss"))
    link = share_run(run, asker.user)
    assert reviewing.LOW_CAP["statement"] in Client().get(link).text
    shared = Client().get(link + path).text
    assert "capped at £100" in shared
    assert not any(words in shared for words in ("own costs", "Dismiss"))
    assert asker.get(f"/runs/{run}/findings/f99/").status_code == 404


def test_the_owners_word_teaches_whose_findings_and_verdicts_to_trust(ring, panel):
    script(panel)
    asker = member("asker")
    run = review(ring, owner=asker.user)

    def say(finding, said):
        body = {"finding": id_of(report(run), finding), "said": said}
        return Caller(asker).post(f"/runs/{run}/triage", body).json()["triage"]

    say(reviewing.LOW_CAP, "accepted")
    say(reviewing.FALSE, "dismissed")
    say(reviewing.SHORT_TERM, "accepted")
    assert len(say(reviewing.SHORT_TERM, "dismissed")) == 3
    weighing = weighing_of(ring)
    assert {(each["right"], each["wrong"]) for each in weighing.judges} == {(2, 1)}
    shares = {s.name: (s.accepted.hits, s.accepted.of) for s in standings(ring, weighing)[0]}
    assert shares == {"ann": (1, 1), "bob": (1, 3), "cy": (1, 1), "dee": (0, 0)}
    assert "Its findings were accepted" in asker.get(f"/teams/{ring.team_id}/neurons/").text
    set_aside(Outcome.objects.all())
    assert len(say(reviewing.SHORT_TERM, "")) == 2
    assert (Outcome.objects.get().size, Outcome.objects.get().counts) == (2, False)
    refused = Caller(asker).post(f"/runs/{run}/triage", {"finding": "f99", "said": "accepted"})
    assert refused.status_code == 422


def test_the_api_exports_and_asks_again(ring, panel):
    script(panel)
    caller, run = Caller(member("asker")), review(ring)
    for format_, start in ("sarif", b"{"), ("csv", '"id"'.encode("utf-8-sig")), ("docx", b"PK"):
        assert caller.get(f"/runs/{run}/export?format={format_}").content.startswith(start)
    asked = {"ring": "panel", "task": "Again", "answer_form": "findings", "again": run.code}
    assert caller.post("/runs", asked).status_code == 201
    assert caller.post("/runs", asked | {"answer_form": "text"}).status_code == 422


def test_a_person_writes_a_review_and_examines_the_rest(db, panel):
    script(panel, ann=[reviewing.LONG_RENEWAL], bob=[reviewing.LATE_FEE])
    run = review(ring_with(panel, {"ada": {}}))
    ada = Person(run, "ada")
    mine = {"statement1": "The cap is low", "severity1": "high", "fix1": "Raise it to £1m"}
    refused = ada.send(**mine, quote1="capped at £10")
    assert "is not in the files" in refused
    assert "Raise it to £1m" in refused
    assert "Say what is wrong" in ada.send(fix1="Raise it")
    ada.send(**mine, quote1="capped at £100")
    page = ada.client.get(run.get_absolute_url()).text + ada.desk().text
    assert "who found what stays hidden" in page
    listed = {f["statement"]: f["id"] for f in ada.desk().context["assignment"].brief["findings"]}
    renewal = listed[reviewing.LONG_RENEWAL["statement"]]
    assert ada.client.get(f"/runs/{run}/findings/{renewal}/").status_code == 404
    said = {f"verdict-{renewal}": "holds", f"reason-{renewal}": "We were caught by this before."}
    thanks = ada.send(**said, statement1="No governing law")
    found = {each["statement"]: each for each in report(run)["findings"]}
    cap = found["The cap is low"]
    assert (cap["severity"], cap["fix"]) == ("high", "Raise it to £1m")
    assert cap["citations"][0]["file"] == "msa.txt"
    assert found["No governing law"]["found_by"] == ["ada"]
    assert found[reviewing.LONG_RENEWAL["statement"]]["grounds"] == "person"
    assert found[reviewing.LATE_FEE["statement"]]["standing"] == "upheld"
    assert "Your verdicts are in" in thanks
    assert "You raised 2 findings, of which 2 stood." in ada.desk().text


def test_a_summary_is_not_said_to_be_held_by_nobody(ring, panel, owner, client):
    script(panel)
    run = review(ring)
    page = client.get(run.get_absolute_url()).text
    assert f"{report(run)['solution']['author']} wrote the summary, which was not voted on." in page
    assert "Held at the end" not in page
