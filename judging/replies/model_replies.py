"""From a model's text to a reply, in the words and shapes that its prompt asked for."""

from __future__ import annotations

import re
from typing import Any

from judging import prompts
from judging.contract import (
    AuditRequest,
    CombineRequest,
    ExamineRequest,
    JudgeRequest,
    MapRequest,
    PoolRequest,
    RelateRequest,
    Request,
    ReviewRequest,
    ReviseRequest,
    ToolCall,
)
from judging.failures import Unreadable
from judging.replies.drafts import read_draft
from judging.replies.empty_notes import read_note, read_objection
from judging.replies.maps import read_map
from judging.replies.reviews import read_groups, read_review, read_verdicts
from judging.replies.steps import read_look, read_step, without_no_tool
from judging.replies.thinking import without_thinking
from judging.replies.validation import read_model_object, validate, validate_reply
from tournaments.protocol.replies import Draft, Given, has_new_text
from tournaments.text.json_text import find_json, is_json, is_schema
from tournaments.text.markup import block

_VERDICTS = {"@1": "a", "@2": "b", "first": "a", "second": "b", "tie": "tie", "neither": "neither"}
_LIKENESS = {
    **dict.fromkeys(("same answer", "same", "agree"), True),
    **dict.fromkeys(("different answers", "different", "conflict"), False),
}
# What the editor's prompt calls them.
_OF_DRAFTS = re.compile(r"\b(?:chosen|another|other) drafts?\b", re.IGNORECASE)


def read_reply(request: Request, text: str) -> Given | ToolCall:
    if prompts.phase(request) == "look":
        return validate("submit", read_look(_object(text)))
    if prompts.in_markdown(request):
        return _written(request, text)
    match request:
        case JudgeRequest():
            given = _ballot(request, text)
        case ReviewRequest():
            given = _review(request, text)
        case MapRequest():
            given = read_map(_object(text, *(each.text for each in request.solutions)))
        case AuditRequest():
            given = _audit(request, text)
        case RelateRequest():
            given = _object(text, request.a.statement, request.b.statement)
        case PoolRequest():
            given = read_groups(_object(text, *(each.statement for each in request.findings)))
        case ExamineRequest():
            given = _examination(request, text)
        case ReviseRequest():
            given = _revision(_object(text))
        case _:
            given = _object(text)
    return validate(request.kind, given)


def _object(text: str, *untrusted: str) -> dict[str, Any]:
    return _filled_in(read_model_object(text, untrusted))


def _filled_in(given: dict[str, Any]) -> dict[str, Any]:
    """A weak model may hand the prompt's blanks back."""
    blanks = (prompts.BLANK, [prompts.BLANK])
    return {
        name: [_filled_in(v) if isinstance(v, dict) else v for v in value]
        if isinstance(value, list)
        else value
        for name, value in given.items()
        if value not in blanks
    }


def _written(request: Request, text: str) -> Given | ToolCall:
    try:
        given = _object(text)
    except Unreadable:
        if request.kind == "submit" and "steps" in request.context:
            if step := _step(request, text):
                return validate("submit", step)
            text = without_no_tool(text)
        if prompts.phase(request) == "find":
            given = read_review(request, text)
        else:
            given = _filled_in(read_draft(text, revising=request.kind == "revise"))
    else:
        given = _as_solution(request, text) if _is_bare_solution(request, given) else given
    reply = validate_reply(request, _revision(given) if request.kind == "revise" else given)
    # Asked once only: a draft with no short answer is better than a paused run.
    needs_answer = (
        request.task.answer_form in ("text", "number") and "repair" not in request.context
    )
    if has_new_text(reply) and needs_answer and given.get("answer") in (None, ""):
        raise Unreadable('The reply did not end with a line that begins "SHORT ANSWER:".')
    if isinstance(request, CombineRequest) and isinstance(reply, Draft):
        _check_stands_alone(request, reply.text)
    return reply


