"""Opening an export, which anyone may have written, and the examples that are such exports."""

import json
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rings.errors import BadInput
from rings.models import Team
from tests.support import decisions, reviewing
from tests.support.driving import all_stored, make_ring, play, start
from tests.support.visitors import flatten, member
from tests.tournaments.reports.test_records import GOLDEN, turn_ballots
from tournaments.actions import imports
from tournaments.actions.deletion import delete_expired
from tournaments.actions.settlements import choose_position
from tournaments.models import ImportedRun
from tournaments.reports import export_reading
from tournaments.reports.export_reading import read_export
from tournaments.reports.records import export
from verdion_site.runtime import examples, export_check


@pytest.fixture
def ada(db):
    return member("ada")


def encode(record):
    return json.dumps(record).encode()


def keep(client, content):
    return imports.keep_import(client.membership.team, client.user, content, read_export(content))


def upload(client, content):
    file = SimpleUploadedFile("theirs.json", content)
    return client.post(f"/teams/{client.membership.team_id}/imports/", {"file": file}, follow=True)


def test_exports_of_every_kind_and_all_rules_open(ada, ring):
    records = [export(play(ring)), *(json.loads(path.read_bytes()) for path in GOLDEN)]
    parts = {part["kind"]: part for each in records for part in each.get("children", {}).values()}
    opened = set()
    for record in [*records, *parts.values()]:
        imported = keep(ada, encode(record))
        page = ada.get(imported.get_absolute_url())
        assert "Imported, and read-only" in page.text, record["report"]["run"]
        assert page.context["brief"].point.label and imported.title
        opened |= {record["kind"], record["rules"]}
        imported.delete()
    assert opened >= {1, 2, 3, "flow", "convergence", "evaluation", "calibration", "tiebreak"}
    assert opened >= {"pair", "framing", "review", "gate", "solo"}


@pytest.mark.process
def test_an_upload_is_verified_apart_and_changes_nothing_else(ada, ring, panel):
    run = play(ring)
    content, before = encode(export(run)), all_stored()
    panel.server.requests.clear()
    page = upload(ada, content)
    imported = ImportedRun.objects.get()
    assert page.request["PATH_INFO"] == imported.get_absolute_url()
    assert run.code not in page.text and not panel.asked()
    assert ada.get(f"{imported.get_absolute_url()}export.json").content == content
    assert ada.get(f"/runs/{imported.code}/").status_code == 404
    assert keep(ada, content) == imported
    ada.post(f"{imported.get_absolute_url()}remove/")
    assert all_stored() == before


@pytest.mark.process
def test_a_check_that_takes_too_long_is_stopped(ada, ring, monkeypatch):
    monkeypatch.setattr(export_check, "MAX_SECONDS", 0.01)
    said = upload(ada, encode(export(play(ring)))).context["fault"]
    assert said == "theirs.json was not opened. Reading it takes over 0.01 seconds."
    assert not ImportedRun.objects.exists()


def test_what_does_not_verify_is_refused_with_the_cause(ring):
    sound = export(play(ring))
    turned = json.loads(encode(sound))
    turn_ballots(turned)
    graded = sound | {"report": sound["report"] | {"grade": "firm"}}
    for content, cause in [
        (encode(turned), "does not verify"),
        (encode(graded), "at report.grade"),
        (encode(export(start(ring))), "no result"),
        (b"# A report", "not JSON"),
        (b"\xff\xfe\xfd", "not UTF-8 text"),
        (b'"caf\xe9"', "not UTF-8 text"),
        (b"[1e999]", "no finite number"),
        (b"[]", "no format and rules"),
        (encode(sound | {"rules": 99}), "has rules 99"),
        (encode(sound | {"neurons": [1]}), "damaged"),
        (encode(sound | {"task": sound["task"] | {"text": "x" * 100_001}}), "damaged"),
        (encode(sound | {"comments": [{"by": "", "text": "x" * 2_000_000}]}), "2,000,000 char"),
        (b"[" * 61 + b"]" * 61, "60 levels"),
        (b"[" * 100_000, "60 levels"),
    ]:
        with pytest.raises(BadInput, match=cause):
            read_export(content)


