"""What checks found, and what no check looked at, in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

from tournaments.models import Task
from tournaments.protocol.history import COMBINED
from tournaments.protocol.rules3.answers import read_answer
from tournaments.reports.shape import Checked, Found, Position
from tournaments.text.code_blocks import fenced
from tournaments.text.json_text import is_schema
from tournaments.text.markup import block, inline

_OUTCOMES = {
    "passed": "Passed the check",
    "failed": "Failed the check",
    "not_run": "Could not be checked",
}
_NOT_CODE = {
    *("", "text", "txt", "plain", "plaintext", "markdown", "md", "output", "log", "email"),
    *("json", "yaml", "yml", "toml", "xml", "csv", "tsv", "math", "latex", "tex", "mermaid"),
}
_MOST_PLACES = 15


def caveats(task: Task, reported: Found) -> list[str]:
    """What a reader of this result might take for granted, and should not."""
    return [*_failed_citations(reported), *_untested(task, reported)]


def _failed_citations(reported: Found) -> Iterator[str]:
    answer = reported.solution
    for each in [answer] if answer else reported.dissent:
        findings = each.findings
        if failed := sum(finding.flawed for finding in findings):
            whose = "this answer" if answer else f"side {each.position}"
            which = f"{failed} of the {len(findings)} findings" if findings[1:] else "the finding"
            yield f"The evidence cited for {which} of {whose} failed its check."


def _untested(task: Task, reported: Found) -> list[str]:
    if not (solution := reported.solution):
        stuck = reported.result == "rejection" and task.answer_form == "number"
        return list(_rounding(reported.dissent, task)) if stuck else []
    if solution.check == "not_run":
        return [
            "This answer could not be checked, since it needs something that the sandbox lacks. "
            "It rests on the judges alone."
        ]
    if not task.check_source and _has_code(solution.text):
        return ["The code in this answer was not run. To have code run, give the task a check."]
    return []


def _has_code(text: str) -> bool:
    if not ("```" in text or "~~~" in text):
        return False
    return any(
        language not in _NOT_CODE or re.search(r"^\s*(def|function) \w+\(", code, re.MULTILINE)
        for language, code in fenced(text)
    )


def _rounding(positions: Sequence[Position], task: Task) -> Iterator[str]:
    given = (each.answer for each in positions if each.check != "failed")
    pairs = combinations(dict.fromkeys(filter(None, given)), 2)
    if not (close := [(pair, gap) for pair in pairs if (gap := _rounding_gap(*pair))]):
        return
    *first, last = dict.fromkeys(answer for pair, _ in close for answer in pair)
    widest = max(gap for _, gap in close)
    step = next(Decimal(10) ** -n for n in range(_MOST_PLACES, -1, -1) if widest * 10**n <= 1)
    wider = "a wider tolerance, such as" if task.tolerance else "a tolerance of"
    yield (
        f"{', '.join(first)} and {last} differ only by rounding. "
        f"Asked again with {wider} {step:f}, they would be one answer."
    )


def _rounding_gap(one: str, two: str) -> Fraction | None:
    """One is the other rounded, or they are long numbers whose last digits are one apart."""
    a, b = read_answer(one, "number"), read_answer(two, "number")
    if not (a and b) or isinstance(a.value, str) or isinstance(b.value, str):
        return None
    if not a.as_close_as(b, "1"):
        return None
    gap, size = abs(a.value - b.value), max(abs(a.value), abs(b.value))
    places = min(_places(a.value), _places(b.value))
    last_digit = Fraction(1, 10**places)
    rounded = gap <= last_digit / 2 and gap <= size / 20
    neighbours = places > 0 and gap <= last_digit and gap <= size / 1000
    return gap if rounded or neighbours else None


def _places(number: Fraction) -> int:
    whole = (n for n in range(_MOST_PLACES) if (number * 10**n).denominator == 1)
    return next(whole, _MOST_PLACES)


def outcome(check: str) -> str:
    return _OUTCOMES[check]


def title(entry: Checked) -> str:
    if entry.solution == COMBINED:
        return f"The combined text by {entry.author}"
    if not entry.author:
        return f"Option {entry.position}"
    return f"{'Revision' if entry.revision else 'Draft'} by {entry.author}"


def paragraphs(reported: Found) -> Iterator[str]:
    if reported.checks:
        yield "## Checks"
    for entry in reported.checks or []:
        yield f"{inline(title(entry))}: **{outcome(entry.check).lower()}**."
        if entry.output:
            yield block(entry.output, "text")


def in_words(reported: Found) -> str:
    lines = ["Checks:"] if reported.checks else []
    for entry in reported.checks or []:
        lines.append(f"  {title(entry)}: {outcome(entry.check).lower()}")
        lines += [f"    {line}" for line in entry.output.splitlines()[-8:]]
    return "\n".join(lines)


def of_task(task: Task) -> Iterator[str]:
    if task.hide_check:
        yield "The task has a hidden check."
    elif task.check_source:
        language = "json" if is_schema(task.check_source) else "python"
        yield from ("Check:", block(task.check_source, language))
    if task.tolerance:
        yield f"Numbers within {task.tolerance} of each other are one answer."
