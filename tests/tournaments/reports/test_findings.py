"""A review's findings as SARIF, as CSV, and as comments in the user's own Word file."""

import csv
import json
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from rings.errors import BadInput, Conflict
from tests.support import reviewing
from tests.support.driving import play, start
from tests.support.reviewing import find, id_of, review, script, write_contract
from tournaments.actions.deletion import delete_run
from tournaments.actions.triage import triage
from tournaments.models import Piece
from tournaments.reports.formats import write_export
from tournaments.reports.report import report

DIFF = b"""diff --git a/src/pay run.py b/src/pay run.py
--- a/src/pay run.py
+++ b/src/pay run.py
@@ -40,3 +40,3 @@
 def pay(total):
-    return charge(total)
+    return charge(total * 100)
 # end
"""


def read_comments(content):
    """Maps the second line of each of Verdion's comments to the text that it is on."""
    document, on, open_ = Document(BytesIO(content)), {}, set()
    for each in document.element.body.iter():
        if each.tag == qn("w:commentRangeStart"):
            open_.add(int(each.get(qn("w:id"))))
        elif each.tag == qn("w:commentRangeEnd"):
            open_.remove(int(each.get(qn("w:id"))))
        elif each.tag == qn("w:t"):
            on |= {id_: on.get(id_, "") + each.text for id_ in open_}
    ours = (each for each in document.comments if each.author == "Verdion")
    return {each.text.split("\n")[1]: on.get(each.comment_id, "") for each in ours}


def list_letters(content):
    """Every character of the body, with its look and its tracked change."""
    body = Document(BytesIO(content)).element.body
    return [
        (sign, bool(text.getparent().xpath("w:rPr/w:b")), text.getparent().getparent().tag)
        for text in body.iter(qn("w:t"), qn("w:delText"))
        for sign in text.text or ""
    ]


@pytest.mark.process
def test_each_finding_is_a_comment_at_its_clause_and_the_file_keeps_all_it_had(ring, panel):
    script(panel)
    export = write_export(review(ring, {"msa.docx": write_contract()}), "docx")
    assert export.name == "msa (reviewed).docx"
    assert read_comments(export.content) == {
        reviewing.LOW_CAP["statement"]: reviewing.CAP[:-1],
        reviewing.LONG_RENEWAL["statement"]: reviewing.RENEWAL[:-1],
        reviewing.SHORT_TERM["statement"]: "due within seven days",
        reviewing.LATE_FEE["statement"]: "Late fee12% a month",
        reviewing.NO_EXIT["statement"]: "",
    }
    assert list_letters(export.content) == list_letters(write_contract())
    assert "Is this agreed?" in [each.text for each in Document(BytesIO(export.content)).comments]
    before, after = (
        set(ZipFile(BytesIO(c)).namelist()) for c in (write_contract(), export.content)
    )
    assert before == after


@pytest.mark.process
def test_of_two_equal_clauses_the_cited_one_gets_the_comment(ring, panel):
    script(panel, ann=[find("It is said twice.", f"6. {reviewing.NOTICE}")])
    paragraphs = Document(
        BytesIO(write_export(review(ring, {"msa.docx": write_contract()}), "docx").content)
    ).paragraphs
    notices = [each._p for each in paragraphs if each.text == reviewing.NOTICE]
    assert [bool(each.xpath("w:commentRangeStart")) for each in notices] == [False, True]


@pytest.mark.process
def test_a_comment_says_so_if_its_quote_could_mean_another_clause(ring, panel):
    script(panel, ann=[find("By post?", reviewing.NOTICE), reviewing.LONG_RENEWAL])
    content = write_export(review(ring, {"msa.docx": write_contract()}), "docx").content
    unsure = [c.text for c in Document(BytesIO(content)).comments if "several places" in c.text]
    assert ["By post?" in text for text in unsure] == [True]


@pytest.mark.process
def test_a_file_that_cannot_take_comments_is_refused_with_the_cause(ring, panel):
    script(panel, ann=[reviewing.NO_EXIT])
    with ZipFile(BytesIO(write_contract())) as old, ZipFile(template := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"document.main+xml", b"template.main+xml"))
    with pytest.raises(Conflict, match="not in Word's usual format"):
        write_export(review(ring, {"msa.docx": template.getvalue()}), "docx")


