"""What a model writes in a review: its findings, its groups and its verdicts."""

from __future__ import annotations

import re
from typing import Any

from judging.contract import ExamineRequest, Request
from judging.failures import Unreadable
from judging.replies.drafts import read_findings, read_severity
from judging.replies.empty_notes import read_note

_NOTHING = re.compile(r"(?im:^[^\w\n]*(?:no findings|findings?\W+none)\W*$)|\bNO FINDINGS\W*\Z")
_VERDICTS = ("holds", "minor", "wrong", "unsure")


def read_review(request: Request, text: str) -> dict[str, Any]:
    """Read a seat's findings. Prose that lists none in our form must not pass for a clean bill."""
    opening, listed = read_findings(text)
    findings = [
        each
        for each in listed
        if read_note(each["statement"]) and not _NOTHING.fullmatch(each["statement"])
    ]
    if not (findings or _NOTHING.search(text)):
        raise Unreadable('The reply had no line that begins "FINDING:", and no line NO FINDINGS.')
    # This is asked once only, since findings with no quotes are better than none.
    is_bare = findings and not any(each["citations"] for each in findings)
    if is_bare and request.context.get("files") and "repair" not in request.context:
        raise Unreadable('No finding was followed by a line that begins "QUOTE:".')
    return {"text": _NOTHING.sub("", opening).strip(), "findings": findings}


def read_groups(given: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(groups := given.get("groups"), list):
        return given
    lists = (group.get("ids", []) if isinstance(group, dict) else group for group in groups)
    return {"groups": [[*map(_read_id, ids)] if isinstance(ids, list) else ids for ids in lists]}


def read_verdicts(request: ExamineRequest, given: dict[str, Any]) -> dict[str, Any]:
    """Keep each verdict that can be read. The rules take any other for `unsure`."""
    asked, listed = {each.id for each in request.findings}, given.get("verdicts")
    verdicts = [
        {
            "id": id_,
            "verdict": verdict,
            "severity": read_severity(each.get("severity")),
            "reason": read_note(each.get("reason", "")),
            "citations": _cite_output(each.get("output")) if verdict == "holds" else [],
        }
        for each in (listed if isinstance(listed, list) else [])
        if isinstance(each, dict) and (id_ := _read_id(each.get("id"))) in asked
        if (verdict := str(each.get("verdict")).strip().lower()) in _VERDICTS
    ]
    lacking = sorted(asked - {each["id"] for each in verdicts})
    if not verdicts or (lacking and "repair" not in request.context):
        raise Unreadable(
            f"`verdicts` needs an entry for every finding, and had none for {', '.join(lacking)}. "
            "Its `verdict` is holds, minor, wrong or unsure."
        )
    return {"verdicts": verdicts}


def _read_id(said: object) -> str:
    return str(said).lower().removeprefix("finding").strip(" #@")


def _cite_output(said: object) -> list[dict[str, str]]:
    return [{"query": "python", "result": copied}] if (copied := read_note(said or "")) else []
