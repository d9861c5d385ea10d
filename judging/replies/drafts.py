"""A draft as a model writes it: plain Markdown, with its short fields on labelled lines.

ASSESSMENT: ...             (only in reply to `revise`, and not passed on)
ACTION: revise              (the same. After `keep` there may be a REBUTTAL)
The text, which is passed on as it is.
SHORT ANSWER: 42
KEY POINTS:
- One a line
FINDING: ...                (then CERTAINTY, and QUOTE, or STEP or QUERY with ROWS)
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from judging.failures import Unreadable
from judging.prompts import BLANK
from judging.replies.empty_notes import read_note
from judging.replies.thinking import MARK_OF_THINKING, without_thinking

_LABEL = re.compile(
    r"(?:#{1,6} |- |\d{1,2}\. )?[*_]{0,2}"
    r"(?P<label>short[ _]answer|key[ _]points?|action|finding|certainty|quote|query|result"
    r"|step|row|output|severity|fix)s?(?: (?P<number>\d{1,2}))?"
    r"(?:[*_]{0,2} ?[:：](?:[*_]{2}(?!\S))?(?P<value>.*)|[*_]{0,2})",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+(.*)")
_RULE = re.compile(r"\s*(?:[-*_=]{3,}\s*)?")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*\Z)|~{3,})(.*)")
_WRAPPED = re.compile(r"(`{3,})(?:markdown|md)\n(.*)\n\1", re.DOTALL | re.IGNORECASE)
_OUR_FENCE = re.compile(r"\s*<<<(?:(?:BEGIN|END) [0-9a-f]{8}|CODE [0-9a-f]{8}: .*)>>>\s*")
_ACTION = re.compile(
    r"[#*_\s\"]*(?:action[*_]*:[*_\s\"]*(keep|back|revise|withdraw)\b"
    r"(?!,? (?:back|keep|revise|or)\b).*|(keep|back|revise|withdraw)[*_.\s\"]*)",
    re.IGNORECASE,
)
_ASSESSMENT = re.compile(r"[#*_\s]*assessment[*_]*(?:[:：]|\s*$)", re.IGNORECASE | re.MULTILINE)
_REBUTTAL = re.compile(
    r"^[#*_ ]*rebuttal[*_]*(?:[:：][*_]*|$)(.*?)(?=^[#*_ ]*SHORT ANSWER|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_PLACE = re.compile(
    r"(?P<file>[^:\n]{1,255}\.\w{1,8}|[^:\s]{1,255}(?=:\d+:\s))"
    r"(?:[:,]? ?(?:lines? |(?<=:)|(?<=: ))(?P<line>\d{1,9})(?:[-–]\d{1,9})?)?:\s(?P<quote>.*)",
    re.DOTALL,
)
_BROKEN_JSON = re.compile(r'\A(?:```json\s*)?\{|\{\s*"(?:text|action)"\s*:')
_COPIES = ("row", "result", "output")
_EVIDENCE = ("finding", "certainty", "quote", "query", "step", "severity", "fix", *_COPIES)
_SEVERITIES = {
    **dict.fromkeys(("high", "critical", "major", "severe", "blocker"), "high"),
    **dict.fromkeys(("medium", "moderate"), "medium"),
    **dict.fromkeys(("low", "minor", "nit"), "low"),
}
_STEP_NUMBER = re.compile(r"(?:your |my )?(?:step )?#?(\d{1,3})\b", re.IGNORECASE)


class _Line(NamedTuple):
    text: str
    code: bool = False
    label: str = ""
    value: str = ""
    capitals: bool = False


def read_draft(reply: str, revising: bool = False) -> dict[str, Any]:
    """The fields that a JSON reply would have had."""
    lines = _lines(_unwrapped(without_thinking(reply)))
    given: dict[str, Any] = {}
    if revising:
        given["action"], lines = _action(lines)
        if given["action"] != "revise":
            rebuttal = _REBUTTAL.search("\n".join(line.text for line in lines))
            return given | {"rebuttal": rebuttal[1] if rebuttal else ""}
    start, end = _place_of_fields(lines)
    if start == end:
        _refuse_if_broken(lines)
    given |= _fields(lines[start:end])
    body = lines[:start]
    while start < end and body and _RULE.fullmatch(body[-1].text):
        body.pop()
    text = _unwrapped("\n".join(line.text for line in [*body, *lines[end:]]))
    # To a simple question, the short fields may be all that a model has to say.
    points = "".join(f"\n- {point}" for point in given["key_points"] if point != BLANK)
    return given | {"text": text or f"{given['answer']}\n{points}".strip()}


def read_findings(reply: str) -> tuple[str, list[dict[str, Any]]]:
    """Divide a review into its opening words and its findings."""
    lines = _lines(_unwrapped(without_thinking(reply)))
    start = next((n for n, line in enumerate(lines) if line.label == "finding"), len(lines))
    opening = "\n".join(line.text for line in lines[:start]).strip()
    # A reviewer is asked for no certainty, so leaving it out does not make a finding weak.
    return opening, _fields(lines[start:], certainty="medium")["findings"]


def read_severity(said: object) -> str | None:
    word = re.search(r"[^\W_]+", str(said).lower())
    return _SEVERITIES.get(word[0]) if word else None


def _unwrapped(text: str) -> str:
    """Asked for Markdown, some models put it all in a code fence."""
    wrapped = _WRAPPED.fullmatch(text := text.strip())
    if not wrapped:
        return text
    # A first inner fence with no language closes the outer one: these are two code blocks.
    inner = next(filter(None, map(_FENCE.fullmatch, wrapped[2].split("\n"))), None)
    return text if inner and inner[1] == wrapped[1] and not inner[2].strip() else wrapped[2]


def _lines(text: str) -> list[_Line]:
    texts = [line for line in re.split(r"\r?\n", text) if not _OUR_FENCE.fullmatch(line)]
    code: set[int] = set()
    opened, opener = 0, ""
    for number, line in enumerate(texts):
        if not (fence := _FENCE.fullmatch(line)):
            continue
        if not opener:
            opened, opener = number, fence[1]
        elif fence[1].startswith(opener) and not fence[2].strip():
            code.update(range(opened, number + 1))
            opener = ""
    lines: list[_Line] = []
    last = _Line("")
    for number, text in enumerate(texts):
        line = _Line(text, code=True) if number in code else _labelled(text)
        if _is_only_text(line, last, adjoining=bool(lines and lines[-1].text.strip())):
            line = _Line(text)
        last = line if line.label else last
        lines.append(line)
    return lines


def _is_only_text(line: _Line, last: _Line, adjoining: bool) -> bool:
    """An answer may have a "Step 1:" of its own, and a copied line may begin "result:"."""
    if last.label in (*_COPIES, "quote") and last.capitals and not line.capitals:
        return (adjoining and line.label != "fix") or line.label not in ("finding", "fix")
    return (
        line.label in ("step", "row", "output", "severity", "fix") and last.label not in _EVIDENCE
    )


def _labelled(line: str) -> _Line:
    if not (found := _LABEL.fullmatch(line.strip())) or line.startswith(("    ", "\t")):
        return _Line(line)
    if _BULLET.match(line) and not found["label"].isupper():
        return _Line(line)  # A key point may begin "Result:".
    label = found["label"].lower().replace("_", " ").removesuffix("s")
    value = (found["value"] or "").strip()
    if label == "step" and found["number"]:
        value = found["number"]
    return _Line(line, False, label, value, found["label"].isupper())


def _action(lines: list[_Line]) -> tuple[str, list[_Line]]:
    """Return the action, and the lines without it and the assessment that led to it."""
    filled = [number for number, line in enumerate(lines) if line.text.strip()]
    assessed = bool(filled and _ASSESSMENT.match(lines[filled[0]].text))
    labelled = [n for n in filled if lines[n].label == "action" and (lines[n].capitals or assessed)]
    for number in [*filled[:1], *labelled]:
        if found := _ACTION.fullmatch(lines[number].text):
            before, after = lines[:number], lines[number + 1 :]
            body = after[: _place_of_fields(after)[0]]
            # Some models give their action last, after the new text.
            is_last = not (assessed or any(line.text.strip() for line in body))
            return (found[1] or found[2]).lower(), [*before, *after] if is_last else after
    raise Unreadable('The reply had no line that begins "ACTION:" and names one action.')


def _place_of_fields(lines: list[_Line]) -> tuple[int, int]:
    """Only the last short answer counts, and only if it is plainly no part of the text."""
    starts = [number for number, line in enumerate(lines) if line.label == "short answer"]
    if starts:
        start = starts[-1]
        end = _end_of_fields(lines, start)
        first = not any(line.text.strip() for line in lines[:start])
        listed = any(line.label == "key point" for line in lines[start:end])
        if end == len(lines) or (lines[start].capitals and (first or listed)):
            return _start_of_fields(lines, start), end
    return len(lines), len(lines)


def _start_of_fields(lines: list[_Line], answer: int) -> int:
    """Key points or findings may come before the short answer, if labelled as we asked."""
    for number, line in enumerate(lines[:answer]):
        if line.capitals and line.label in ("key point", "finding"):
            return number if _end_of_fields(lines, number) > answer else answer
    return answer


def _end_of_fields(lines: list[_Line], start: int) -> int:
    label, waiting, adjoining = "", False, False
    last_evidence = max((n for n, line in enumerate(lines) if line.label in _EVIDENCE), default=0)
    for number, line in enumerate(lines[start:], start):
        if line.label:
            label, waiting, adjoining = line.label, not line.value, True
        elif _RULE.fullmatch(line.text):
            adjoining = False
        elif label == "key point" and (_BULLET.match(line.text) or (adjoining and not line.code)):
            waiting = False
        elif waiting or (label in _EVIDENCE and (adjoining or line.code)):
            waiting, adjoining = False, True
        elif label in (*_COPIES, "query") and number < last_evidence:
            adjoining = True  # An output or a program may have blank lines.
        else:
            return number
    return len(lines)


def _fields(lines: list[_Line], certainty: str = "low") -> dict[str, Any]:
    said: list[tuple[str, list[str]]] = []
    for line in lines:
        if line.label:
            said.append((line.label, [line.value]))
        elif not (_RULE.fullmatch(line.text) or _FENCE.fullmatch(line.text)):
            said[-1][1].append(line.text)
    values = [(label, "\n".join(parts).strip()) for label, parts in said]
    points = (part for label, parts in said if label == "key point" for part in parts if part)
    return {
        "answer": _bare(dict(values).get("short answer", "")),
        "key_points": [found[1] if (found := _BULLET.match(each)) else each for each in points],
        "findings": _findings(values, certainty),
    }


def _findings(values: list[tuple[str, str]], certainty: str) -> list[dict[str, Any]]:
    findings: list[dict[str, Any]] = []
    for label, value in values:
        if label == "finding":
            findings.append({"statement": value, "certainty": certainty, "citations": []})
        if not findings or value.lower().rstrip(".") in ("", "n/a", "-"):
            continue
        finding, citations = findings[-1], findings[-1]["citations"]
        if label == "certainty":
            words = re.findall(r"ruled[ _]out|[^\W_]+", value.lower())
            finding["certainty"] = words[0].replace(" ", "_") if words else value
        elif label == "severity":
            finding["severity"] = read_severity(value)
        elif label == "fix":
            finding["fix"] = read_note(value)
        elif label == "quote":
            place = _PLACE.fullmatch(_bare(value))
            cited = place.groupdict() if place else {"file": "", "quote": value}
            citations.append(cited | {name: _bare(cited[name]) for name in ("file", "quote")})
        elif label == "query":
            citations.append({"query": _bare(value)})
        elif label == "step":
            number = _STEP_NUMBER.match(_bare(value))
            citations.append({"query": f"step {number[1]}" if number else _bare(value)})
        elif label in ("row", "result"):
            _add_rows(citations, _bare(value))
    return [finding for finding in findings if finding["statement"].strip(".")]


def _add_rows(citations: list[dict[str, Any]], rows: str) -> None:
    """Give rows to the last step that was named, though a quote may stand between them."""
    cited = next((each for each in reversed(citations) if "query" in each), None)
    if cited is None:
        citations.append({"result": rows})
    else:
        cited["result"] = f"{cited.get('result', '')}\n{rows}".strip()


def _bare(value: str) -> str:
    """Without the emphasis or quotation marks around the whole of it."""
    for opening, closing in (("**", "**"), ("`", "`"), ('"', '"'), ("“", "”")):
        inner = value.removeprefix(opening).removesuffix(closing)
        if value == f"{opening}{inner}{closing}" and closing not in inner:
            value = inner
    # The end of a bold line that began before its label.
    return value.removesuffix("**") if value.count("**") == 1 else value


def _refuse_if_broken(lines: list[_Line]) -> None:
    whole = "\n".join(line.text for line in lines)
    prose = "\n".join(line.text for line in lines if not line.code)
    if _BROKEN_JSON.search(prose) or '"key_points"' in whole or MARK_OF_THINKING.search(prose):
        raise Unreadable("The reply was not plain Markdown that ends with a SHORT ANSWER line.")
