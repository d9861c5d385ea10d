"""What a request is answered with, whatever its format: a run's result, or an error."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import BaseModel

from judging.checks import schemas
from judging.providers.token_guesses import guess_tokens, size_of
from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.reports import sentences
from tournaments.reports.briefs.appendix import lay_out_texts
from tournaments.reports.briefs.blocks import as_markdown
from tournaments.reports.briefs.brief import Brief
from tournaments.reports.briefs.layout import lay_out, lay_out_grounds, lay_out_point
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.report import read_report
from tournaments.reports.shape import Report, Solution
from tournaments.text.json_text import find_json
from tournaments.text.markup import inline
from verdion_site.faults import openai_error


class Answer(BaseModel):
    content: str | None
    refusal: str | None = None
    reasoning: str  # Chat clients show it as the model's thinking.
    about: Json  # the key `verdion`

    @property
    def tokens(self) -> int:
        return guess_tokens(size_of(self.content or ""))


class Fault(NamedTuple):
    status: int
    body: Json


class Pending(BaseModel):
    """A request whose run has started, or that needs none, and how it wants the answer."""

    form: Literal["completion", "response"]
    code: str
    team: int
    token: int
    model: str
    created: int
    stream: bool
    include_usage: bool
    stop: list[str]
    wants_json: bool
    prompt_tokens: int
    ignored: list[str]
    run: int = 0
    url: str = ""
    repeated: bool = False
    ready: Answer | None = None  # of housekeeping, which has no run


def read_ending(pending: Pending, run: Run) -> Answer | Fault | None:
    if run.status == Run.Status.FINISHED:
        answer = word_result(run, pending.url, pending.wants_json, pending.stop)
        answer.about |= {"repeated": pending.repeated, "ignored": pending.ignored}
        return answer
    if run.status == Run.Status.CANCELLED:
        return fail(pending, 410, "run_cancelled", "The run was cancelled.")
    if run.status != Run.Status.PAUSED:
        return None
    if run.pause == Run.Pause.BUDGET:
        way = "Raise it on the run's page, or in `verdion.budget_usd` or `verdion.budget_calls`."
    else:
        way = "Mend the cause, or decide on the run's page."
    cause = f"The run is paused. {run.cause} {way} The same request then goes on with this run."
    if run.pause in (Run.Pause.BUDGET, Run.Pause.CAP):
        return fail(pending, 402, "insufficient_quota", cause)
    return fail(pending, 424, "run_paused", cause)


def fail(pending: Pending, status: int, code: str, cause: str) -> Fault:
    fields = {"code": code, "run": pending.code, "url": pending.url}
    return Fault(status, openai_error(status, f"{cause} See {pending.url}", **fields))


def word_result(run: Run, url: str, wants_json: bool, stops: list[str]) -> Answer:
    reported = read_report(run)
    brief = write_brief(reported)
    answer = Answer(
        content=None,
        reasoning="\n\n".join(filter(None, _caveats(run, brief, url))),
        about=reported.as_json() | {"url": url, "brief": as_markdown(lay_out(brief))},
    )
    if run.result != "consensus" or not reported.solution:
        # A harness that scores this in place of the content can find no position in it.
        answer.refusal = f"{_headline(run)} The disagreement is at {url} in full."
        disagreement = "\n\n".join(_disagreement(run, reported, brief, url))
        if wants_json:
            answer.reasoning += f"\n\n{disagreement}"
        else:
            answer.content = disagreement
    elif not wants_json:
        # A review's answer is its table, with all that qualifies it.
        table = as_markdown(lay_out_grounds(brief)) if reported.findings else ""
        answer.content = _word_solution(run, reported.solution, table, stops)
    elif schemas.check(run.task.check_source, reported.solution.text).check == "passed":
        answer.content = find_json(reported.solution.text)
    else:
        answer.refusal = f"No answer: the Ring's result is not JSON that fits the schema. See {url}"
    return answer


def _word_solution(run: Run, solution: Solution, table: str, stops: list[str]) -> str:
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
    """Yields the brief around the answer."""
    yield inline(brief.how)
    yield "" if brief.is_open else as_markdown(lay_out_grounds(brief))
    yield f"{inline(sentences.spend(run))}. In full: <{url}>"
