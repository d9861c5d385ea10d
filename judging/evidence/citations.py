"""The citation check: is the quoted evidence really in the file, or in the query's result?

It does not say that the evidence supports the statement. That is for judges and the auditor.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

from judging.contract import ToolCall
from judging.evidence import file_tools
from judging.evidence.counts import counts_in, numbers_in
from judging.evidence.index import BadQuery
from judging.evidence.index_cache import index_of
from judging.evidence.quotes import Quote, plain
from judging.evidence.results import bears_out
from judging.evidence.step_citations import Steps
from rings.text import storable
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.protocol.passages import cut
from tournaments.protocol.replies import Citation, Draft, Finding, Revision
from tournaments.text.colour_codes import WITHOUT_ESCAPE, without_colour
from tournaments.text.links import same_link

Written = TypeVar("Written", bound=Draft | Revision)
_OUTPUT_KEPT = 1_000
_NO_STEPS = Steps()
_SQL = re.compile(r"(?:\s|--[^\n]*\n|/\*.*?\*/|\()*+(?:select|with)\b", re.IGNORECASE | re.DOTALL)
_AFTER_LINK = re.compile(r"(https?://\S+?)(?::\d+)?:\s+")


def checked(files: Sequence[File], written: Written, steps: Steps = _NO_STEPS) -> Written:
    findings = tuple(_finding(files, finding, steps) for finding in written.findings)
    return cast(Written, written.model_copy(update={"findings": findings}))


def faults(written: Draft | Revision) -> list[str]:
    found = (
        f"In “{finding.statement[:80]}”: {fault}"
        for finding in written.findings
        for fault in (*(citation.fault for citation in finding.citations), finding.fault)
        if fault
    )
    return list(dict.fromkeys(found))


def _finding(files: Sequence[File], finding: Finding, steps: Steps) -> Finding:
    """A true query must not lend its tick to a count that it did not give."""
    given = [_citation(files, c, steps) for c in finding.citations if c.quote or c.query or c.file]
    citations = tuple(citation for citation, _ in given)
    evidence = {number.copy_abs() for _, shown in given for number in numbers_in(plain(shown))}
    loose = [n for n in counts_in(plain(finding.statement)) if not numbers_in(n) <= evidence]
    counted = any(citation.query for citation in citations)
    fault = f"{loose[0]} is in none of the evidence cited." if loose and counted else ""
    return finding.model_copy(update={"citations": citations, "fault": fault})


def _citation(files: Sequence[File], cited: Citation, steps: Steps) -> tuple[Citation, str]:
    """As checked, and all that it shows."""
    found: dict[str, Any] = {"output": "", "fault": ""}
    try:
        cited = steps.by_number(cited)
        found |= steps.result(cited) or _in_files_or_steps(files, cited, steps)
    except BadQuery as error:
        found["fault"] = str(error)
    quoted = f"{found['quote']} {found['line']}" if found.get("quote") else ""
    shown = f"{quoted} {found.get('query', cited.query)} {found['output']}"
    kept = storable(found | {"output": cut(without_colour(found["output"]), _OUTPUT_KEPT)})
    return cited.model_copy(update=kept), shown


def _in_files_or_steps(files: Sequence[File], cited: Citation, steps: Steps) -> dict[str, Any]:
    try:
        if not files:
            raise BadQuery("No step gave this." if steps.shared else "The task has no files.")
        return _query(files, cited) if cited.query else _quote(files, cited)
    except BadQuery:
        if not cited.query and (found := _on_a_page(files, cited) or steps.quoted(cited)):
            return found
        raise


def _on_a_page(files: Sequence[File], cited: Citation) -> dict[str, Any] | None:
    """A model may call a snapshot by its link, or by nothing at all."""
    pages = [] if attachments.find(files, cited.file) else [f for f in files if "url" in f]
    linked = _AFTER_LINK.match(cited.quote)
    link, quote = (linked[1], cited.quote[linked.end() :]) if linked else (cited.file, cited.quote)
    for page in pages:
        if link and not same_link(link, [page["url"]]):
            continue
        with suppress(BadQuery):
            return _quote([page], cited.model_copy(update={"file": "", "quote": quote}))
    return None


def _query(files: Sequence[File], cited: Citation) -> dict[str, Any]:
    if _SQL.match(cited.query):
        found = index_of(files).query(cited.query)
        if not found.read_files:
            raise BadQuery("The query reads nothing from the files.")
        output = seen = file_tools.table(found).text
        rows = found.rows
    else:
        call = ToolCall(tool="search", query=cited.query, file=cited.file)
        seen = file_tools.search(files, call).text
        output = seen.partition("\n")[0]
        rows = [tuple(numbers_in(output))]
    holds = bears_out(cited.result, cited.query, rows, seen)
    return _place_beside_query(files, cited, seen) | {
        "output": output,
        "fault": "" if holds else f"The query does not give “{cited.result[:80]}”.",
    }


def _place_beside_query(files: Sequence[File], cited: Citation, seen: str) -> dict[str, Any]:
    """A quote has to be true as well, of the file or of the query's output."""
    nowhere = {"file": "" if _SQL.match(cited.query) else cited.file, "line": None, "quote": ""}
    try:
        if cited.quote:
            return _quote(files, cited)
        file = file_tools.file_called(files, cited.file)
    except BadQuery:
        if cited.quote and not Quote(cited.quote).is_in(seen):
            raise
        return nowhere
    if cited.line and cited.line <= file["lines"]:
        return {"file": file["name"], "line": cited.line, "quote": ""}
    return nowhere


def _quote(files: Sequence[File], cited: Citation) -> dict[str, Any]:
    """A true quote with a wrong line passes, and gets its real line."""
    file = file_tools.file_called(files, cited.file)
    # As the tools show them, lines begin with their place.
    bare = re.sub(rf"(?m)^(?:{re.escape(file['name'])}:)?\d+: ", "", cited.quote)
    bare = without_colour(bare).removesuffix("…").removesuffix("...")
    tried = (without_colour(cited.quote), bare, WITHOUT_ESCAPE.sub("", bare))
    for quote in dict.fromkeys(tried):
        if quote.strip() and (line := Quote(quote).line_in(file, cited.line)):
            return {"file": file["name"], "line": line, "quote": quote}
    raise BadQuery(f"“{cited.quote[:80]}” is not in {file['name']}.")
