"""A review as SARIF 2.1.0, which code scanning shows at the lines of a pull request."""

from __future__ import annotations

import json
import re
from hashlib import sha256
from urllib.parse import quote

from tournaments.protocol.replies import Json
from tournaments.reports.briefs.against import list_against
from tournaments.reports.findings.table import (
    Spot,
    describe_support,
    list_spots,
    list_to_act_on,
    word_standing,
)
from tournaments.reports.shape import Pooled, Report

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
# An error fails a pull request's check, so a finding that is not settled is never one.
_LOWERED = {("open", "high"): "warning", ("minor", "high"): "note", ("minor", "medium"): "note"}


def write_sarif(reported: Report) -> bytes:
    rules = [
        {
            "id": f"verdion/{severity}",
            "shortDescription": {"text": f"A finding of {severity} severity"},
            "defaultConfiguration": {"level": level},
        }
        for severity, level in _LEVELS.items()
    ]
    # A review that missed a part or a judge must not pass for a clean one.
    notes = [{"level": "warning", "message": _say(str(each))} for each in list_against(reported)]
    run = {
        "tool": {"driver": {"name": "Verdion", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_describe(reported, finding) for finding in list_to_act_on(reported)],
        "properties": {"run": reported.run, "result": reported.result, "grade": reported.grade},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2).encode()


def _describe(reported: Report, finding: Pooled) -> Json:
    # Code scanning refuses a whole file if one result has no location.
    first, *others = list_spots(finding) or [Spot(next(iter(reported.files), "task"), None, "")]
    support = f"{word_standing(reported, finding).capitalize()}. {describe_support(finding)}"
    said = finding.statement, finding.fix and f"Fix: {finding.fix}", support
    mark = f"{first.file}\n{first.quote or finding.statement}"
    return {
        "ruleId": f"verdion/{finding.severity}",
        "level": _LOWERED.get((finding.standing, finding.severity), _LEVELS[finding.severity]),
        "message": _say("\n\n".join(filter(None, said))),
        "locations": [_locate(first)],
        "relatedLocations": [_locate(spot) | {"id": n} for n, spot in enumerate(others, 1)],
        "partialFingerprints": {"quote/v1": sha256(mark.encode()).hexdigest()},
        "properties": finding.model_dump(include={"id", "severity", "standing", "found_by"}),
    }


def _locate(spot: Spot) -> Json:
    region = {"region": {"startLine": spot.line}} if spot.line else {}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(spot.file)}, **region}}


def _say(text: str) -> Json:
    """Escapes what SARIF would read as a placeholder or a link, even in plain text."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
