"""The check that a record's replies really lead to the facts that its report states.

Each claim is either worked out again from the replies, or named as one that cannot be. So a key
that is neither is a mismatch. No sentence is compared, so any may be reworded.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from rings.errors import BadInput
from tournaments.depths import STANDARD
from tournaments.kinds.registry import KINDS
from tournaments.protocol import RULES
from tournaments.protocol.phrases import is_phrase
from tournaments.protocol.replies import Json
from tournaments.protocol.spec import UNNAMED_RULES
from tournaments.reports.parts import Mark, Part, keys_marked
from tournaments.reports.records import FORMAT
from tournaments.reports.report import file_notes
from tournaments.reports.shape import Report
from tournaments.text.phrasebook import as_coded, misworded

# The parts of a record that are played, or compared with what comes of that.
_CHECKED_PARTS = (
    *("format", "rules", "kind", "task", "spec", "subject", "replies", "rulings", "rows"),
    *("report", "view", "children"),
)
_EMPTY: tuple[Any, ...] = (None, [], {})


class Mismatch(Exception):
    """A record does not bear out what it claims."""


def verify(record: Any) -> str:
    """Returns the one word for the result that the record's replies bear out."""
    replayed = replay(record)
    return replayed.verdict or replayed.result or replayed.kind


def replay(record: Any) -> Report:
    """Returns the report that the replies give, in today's words, if the record agrees with it."""
    if not isinstance(record, dict) or not {"format", "rules"} <= record.keys():
        raise BadInput("This is not a record from `verdion export`: it has no format and rules.")
    for name, latest in ("format", FORMAT), ("rules", RULES):
        if record[name] not in range(1, latest + 1):
            known = f"1 to {latest}" if latest > 1 else "1"
            raise BadInput(f"The record has {name} {record[name]}. This Verdion knows {known}.")
    try:
        return Report.model_validate(_replay(record, ""))
    except (ValidationError, LookupError, AttributeError, TypeError, ValueError) as error:
        raise BadInput(f"The record is damaged: {error}") from None


def unchecked(record: Json) -> list[str]:
    """Names the places in a verified record, and in its children, that are taken on trust."""
    record = _upgrade(record)
    places = [*_name_unchecked(Report.model_validate(record["report"]), "report")]
    places += [part for part in record if part not in _CHECKED_PARTS and record[part] not in _EMPTY]
    if record["task"]["files"]:
        places.append("task.files")
    if "first" in record["subject"] and "run/1" not in record["children"]:
        places.append("subject.first")
    places += [place for child in record["children"].values() for place in unchecked(child)]
    return [*dict.fromkeys(places)]


def _upgrade(record: Json) -> Json:
    """Adds the parts that the earliest records leave out."""
    parts = {"task": {"files": []}, "report": {"kind": record["kind"]}}
    filled = {name: least | record[name] for name, least in parts.items()}
    return {"children": {}, "subject": {}} | record | filled


def _unchecked_keys(part: Part) -> frozenset[str]:
    of_kind = KINDS[part.kind].unchecked if isinstance(part, Report) and part.kind in KINDS else ()
    return keys_marked(type(part), Mark.UNCHECKED).union(of_kind)


def _name_unchecked(part: Part, path: str) -> Iterator[str]:
    for key, value in part:
        if key in _unchecked_keys(part):
            yield from [f"{path}.{key}"] if value not in (*_EMPTY, "") else []
            continue
        for each in value if isinstance(value, list) else [value]:
            # The report of another run is named where that run's record is.
            if isinstance(each, Part) and not isinstance(each, Report):
                yield from _name_unchecked(each, f"{path}.{key}")


def _replay(record: Json, path: str) -> Json:
    """Returns the report that the replies give, with codes in place of words."""
    record = _upgrade(record)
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
    """Gives what a report repeats from the rest of its record."""
    return {
        "kind": record["kind"],
        "rules": record["rules"],
        "depth": record["subject"].get("depth", STANDARD),
        "seed": record["spec"]["seed"],
        "status": "finished" if ended else "running",
        "files": [file["name"] for file in record["task"]["files"]],
        "file_notes": file_notes(record["task"]["files"]),
        "cautions": record["subject"].get("cautions", []),
    }


def _differences(record: Json, report: Json, replayed: Json) -> Iterator[str]:
    yield from _compare_reports(report, record["report"], "report")
    yield from _compare(replayed.pop("view", None), record.get("view"), "view")
    if first := replayed.pop("first", None):
        yield from _compare_reports(first, record["subject"]["first"], "subject.first")
    replayed["rules"] = record["spec"].get("rules", UNNAMED_RULES)
    replayed["task"] = {"tolerance": record["spec"].get("tolerance") or None}
    if options := record["spec"].get("options"):
        replayed["task"]["options"] = options
    # The rest is what was asked, where further keys are further input and no claim.
    for part, asked in replayed.items():
        yield from _compare(asked, record[part], part, whole=False)


def _compare_reports(replayed: Json, claimed: Json, path: str) -> Iterator[str]:
    try:
        theirs = Report.model_validate(claimed)
    except ValidationError as error:
        yield ".".join(map(str, (path, *error.errors()[0]["loc"])))
        return
    ours = Report.model_validate(replayed)
    skipped = _skipped(theirs)
    facts = (as_coded(each.model_dump(mode="json", exclude=skipped)) for each in (ours, theirs))
    yield from _compare(next(facts), next(facts), path)
    yield from misworded(claimed, path)


def _skipped(claimed: Any) -> Any:
    """Gives the places that state no fact, in the form that pydantic's `exclude` takes."""
    if isinstance(claimed, list):
        return {n: inner for n, each in enumerate(claimed) if (inner := _skipped(each))}
    if not isinstance(claimed, Part):
        return {}
    unclaimed = keys_marked(type(claimed), Mark.LATER) - claimed.model_fields_set
    within = {key: inner for key, value in claimed if (inner := _skipped(value))}
    return within | dict.fromkeys(_unchecked_keys(claimed) | unclaimed, True)


def _compare(replayed: Any, claimed: Any, path: str, whole: bool = True) -> Iterator[str]:
    """Yields the places where a claim departs from the replay. A missing key counts as empty."""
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