def _is_bare_solution(request: Request, given: dict[str, Any]) -> bool:
    """Asked for JSON, a model may send nothing else, and then that is not a reply's fields."""
    has_others = bool(given.keys() - Draft.model_fields.keys())
    inner = find_json(text) if isinstance(text := given.get("text"), str) else ""
    holds_json = inner[:1] in ("{", "[") and (is_json(inner) or not has_others)
    is_step = "tool" in given and (
        "steps" in request.context or given.keys() <= {*ToolCall.model_fields, "arguments"}
    )
    is_stand = request.kind == "revise" and given.get("action") in ("keep", "back", "withdraw")
    if holds_json or is_step or is_stand:
        return False
    if is_schema(request.task.check):
        return True
    if prompts.phase(request) == "find" or request.kind == "revise":
        return False
    return "text" not in given or (has_others and not given.keys() & {"answer", "key_points"})


def _as_solution(request: Request, text: str) -> dict[str, Any]:
    asked = is_schema(request.task.check) or "json" in request.task.text.lower()
    if not (asked or "repair" in request.context):
        raise Unreadable('The reply was only JSON. Write the answer, and then "SHORT ANSWER:".')
    return {"text": block(find_json(without_thinking(text)), "json")}


def _revision(given: dict[str, Any]) -> dict[str, Any]:
    """To withdraw an objection is to back the answer."""
    action = _word(given, "action")
    rebuttal = read_note(given.get("rebuttal")) if action == "keep" else ""
    return given | {"action": "back" if action == "withdraw" else action, "rebuttal": rebuttal}


def _step(request: Request, text: str) -> dict[str, Any] | None:
    offered, is_number = prompts.offered(request), request.task.answer_form == "number"
    if not (offered or "tools" in request.context):
        return None
    return read_step(without_thinking(text), offered, request.context["steps"], is_number)


def _check_stands_alone(request: CombineRequest, text: str) -> None:
    sources = [request.task.text, *(each.text for each in (request.solution, *request.others))]
    if (found := _OF_DRAFTS.search(text)) and not any(map(_OF_DRAFTS.search, sources)):
        raise Unreadable(
            f"The answer speaks of “{found[0]}”, and its reader has seen no drafts. "
            "State each point directly."
        )


def _ballot(request: JudgeRequest, text: str) -> dict[str, Any]:
    rebuttals = (each["text"] for each in request.context.get("rebuttals", []))
    given = _object(text, request.a.text, request.b.text, *rebuttals)
    if code := _new_code(request, given.get("python")):
        return {"tool": "python", "query": code}
    if not (verdict := _VERDICTS.get(_word(given, "verdict"))):
        raise Unreadable("The reply's `verdict` must be @1, @2, tie or neither.")
    return given | {
        "verdict": verdict,
        "same": _LIKENESS.get(_word(given, "conclusions")),
        "errors_a": read_note(given.get("errors_1")),
        "errors_b": read_note(given.get("errors_2")),
        "objection": read_objection(given.get("objection")),
        "insight": read_note(given.get("insight")),
    }


def _examination(request: ExamineRequest, text: str) -> dict[str, Any]:
    reasons = (said.reason for each in request.findings for said in each.reasons)
    given = _object(text, *(each.statement for each in request.findings), *reasons)
    if code := _new_code(request, given.get("python")):
        return {"tool": "python", "query": code}
    return read_verdicts(request, given)


def _new_code(request: Request, said: object) -> str:
    code = read_note(said) if isinstance(said, str) and prompts.offered(request) else ""
    ran = (step.get("query") for step in request.context.get("steps", []))
    return "" if code in ran else code


def _audit(request: AuditRequest, text: str) -> dict[str, Any]:
    given = _object(text, request.solution.text)
    if isinstance(objections := given.get("objections"), list):
        return given | {"objections": [*map(read_objection, objections)]}
    return given


def _review(request: ReviewRequest, text: str) -> dict[str, Any]:
    handoff = request.handoff
    shown = (each.text for each in (handoff.solution, *handoff.dissent))
    given = _object(text, handoff.framing, *handoff.challenges, *shown)
    if (decision := _word(given, "decision")) not in ("accept", "refuse"):
        raise Unreadable("The reply's `decision` must be accept or refuse.")
    return given | {"accept": decision == "accept"}


def _word(given: dict[str, Any], key: str) -> str:
    return str(given.get(key)).strip().lower()
