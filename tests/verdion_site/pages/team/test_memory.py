"""The page of a team's memory."""

from judging.uploads import store
from tests.support.driving import play
from tests.support.visitors import member


def test_evidence_is_shown_once_and_linked_while_its_run_lasts(ring):
    run = play(ring, files=[store(ring.team, None, "a.log", b"The disk filled")])
    cited = {"file": "a.log", "line": 1, "quote": "The disk filled", "found": {"mark": "quote"}}
    provenance = {"run": run.code, "title": "Why?", "runs": 2, "citations": [cited, cited]}
    ring.team.memory_set.create(statement="Full", certainty="high", run=run, provenance=provenance)
    ada, address = member("ada"), f"/teams/{ring.team_id}/memory/"
    page = ada.get(address).text
    assert page.count("a.log:1") == page.count("?name=a.log&amp;line=1") == 1
    run.delete()
    assert "<span>a.log:1</span>" in ada.get(address).text
