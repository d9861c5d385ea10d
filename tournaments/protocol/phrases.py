"""What Verdion itself says in a record: a code with its facts, and never a sentence.

A phrase is a JSON object, so no text of a user or a neuron can pass for one. The edges put it
into words, in `tournaments/text/phrasebook.py`.
"""

from __future__ import annotations

from collections.abc import Mapping
from string import Formatter
from typing import Any, TypeGuard

CODE = "$code"
Phrase = dict[str, Any]
Phrased = str | Phrase

# Exported reports hold these very sentences, so none may change. Reword in the phrasebook.
FIRST_WORDS = {
    "parts": "{parts}",
    "cut": "\n[Cut here. {left_out:,} more characters are not shown.]",
    "findings": "\n\nFindings:",
    "finding": "\n- ({certainty}) ",
    "flawed_finding": "\n- ({certainty}, failed its citation check) ",
    "no_reason": "No reason was given.",
    "chosen": "A person chose this, and the Ring had reached no Consensus.",
    "passed_on": "A person passed this on over a Refusal.",
    "planning": "Divide the task into subtasks, whose results together answer it. "
    "Do not answer it.",
    "synthesis": "Combine the results of the subtasks into one answer to the whole task.",
    # A review
    "review": "Findings: {confirmed} confirmed, {upheld} upheld, {open} open, {minor} minor, "
    "{refuted} refuted.",
    "nothing_found": "No reviewer found anything to raise.",
    "graded_finding": "\n- (severity {severity}, certainty {certainty}) ",
    "graded_flawed_finding": "\n- (severity {severity}, failed its citation check) ",
    "fix": " Fix: ",
    "nothing_stands": "No finding stands.",
    "lumped": "It took most of the findings for one problem.",
    # A plan's lines
    "subtask": " ({notes: })",
    "subtask_topic": "Topic: {topic}.",
    "subtask_ring": "Ring: {ring}.",
    "subtask_needs": "After: {needs:, }.",
    # A plan's faults
    "plan_size": "A `plan` has 1 to {most} subtasks. This one has {size}.",
    "subtask_twice": "Subtask “{id}” comes twice.",
    "subtask_size": "Subtask “{id}” needs a task of 1 to {most:,} characters.",
    "unknown_topic": "Subtask “{id}” has the topic “{topic}”. Known: {known:, }.",
    "wrong_ring": "Subtask “{id}” suggests “{ring}”. Its topic is for: {takers:, }.",
    "unknown_need": "Subtask “{id}” needs “{need}”, which is not in the plan.",
    "plan_cycle": "These subtasks wait for each other: {ids:, }.",
    # Why a subtask went to its Ring
    "only_ring": "It is the only Ring for “{topic}”.",
    "suggested": "The plan suggested it, and no Ring has a record on “{topic}” yet.",
    "in_turn": "It was next in turn, and no Ring has a record on “{topic}” yet.",
    "by_record": "By track record on “{topic}”: {records:; }.",
    "by_record_instead": "By track record on “{topic}”: {records:; }. "
    "The plan suggested {suggested}.",
    "record": "{ring} was right in {right} of {known}",
    "no_record": "{ring} has none yet",
    # Why a reply is missing
    "declined_run": "Declined this run.",
    "does_not_revise": "Did not ask to revise.",
    "not_its_work": "It does not {work}.",
    "deadline": "No answer by the deadline.",
    "went_on_without": "The run went on without them.",
    "left_out": "Left out by hand.",
    "removed": "No longer asked by this team.",
}
# The room that a phrase takes in a text. It cannot depend on its words, which may change.
_SIZE = 30


def say(code: str, /, **facts: Any) -> Phrase:
    return {CODE: code, **facts}


def fill(sentence: str, facts: Mapping[str, Any]) -> str:
    return _Filler().vformat(sentence, (), facts)


def is_phrase(value: object) -> TypeGuard[Phrase]:
    # Where seats' names are the keys, one could be called like the key, but has no code.
    code = value.get(CODE) if isinstance(value, dict) else None
    return isinstance(code, str) and code in FIRST_WORDS


def join(*texts: Phrased) -> Phrased:
    """It is a string, unless there is a phrase in it."""
    parts = [part for text in texts for part in parts_of(text) if part]
    if all(isinstance(part, str) for part in parts):
        return "".join(map(str, parts))
    return parts[0] if len(parts) == 1 else {CODE: "parts", "parts": parts}


def parts_of(text: Phrased) -> list[Phrased]:
    return text["parts"] if isinstance(text, dict) and text[CODE] == "parts" else [text]


def size(text: Phrased) -> int:
    return sum(len(part) if isinstance(part, str) else _SIZE for part in parts_of(text))


def unphrased(text: Phrased) -> str:
    """All of it that is not Verdion's to word."""
    return "".join(part for part in parts_of(text) if isinstance(part, str))


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        """The format of a list is what goes between its items."""
        return format_spec.join(value) if isinstance(value, list) else format(value, format_spec)