def test_size_and_number_have_limits(ada, ring, monkeypatch):
    monkeypatch.setattr(imports, "MAX_IMPORTS", 1)
    keep(ada, encode(export(play(ring))))
    with pytest.raises(BadInput, match="up to 1 imported"):
        keep(ada, encode(export(play(ring))))
    monkeypatch.setattr(export_reading, "MAX_BYTES", 10**6)
    assert "up to 1 MB" in upload(ada, b" " * (10**6 + 1)).context["fault"]


def test_what_verify_takes_on_trust_stays_out_of_the_brief(ada, panel):
    decisions.split(panel)
    run = play(make_ring(decisions.ring_file(panel)), decisions.RUNWAY)
    choose_position(run, ada.user, "B", "The board said so\0<script>")
    record = export(run)
    record["report"] |= {"summary": "Forged", "firmness": "Forged", "caveats": ["Forged"]}
    record["neurons"]["ann"]["model"] = "great-model"
    page = ada.get(keep(ada, encode(record)).get_absolute_url()).text
    brief, _, rest = page.partition("What the file also says, unchecked")
    assert "Forged" not in page and "<script>" not in page and decisions.CRUX in brief
    for claim in "great-model", "The board said so":
        assert claim in rest and claim not in brief


def test_an_imported_grade_is_not_vouched_for(ada, panel):
    decisions.agree(panel)
    record = export(play(make_ring(decisions.ring_file(panel)), decisions.LEASE))
    for seat in record["report"]["seats"].values():
        seat.update(kind="model", model="great-model")
    page = flatten(ada.get(keep(ada, encode(record)).get_absolute_url()).text)
    assert "holds only if they are genuine" in page
    assert "sound basis" not in page and "great-model" not in page


def test_a_review_opens_with_its_table_and_none_of_its_teams_decisions(ada, ring, panel):
    reviewing.script(panel)
    record = export(reviewing.review(ring))
    record["report"]["triage"] = {"f1": "accepted"}
    address = keep(ada, encode(record)).get_absolute_url()
    cap = reviewing.id_of(record["report"], reviewing.LOW_CAP)
    page, row = ada.get(address).text, ada.get(f"{address}findings/{cap}/").text
    assert f'hx-get="{address}findings/f1/"' in page and "accepted" not in page
    assert "As recorded" in row and reviewing.CAP in unescape(row) and "<form" not in row
    assert ada.get(f"{address}findings/f99/").status_code == 404
    assert "Do not sign" in ada.get("/").context["page"][0].line


def test_an_import_is_kept_no_longer_than_the_teams_runs(ada, ring):
    old, example, fresh = (keep(ada, encode(export(play(ring)))) for _ in range(3))
    ImportedRun.objects.exclude(pk=fresh.pk).update(at="2020-01-01T00:00Z")
    ImportedRun.objects.filter(pk=example.pk).update(is_example=True)
    Team.objects.update(keep_days=30)
    delete_expired()
    assert {*ImportedRun.objects.all()} == {old, example, fresh} - {old}


def test_each_export_in_the_folder_is_offered_until_it_is_removed(
    ring, tmp_path, monkeypatch, caplog
):
    for name in "ba":
        (tmp_path / f"{name}.json").write_bytes(encode(export(play(ring, f"Example {name}"))))
    (tmp_path / "broken.json").write_text("{}")
    monkeypatch.setattr(examples, "FOLDER", tmp_path)
    team = Team.objects.create(name="new")
    examples.open_examples(team)
    assert "broken.json is left out" in caplog.text
    boss = member("boss", "admin", team)
    first, second = boss.get("/").context["imports"]
    assert [each.reading["asked"]["text"] for each in (first, second)] == ["Example a", "Example b"]
    assert "a recording of a model" in boss.get(first.get_absolute_url()).text
    home = boss.post(f"{first.get_absolute_url()}remove/", follow=True)
    assert [*home.context["imports"]] == [second]


def test_every_example_that_ships_verifies(db):
    examples.open_examples(team := Team.objects.create(name="new"))
    assert team.importedrun_set.count() == len([*examples.FOLDER.glob("*.json")]) == 2