@pytest.mark.process
def test_a_quote_outside_the_main_text_is_never_dropped(ring, panel):
    document = Document(BytesIO(write_contract()))
    document.sections[0].header.paragraphs[0].text = "Draft, subject to contract"
    link = f"<w:hyperlink {nsdecls('w')}><w:r><w:t>the price list</w:t></w:r></w:hyperlink>"
    document.add_paragraph("Prices follow ")._p.append(parse_xml(link))
    document.save(written := BytesIO())
    quotes = ["subject to contract", "Is this agreed?", "follow the price", "Hosting is extra"]
    script(panel, ann=[find(f"About {quote}\x07", quote) for quote in quotes])
    run = review(ring, {"notes.txt": b"Hosting is extra.", "msa.docx": written.getvalue()})
    assert read_comments(write_export(run, "docx").content) == {
        "About subject to contract": "",
        "About Is this agreed?": reviewing.RENEWAL[:-1],
        "About follow the price": "follow the price list",
        "About Hosting is extra": "",
    }


@pytest.mark.process
def test_the_owners_word_decides_what_goes_out(ring, panel):
    script(panel)
    run = review(ring, {"msa.docx": write_contract()})
    triage(run, None, id_of(report(run), reviewing.LATE_FEE), "dismissed")
    triage(run, None, id_of(report(run), reviewing.FALSE), "accepted")
    commented = read_comments(write_export(run, "docx").content)
    assert reviewing.FALSE["statement"] in commented
    assert b" say it holds" in write_export(run, "sarif").content
    assert reviewing.LATE_FEE["statement"] not in commented
    assert len(json.loads(write_export(run, "sarif").content)["runs"][0]["results"]) == 5
    delete_run(run)
    assert not Piece.objects.exists()


@pytest.mark.process
def test_a_word_file_is_chosen_by_name_and_without_one_there_is_a_report(ring, panel):
    script(panel, ann=[reviewing.NO_EXIT])
    run = review(ring, {"a.docx": write_contract(), "b.docx": write_contract("No cap.")})
    assert write_export(run, "docx", "B.docx").name == "b (reviewed).docx"
    with pytest.raises(BadInput, match=r"It has: a\.docx, b\.docx"):
        write_export(run, "docx", "c.docx")
    plain = Document(BytesIO(write_export(review(ring, {"a.txt": b"Terms"}), "docx").content))
    assert reviewing.NO_EXIT["statement"] in [cell.text for cell in plain.tables[0].rows[1].cells]


def test_sarif_has_a_diffs_own_file_and_new_line(ring, panel):
    wrong = find("See [this](https://example.com) on {0}.", "charge(total * 100)", "high")
    script(panel, ann=[wrong, reviewing.NO_EXIT, reviewing.INVENTED], bob=[wrong])
    log = json.loads(write_export(review(ring, {"pr.diff": DIFF}), "sarif").content)
    first, second = log["runs"][0]["results"]
    assert (log["version"], first["level"], second["level"]) == ("2.1.0", "error", "warning")
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/pay%20run.py"},
        "region": {"startLine": 41},
    }
    assert first["message"]["text"].startswith(r"See \[this\](https://example.com) on {{0}}.")
    assert second["locations"] == [{"physicalLocation": {"artifactLocation": {"uri": "pr.diff"}}}]


def test_csv_has_every_finding_and_no_formula(ring, panel):
    formula = find('=HYPERLINK("x"), and\n“more”', "+    return charge(total * 100)", fix="@home")
    script(panel, ann=[formula, reviewing.INVENTED])
    text = write_export(review(ring, {"pr.diff": DIFF}), "csv").content.decode("utf-8-sig")
    first, second = csv.DictReader(StringIO(text, newline=""))
    assert (first["finding"], first["fix"]) == (f"'{formula['statement']}", "'@home")
    assert (first["quote"][:2], first["file"], first["line"]) == ("'+", "src/pay run.py", "41")
    assert second["standing"] == "refuted"


def test_only_a_finished_review_has_findings_to_export(ring):
    with pytest.raises(BadInput, match="This run is no review"):
        write_export(play(ring), "sarif")
    with pytest.raises(Conflict, match="is running"):
        write_export(start(ring, task={"answer_form": "findings"}), "csv")
