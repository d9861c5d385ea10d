"""What was read of a file is shown before a run, and what was not is named on its result."""

import re

import pytest

from judging.uploads import store
from tests.support.driving import play
from tournaments.actions.share_links import share_run
from tournaments.reports.report import in_words, markdown, report

pytestmark = pytest.mark.usefixtures("owner")
DOUBTFUL = b"day,n\n01/02/2026,1\n"


def test_every_line_and_row_is_on_some_page(ring, client):
    rows = "".join(f"<b>{n},{n}.5\n" for n in range(1, 251))
    file = store(ring.team, None, "a.csv", f"name,n\n{rows}".encode())

    def shown(**given):
        return client.get(f"/teams/{ring.team_id}/files/read/", {"file": file.code} | given).text

    lines = [line for n in (1, 2, 3) for line in re.findall(r'<li value="(\d+)"', shown(page=n))]
    assert lines == [str(n) for n in range(1, 252)]
    last = shown(table=1, page=99)
    assert "Page 3 of 3" in last and "&lt;b&gt;250</td>" in last and ">250.5</td>" in last
    assert "Attach it again" in shown(file="gone")


def test_only_files_that_go_whole_are_said_to(ring, client):
    files = [store(ring.team, None, f"{n}.md", b"a" * 110_000).code for n in range(4)]
    page = client.post("/ask/forecast/", {"ring": ring.key, "file": files}).text
    assert "Sent whole: 0.md, 1.md, 2.md<" in page and "Searched: 3.md<" in page


def test_the_result_names_what_is_uncertain_but_a_share_link_quotes_no_file(ring, client, owner):
    run = play(ring, files=[store(ring.team, None, "a.csv", DOUBTFUL)])
    (note,) = report(run)["file_notes"]
    assert note.startswith("a.csv: ") and "01/02/2026" in note
    assert note in client.get(run.get_absolute_url()).text and note in in_words(run)
    assert "01/02/2026" in markdown(run)
    link = share_run(run, run.team.membership_set.first().user)
    client.logout()
    shared = client.get(link, follow=True).text
    assert "a.csv: some of it was left out" in shared and "01/02/2026" not in shared
