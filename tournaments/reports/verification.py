"""The check that a record's replies really lead to all that its report says.

Each claim is either worked out again from the replies, or named as one that cannot be. So a key
that is neither is a mismatch.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from rings.errors import BadInput
from tournaments.depths import STANDARD
from tournaments.kinds.registry import KINDS
from tournaments.protocol import RULES
from tournaments.protocol.phrases import is_phrase
from tournaments.protocol.replies import Json
from tournaments.reports.records import FORMAT
from tournaments.reports.report import file_notes
from tournaments.text.phrasebook import as_coded, misworded

# Keys of every report that tell of the world around the run. A kind of run can add its own.
_UNCHECKED = (
    *("run", "ref", "ring", "title", "depth_note", "follows_up", "started_at", "ended_at"),
    *("calls", "input_tokens", "output_tokens", "cost_usd"),
    *("people", "pictures", "sources", "unopened_links", "settlement", "tiebreaks", "caveats"),
)
# The parts of a record that are played, or compared with what comes of that.
_CHECKED_PARTS = (
    *("format", "rules", "kind", "task", "spec", "subject", "replies", "rulings", "rows"),
    *("report", "view", "children"),
)
_EMPTY: tuple[Any, ...] = (None, [], {})


class Mismatch(Exception):
    """A record does not bear out what it claims."""


def verify(record: Any) -> str:
    """Play the record's replies again. Returns the result that they bear out."""
    if not isinstance(record, dict) or not {"format", "rules"} <= record.keys():
        raise BadInput("This is not a record from `verdion export`: it has no format and rules.")
    for name, latest in ("format", FORMAT), ("rules", RULES):
        if record[name] not in range(1, latest + 1):
            known = f"1 to {latest}" if latest > 1 else "1"
            raise BadInput(f"The record has {name} {record[name]}. This Verdion knows {known}.")
    try:
        report = _replay(record, "")
    except (ValidationError, LookupError, AttributeError, TypeError, ValueError) as error:
        raise BadInput(f"The record is damaged: {error}") from None
    return str(report.get("verdict") or report.get("result") or record["kind"])


def unchecked(record: Json) -> list[str]:
    """The places in a verified record, or in its children, that `verify` takes on trust."""
    record = _filled(record)
    keys = (*_UNCHECKED, *KINDS[record["kind"]].unchecked)
    places = [f"report.{key}" for key in keys]
    places += [part for part in record if part not in _CHECKED_PARTS]
    places.append("task.files")
    if "run/1" not in record["children"]:
        places.append("subject.first")
    found = [place for place in places if _holds(record, place.split("."))]
    found += [place for child in record["children"].values() for place in unchecked(child)]
    return [*dict.fromkeys(found)]


def _filled(record: Json) -> Json:
    """With the parts that the earliest records leave out."""
    parts = {"task": {"files": []}, "report": {"kind": record["kind"]}}
    filled = {name: least | record[name] for name, least in parts.items()}
    return {"children": {}, "subject": {}} | record | filled


def _holds(value: Any, keys: Sequence[str]) -> bool:
    if isinstance(value, list) and keys:
        return any(_holds(each, keys) for each in value)
    if not keys:
        return value not in _EMPTY
    return isinstance(value, dict) and _holds(value.get(keys[0]), keys[1:])


def _replay(record: Json, path: str) -> Json:
    """Returns the report that the replies give."""
    record = _filled(record)
    children = record["children"]
    reports = {key: _replay(child, f"{path}children.{key}.") for key, child in children.items()}
    for key, child in children.items():
        # A checked run was finished before its test began, maybe under earlier rules.
        adopted = key == "run/1" and "first" in record["subject"]
        if child["rules"] != record["rules"] and not adopted:
            raise Mismatch(f"The run “{key}” played other rules than the run that led it.")
    replayed = KINDS[record["kind"]].replay(record, reports)
    ended = replayed.pop("ended")
    if not ended and record["report"]["status"] != "finished":
        raise Mismatch("The record is of a run with no result, so there is none to verify.")
    report: Json = _outline(record, ended) | replayed.pop("report")
    if where := next(_differences(record, report, replayed), None):
        raise Mismatch(f"The replies do not lead to what the record says, at {path}{where}.")
    return report


def _outline(record: Json, ended: bool) -> Json:
    """What a report repeats from the rest of its record."""
    return {
        "kind": record["kind"],
        "rules": record["rules"],
        "depth": record["subject"].get("depth", STANDARD),
        "seed": record["spec"]["seed"],
        "status": "finished" if ended else None,
        "files": [file["name"] for file in record["task"]["files"]],
        # The first release's reports have none.
        "file_notes": file_notes(record["task"]["files"])
        if "file_notes" in record["report"]
        else [],
        "cautions": record["subject"].get("cautions", []),
    }


def _differences(record: Json, report: Json, replayed: Json) -> Iterator[str]:
    claimed = record["report"]
    yield from _compare(_claims(report), _claims(claimed), "report")
    yield from misworded(claimed, "report")
    yield from _compare(replayed.pop("view", None), record.get("view"), "view")
    if first := replayed.pop("first", None):
        yield from _compare(_claims(first), _claims(record["subject"]["first"]), "subject.first")
    # A spec from before rules 2 names none.
    replayed["rules"] = record["spec"].get("rules", 1)
    replayed["task"] = {"tolerance": record["spec"].get("tolerance") or None}
    if options := record["spec"].get("options"):
        replayed["task"]["options"] = options
    # The rest is what was asked, where further keys are further input and no claim.
    for part, asked in replayed.items():
        yield from _compare(asked, record[part], part, whole=False)


def _claims(report: Json) -> Json:
    """What in a report has to follow from replies, with a code in place of Verdion's words."""
    # The first release named neither of these.
    claims: Json = {"rules": 1, "depth": STANDARD} | as_coded(report)
    for place in (*_UNCHECKED, *KINDS[report["kind"]].unchecked):
        _drop(claims, place.split("."))
    if "runs" in claims:  # A convergence test's report holds those of its runs.
        claims["runs"] = [_claims(each) for each in claims["runs"]]
    return claims


def _drop(value: Any, keys: Sequence[str]) -> None:
    for each in value if isinstance(value, list) else [value]:
        if len(keys) == 1:
            each.pop(keys[0], None)
        elif keys[0] in each:
            _drop(each[keys[0]], keys[1:])


def _compare(replayed: Any, claimed: Any, path: str, whole: bool = True) -> Iterator[str]:
    """The places where the claim departs from the replay. A key that is missing counts as empty."""
    if isinstance(replayed, dict) and isinstance(claimed, dict) and not is_phrase(replayed):
        for key, value in replayed.items():
            if key in claimed or value not in _EMPTY:
                yield from _compare(value, claimed.get(key), f"{path}.{key}", whole)
        further = [key for key in claimed if key not in replayed] if whole else []
        yield from (f"{path}.{key}" for key in further if claimed[key] not in _EMPTY)
    elif isinstance(replayed, list) and isinstance(claimed, list) and len(replayed) == len(claimed):
        for n, value in enumerate(replayed):
            yield from _compare(value, claimed[n], f"{path}[{n}]", whole)
    elif replayed != claimed:
        yield path
