"""The citation check: is the quoted evidence really in the file, or in the query's result?

It does not say that the evidence supports the statement. That is for judges and the auditor.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, TypeVar, cast

from judging.contract import ToolCall
from judging.evidence import tools
from judging.evidence.index import BadQuery
from judging.evidence.index_cache import index_of
from rings.text import storable
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.protocol.handoffs import cut
from tournaments.protocol.replies import Citation, Draft, Finding, Revision

Written = TypeVar("Written", bound=Draft | Revision)
_OUTPUT_KEPT, _NEARBY, _A_LINE = 1_000, 100, 15
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
_SQL = re.compile(r"(?:\s|--[^\n]*\n|/\*.*?\*/|\()*+(?:select|with)\b", re.IGNORECASE | re.DOTALL)
_NOTHING = re.compile(r"\W*(?:no|none|nothing|zero|empty)\b", re.IGNORECASE)
# After these words, a number is an estimate or a name.
_NO_COUNT = (
    "about|around|over|under|than|nearly|almost|roughly|some|least|approximately"
    "|http|status|code|error|port|line|id|pid|version"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?: \d\d?,?)?"
_YEAR = rf"(?:in|since|until|year|{_MONTH}) (?=(?:19|20)\d\d\b)"
# A whole number that stands alone, and not as part of an address, a time or a date.
_COUNT = re.compile(
    rf"(?P<exempt>\b(?:{_NO_COUNT}) |~ ?|\b{_YEAR})?"
    r"(?<![\w.,:/#-])(?P<digits>\d{1,3}(?:,\d{3})+|\d{3,})(?![\w%+]|[.,:/-]\d)",
    re.IGNORECASE,
)


def checked(files: Sequence[File], written: Written) -> Written:
    findings = tuple(_finding(files, finding) for finding in written.findings)
    return cast(Written, written.model_copy(update={"findings": findings}))


def faults(written: Draft | Revision) -> list[str]:
    found = (
        f"In “{finding.statement[:80]}”: {fault}"
        for finding in written.findings
        for fault in (*(citation.fault for citation in finding.citations), finding.fault)
        if fault
    )
    return list(dict.fromkeys(found))


def _finding(files: Sequence[File], finding: Finding) -> Finding:
    """A true query must not lend its tick to a count that it did not give."""
    given = [_citation(files, c) for c in finding.citations if c.quote or c.query or c.file]
    citations = tuple(citation for citation, _ in given)
    evidence = {abs(number) for _, shown in given for number in _numbers(shown)}
    counts = (
        found["digits"] for found in _COUNT.finditer(finding.statement) if not found["exempt"]
    )
    loose = [count for count in counts if not _numbers(count) <= evidence]
    fault = f"{loose[0]} is in none of the evidence cited." if loose else ""
    counted = any(citation.query for citation in citations)
    return finding.model_copy(update={"citations": citations, "fault": fault * counted})


def _citation(files: Sequence[File], cited: Citation) -> tuple[Citation, str]:
    """As checked, and all that it shows."""
    found: dict[str, Any] = {"output": "", "fault": ""}
    try:
        if not files:
            raise BadQuery("The task has no files.")
        found |= _query(files, cited) if cited.query else _quote(files, cited)
    except BadQuery as error:
        found["fault"] = str(error)
    shown = f"{found.get('quote')} {found.get('line')} {cited.query} {found['output']}"
    kept = storable(found | {"output": cut(found["output"], _OUTPUT_KEPT)})
    return cited.model_copy(update=kept), shown


def _query(files: Sequence[File], cited: Citation) -> dict[str, Any]:
    place: dict[str, Any] = {"file": "", "line": None, "quote": ""}
    if _SQL.match(cited.query):
        rows = index_of(files).query(cited.query)
        if not rows.read_files:
            raise BadQuery("The query reads nothing from the files.")
        output = seen = tools.table(rows).text
        values = " ".join(str(cell) for row in rows.rows for cell in row)
        # How many rows there are is a result too, where they are not just the one count.
        if len(rows.rows) != 1 and not rows.more:
            values += f" {len(rows.rows)}"
    else:
        seen = tools.search(files, ToolCall(tool="search", query=cited.query, file=cited.file)).text
        output = values = seen.partition("\n")[0]
        place["file"] = cited.file
    # A quote beside a query has to be true as well.
    if cited.quote and cited.quote not in seen:
        place = _quote(files, cited)
    holds = _bears_out(cited, values, seen)
    return place | {
        "output": output,
        "fault": "" if holds else f"The query does not give “{cited.result[:80]}”.",
    }


def _bears_out(cited: Citation, values: str, seen: str) -> bool:
    claim, claimed, given = _spaced(cited.result).lower(), _numbers(cited.result), _numbers(values)
    rows = [_spaced(row).lower() for row in seen.split("\n")]
    if " | " in claim:
        return f" {claim} " in f" {' '.join(rows)} "
    if not claimed:
        return claim in " ".join(rows) or (given == {0} and bool(_NOTHING.match(claim)))
    rounded = {round(number, digits) for number in given if number % 1 for digits in range(4)}
    # A number from the query itself, such as a status code, may be named beside its result.
    others = claimed - given - rounded
    copied = len(claim) > _A_LINE and claim in " ".join(rows)
    return copied or (others < claimed and others <= _numbers(cited.query))


def _quote(files: Sequence[File], cited: Citation) -> dict[str, Any]:
    """A true quote with a wrong line passes, and gets its real line."""
    file = tools.file_called(files, cited.file)
    # As the tools show them, lines begin with their place.
    bare = re.sub(rf"(?m)^(?:{re.escape(file['name'])}:)?\d+: ", "", cited.quote)
    for quote in dict.fromkeys((cited.quote, bare.removesuffix("…").removesuffix("..."))):
        if quote.strip() and (line := _line_of(file, _spaced(quote), cited.line)):
            return {"file": file["name"], "line": line, "quote": quote}
    raise BadQuery(f"“{cited.quote[:80]}” is not in {file['name']}.")


def _line_of(file: File, quote: str, claimed: int | None) -> int | None:
    # Whole numbers only, or "failed 12" would be found in "failed 120".
    words = r"\s+".join(map(re.escape, quote.split()))
    pattern = re.compile(words + r"(?!\d)" if quote[-1].isdigit() else words)

    def within(first: int, lines: list[str]) -> int | None:
        text = "\n".join(lines)
        for found in pattern.finditer(text):
            if not (quote[0].isdigit() and text[found.start() - 1 : found.start()].isdigit()):
                return first + text.count("\n", 0, found.start())
        return None

    near = (
        [text for _, text in islice(attachments.lines(file, claimed), _NEARBY)] if claimed else []
    )
    if claimed and (line := within(claimed, near)):
        return line
    before: list[str] = []
    for first, lines in attachments.pieces(file):
        if line := within(first - len(before), before + lines):
            return line
        before = lines[-_NEARBY:]
    return None


def _numbers(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}


def _spaced(text: str) -> str:
    return " ".join(text.split())
