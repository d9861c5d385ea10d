"""A run as a completion: whole, in chunks, or as the error that stands in its place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.reports import sentences
from tournaments.reports.briefs.appendix import lay_out_texts
from tournaments.reports.briefs.blocks import as_markdown
from tournaments.reports.briefs.brief import Brief
from tournaments.reports.briefs.layout import lay_out_grounds, lay_out_point
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.report import read_report
from tournaments.reports.shape import Report, Solution
from tournaments.text.markup import inline
from verdion_site.faults import openai_error


class Pending(BaseModel):
    """A request whose run has started, and how it wants the answer."""

    run: int
    code: str
    team: int
    token: int
    ticket: tuple[int, int] | None  # its id and turn
    url: str
    model: str
    created: int
    stream: bool
    include_usage: bool
    stop: list[str]
    repeated: bool
    ignored: list[str]

    def head(self, kind: str) -> Json:
        name = f"chatcmpl-{self.code}"
        return {"id": name, "object": kind, "created": self.created, "model": self.model}

    def chunk(self, finish_reason: str | None = None, **delta: str) -> Json:
        choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish_reason}
        return self.head("chat.completion.chunk") | {"choices": [choice]}


class Ending(NamedTuple):
    status: int
    body: Json


def ending(pending: Pending, run: Run) -> Ending | None:
    if run.status == Run.Status.FINISHED:
        return Ending(200, _completion(pending, run))
    if run.status == Run.Status.CANCELLED:
        return failed(pending, 410, "run_cancelled", "The run was cancelled.")
    if run.status != Run.Status.PAUSED:
        return None
    if run.pause == Run.Pause.BUDGET:
        way = "Raise it on the run's page, or in `verdion.budget_usd` or `verdion.budget_calls`."
    else:
        way = "Mend the cause, or decide on the run's page."
    cause = f"The run is paused. {run.cause} {way} The same request then goes on with this run."
    if run.pause in (Run.Pause.BUDGET, Run.Pause.CAP):
        return failed(pending, 402, "insufficient_quota", cause)
    return failed(pending, 424, "run_paused", cause)


def failed(pending: Pending, status: int, code: str, cause: str) -> Ending:
    fields = {"code": code, "run": pending.code, "url": pending.url}
    return Ending(status, openai_error(status, f"{cause} See {pending.url}", **fields))


def last_chunks(pending: Pending, end: Ending) -> Iterator[Json]:
    if end.status != 200:
        yield end.body
        return
    message = end.body["choices"][0]["message"]
    for part in "reasoning_content", "content", "refusal":
        if message[part]:
            yield pending.chunk(**{part: message[part]})
    yield pending.chunk("stop") | {"verdion": end.body["verdion"]}
    if pending.include_usage:
        yield pending.chunk() | {"choices": [], "usage": end.body["usage"]}


def _completion(pending: Pending, run: Run) -> Json:
    reported = read_report(run)
    brief = write_brief(reported)
    message: Json = {"role": "assistant", "refusal": None}
    if run.result == "consensus" and reported.solution:
        # A review's answer is its table, with all that qualifies it.
        table = as_markdown(lay_out_grounds(brief)) if reported.findings else ""
        message["content"] = _answer(run, reported.solution, table, pending.stop)
    else:
        message["content"] = "\n\n".join(_disagreement(run, reported, brief, pending.url))
        # A harness that scores this in place of the content can find no position in it.
        message["refusal"] = f"{_headline(run)} The disagreement is at {pending.url} in full."
    message["reasoning_content"] = "\n\n".join(filter(None, _caveats(run, brief, pending.url)))
    about = {"url": pending.url, "repeated": pending.repeated, "ignored": pending.ignored}
    return pending.head("chat.completion") | {
        "choices": [{"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": run.input_tokens,
            "completion_tokens": run.output_tokens,
            "total_tokens": run.input_tokens + run.output_tokens,
            "prompt_tokens_details": {"cached_tokens": run.cached_tokens},
        },
        "verdion": reported.as_json() | about,
    }


def _answer(run: Run, solution: Solution, table: str, stops: list[str]) -> str:
    """Nothing is added unasked, since editors paste it and harnesses score it."""
    text = f"{solution.text}\n\n{table}" if table else solution.text
    if run.task.answer_form != "open" and solution.answer not in (None, text):
        text += f"\n\nAnswer: {solution.answer}"
    return text[: min((text.index(stop) for stop in stops if stop and stop in text), default=None)]


def _headline(run: Run) -> str:
    return f"No answer: the Ring ended in {run.result.capitalize()}, and not in Consensus."


def _disagreement(run: Run, reported: Report, brief: Brief, url: str) -> Iterator[str]:
    yield f"**{_headline(run)}**"
    yield as_markdown([*lay_out_point(brief.point), *lay_out_grounds(brief)])
    yield as_markdown(lay_out_texts(reported))
    yield f"None of this is the Ring's answer. Go to <{url}> to settle it."


def _caveats(run: Run, brief: Brief, url: str) -> Iterator[str]:
    """Yields the brief around the answer. Chat clients show it as the model's thinking."""
    yield inline(brief.how)
    yield "" if brief.is_open else as_markdown(lay_out_grounds(brief))
    yield f"{inline(sentences.spend(run))}. In full: <{url}>"
