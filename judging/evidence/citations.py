"""The citation check: is the quoted evidence really in the file, or in the query's result?

It does not say that the evidence supports the statement. That is for judges and the auditor.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import TypeVar, cast

from judging.evidence import tools
from judging.evidence.index import BadQuery, index_of
from rings.text import storable
from tournaments.files import storing
from tournaments.files.storing import File
from tournaments.protocol.handoffs import cut
from tournaments.protocol.replies import Citation, Draft, Finding, Revision

Written = TypeVar("Written", bound=Draft | Revision)
_OUTPUT_KEPT, _NEARBY = 1_000, 100
_NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
# A whole number that stands alone: not part of an address, a time or a date, and not an estimate.
_ROUGH = "about|around|over|under|than|nearly|almost|roughly|some|least|approximately|~"
_COUNT = re.compile(
    rf"(?P<rough>(?:{_ROUGH}) ?)?"
    r"(?<![\w.,:/#-])(?P<digits>\d{1,3}(?:,\d{3})+|\d{3,})(?![\w%+]|[.,:/-]\d)",
    re.IGNORECASE,
)


def checked(files: Sequence[File], written: Written) -> Written:
    findings = tuple(_finding(files, finding) for finding in written.findings)
    return cast(Written, written.model_copy(update={"findings": findings}))


def faults(written: Draft | Revision) -> list[str]:
    return [
        f"In “{finding.statement[:80]}”: {fault}"
        for finding in written.findings
        for fault in (*(citation.fault for citation in finding.citations), finding.fault)
        if fault
    ]


def _finding(files: Sequence[File], finding: Finding) -> Finding:
    """A true query must not lend its tick to a count that it did not give."""
    citations = tuple(
        _citation(files, c) for c in finding.citations if c.quote or c.query or c.file
    )
    evidence = _numbers(" ".join(f"{c.quote} {c.query} {c.output} {c.line}" for c in citations))
    counts = (found["digits"] for found in _COUNT.finditer(finding.statement) if not found["rough"])
    loose = [n for n in counts if not (_numbers(n) <= evidence or re.fullmatch(r"(19|20)\d\d", n))]
    fault = f"{loose[0]} is in none of the evidence cited." if loose else ""
    counted = any(citation.query for citation in citations)
    return finding.model_copy(update={"citations": citations, "fault": fault * counted})


def _citation(files: Sequence[File], cited: Citation) -> Citation:
    try:
        if not files:
            raise BadQuery("The task has no files.")
        found = _query(files, cited) if cited.query else _quote(files, cited)
    except BadQuery as error:
        found = {"fault": str(error)}
    return cited.model_copy(update={"output": "", "fault": ""} | storable(found))


def _query(files: Sequence[File], cited: Citation) -> dict[str, object]:
    if re.match(r"(?i)\s*(select|with)\b", cited.query):
        rows = index_of(files).query(cited.query)
        if not rows.read_files:
            raise BadQuery("The query reads nothing from the files.")
        output, values = tools.table(rows).text, " ".join(str(c) for row in rows.rows for c in row)
    else:
        output = values = f"Lines that match: {tools.matches(files, cited.query, cited.file)[0]}"
    if claimed := _numbers(cited.result):
        given = _numbers(values)
        rounded = {round(number, digits) for number in given if number % 1 for digits in range(4)}
        # A number from the query itself, such as a status code, may be named beside its result.
        others = claimed - given - rounded
        holds = others < claimed and others <= _numbers(cited.query)
    else:
        holds = _spaced(cited.result).lower() in _spaced(output).lower()
    fault = "" if holds else f"The query does not give “{cited.result[:80]}”."
    # A quote beside a query has to be true as well.
    quoted = _quote(files, cited) if cited.quote and cited.quote not in output else {"quote": ""}
    return quoted | {"output": cut(output, _OUTPUT_KEPT), "fault": fault}


def _quote(files: Sequence[File], cited: Citation) -> dict[str, object]:
    """A true quote with a wrong line passes, and gets its real line."""
    if not (file := storing.find(files, cited.file)):
        raise BadQuery(f"There is no file “{cited.file[:80]}”.")
    # As the tools show them, lines begin with their place.
    bare = re.sub(rf"(?m)^(?:{re.escape(file['name'])}:)?\d+: ", "", cited.quote)
    for quote in dict.fromkeys((cited.quote, bare.removesuffix("…").removesuffix("..."))):
        if quote.strip() and (line := _line_of(file, _spaced(quote), cited.line)):
            return {"file": file["name"], "line": line, "quote": quote}
    raise BadQuery(f"“{cited.quote[:80]}” is not in {file['name']}.")


def _line_of(file: File, quote: str, claimed: int | None) -> int | None:
    # Whole numbers only, or "failed 12" would be found in "failed 120".
    words = r"\s+".join(map(re.escape, quote.split()))
    pattern = re.compile(words + r"(?!\d)" * quote[-1].isdigit())

    def within(first: int, lines: list[str]) -> int | None:
        text = "\n".join(lines)
        for found in pattern.finditer(text):
            if not (quote[0].isdigit() and text[found.start() - 1 : found.start()].isdigit()):
                return first + text.count("\n", 0, found.start())
        return None

    near = [text for _, text in islice(storing.lines(file, claimed), _NEARBY)] if claimed else []
    if claimed and (line := within(claimed, near)):
        return line
    before: list[str] = []
    for first, lines in storing.pieces(file):
        if line := within(first - len(before), before + lines):
            return line
        before = lines[-_NEARBY:]
    return None


def _numbers(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}


def _spaced(text: str) -> str:
    return " ".join(text.split())
