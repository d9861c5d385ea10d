"""A contract as a Word file, and a panel that reviews it."""

from io import BytesIO

from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from judging.uploads import store
from tests.support.driving import play

CAP = "The Supplier's liability is capped at £100 in all."
RENEWAL = "This agreement renews for five years unless ended 180 days before its term."
NOTICE = "Notice is given in writing."
BY = 'w:author="Their counsel" w:date="2026-01-05T09:00:00Z"'
AS_TEXT = f"""Each party bears its own costs. {CAP} Nothing limits liability for fraud.
{RENEWAL}
Invoices are due within seven days of their date.
Late fee | 12% a month
"""


def write_contract(cap=CAP):
    document = Document()
    document.add_heading("Services agreement")
    document.add_paragraph("The Supplier provides the services in Schedule 1.", "List Number")
    clause = document.add_paragraph("Each party bears its own costs. ", "List Number")
    clause.add_run(cap[:15]).bold = True
    clause.add_run(f"{cap[15:]} Nothing limits liability for fraud.")
    document.add_paragraph(NOTICE, "List Number")
    renewal = document.add_paragraph(RENEWAL, "List Number")
    document.add_comment(renewal.runs, "Is this agreed?", author="Their counsel")
    payment = document.add_paragraph("Invoices are due within ", "List Number")
    for change in (
        f'<w:del {nsdecls("w")} w:id="90" {BY}><w:r><w:delText>thirty</w:delText></w:r></w:del>',
        f'<w:ins {nsdecls("w")} w:id="91" {BY}><w:r><w:t>seven</w:t></w:r></w:ins>',
    ):
        payment._p.append(parse_xml(change))
    payment.add_run(" days of their date.")
    document.add_paragraph(NOTICE, "List Number")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Late fee", "12% a month"
    document.save(written := BytesIO())
    return written.getvalue()


def find(statement, quote="", severity="medium", fix="", **cited):
    citations = [{"quote": quote, **cited}] if quote else []
    return {"statement": statement, "severity": severity, "fix": fix, "citations": citations}


LOW_CAP = find("The cap on liability is far too low.", CAP, "high", "Cap it at a year's fees.")
LONG_RENEWAL = find("It renews for five years, on long notice.", RENEWAL, "high", "Renew yearly.")
SHORT_TERM = find("Seven days is too short to pay.", "due within seven days")
LATE_FEE = find("The late fee may be a penalty.", "Late fee | 12% a month", "low")
NO_EXIT = find("There is no right to end it for breach.", fix="Add one, with 30 days to mend.")
FALSE = find("Liability for fraud is excluded.", "Nothing limits liability for fraud")
INVENTED = find("The deposit is forfeit.", "the deposit is never returned")


def examine(seat, request):
    def judge(finding):
        if finding["statement"] == FALSE["statement"]:
            return {"verdict": "wrong", "reason": "The clause says the opposite."}
        return {"verdict": "holds", "reason": "I read the clause, and nothing else deals with it."}

    return {"verdicts": [{"id": each["id"], **judge(each)} for each in request["findings"]]}


def script(panel, **found):
    """Each seat finds what is given under its name, or the usual."""
    found = found or {
        "ann": [LOW_CAP, LONG_RENEWAL, LATE_FEE],
        "bob": [LOW_CAP, SHORT_TERM, FALSE],
        "cy": [LOW_CAP, LONG_RENEWAL, NO_EXIT, INVENTED],
    }
    panel.on("submit", lambda seat, _: {"text": "Reviewed.", "findings": found.get(seat, [])})
    panel.on("pool", {"groups": []})
    panel.on("examine", examine)
    panel.on("combine", {"text": "Do not sign until the cap and the renewal are mended."})


def review(ring, files=None, **options):
    files = {"msa.txt": AS_TEXT.encode()} if files is None else files
    stored = [store(ring.team, None, name, content) for name, content in files.items()]
    return play(ring, "Review this.", task={"answer_form": "findings"}, files=stored, **options)


def id_of(reported, finding):
    return next(f["id"] for f in reported["findings"] if f["statement"] == finding["statement"])
