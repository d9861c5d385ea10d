"""Can a model tell drafts that agree from drafts that conflict?

`python -m benchmarks.ballots BASE_URL MODEL...` puts each pair through the real prompt and reader.
"""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Iterator
from datetime import date
from statistics import median
from typing import NamedTuple

import django

# The prompts import models, so Django has to be set up first.
# ruff: noqa: E402
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdion_site.settings")
django.setup()

from benchmarks.ballot_pairs import CASES
from judging import prompts, providers
from judging.contract import JudgeRequest, Solution, Task
from judging.failures import Unreadable
from judging.replies.model_replies import read_reply
from tournaments.protocol.replies import Ballot

MAX_TOKENS = 600


class Pair(NamedTuple):
    request: JudgeRequest
    agree: bool


class Judged(NamedTuple):
    agree: bool
    ballot: Ballot | None  # None if the reply could not be read
    seconds: float


def pairs() -> Iterator[Pair]:
    """Every other case is shown the other way round, since small models favour one side."""
    for number, case in enumerate(CASES):
        for other, agree in ((case.agreeing, True), (case.conflicting, False)):
            a, b = (other, case.draft) if number % 2 else (case.draft, other)
            request = JudgeRequest(
                id=f"{case.name}, {'agreeing' if agree else 'conflicting'}",
                task=Task(text=case.task),
                context={"today": date.today().isoformat()},
                a=Solution(text=a),
                b=Solution(text=b),
            )
            yield Pair(request, agree)


def judge(endpoint: providers.Endpoint, model: str, pair: Pair) -> Judged:
    request, started = pair.request, time.monotonic()
    words = prompts.wording(request, bias="", secret="the same in every measurement")
    prompt = providers.Prompt(model, words.system, words.user, prompts.schema(request), MAX_TOKENS)
    try:
        said = providers.complete(endpoint, prompt, providers.Exchange())
        ballot = read_reply(request, said)
    except Unreadable as fault:
        said, ballot = str(fault), None
    assert ballot is None or isinstance(ballot, Ballot)
    print(f"{model}, {request.id}: {' '.join(said.split())}", file=sys.stderr)
    return Judged(pair.agree, ballot, time.monotonic() - started)


def row(model: str, judged: list[Judged]) -> str:
    def called(agree: bool, same: bool) -> str:
        ballots = [each.ballot for each in judged if each.agree is agree]
        found = sum(ballot is not None and ballot.same is same for ballot in ballots)
        return f"{found} of {len(ballots)}"

    verdicts = [each.ballot.verdict for each in judged if each.ballot]
    cells = (
        model,
        called(agree=True, same=True),
        called(agree=False, same=False),
        called(agree=False, same=True),
        str(len(judged) - len(verdicts)),
        f"{verdicts.count('a')} / {verdicts.count('b')}",
        f"{median(each.seconds for each in judged):.0f} s",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base_url")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--api", default="ollama")
    given = parser.parse_args()
    endpoint = providers.Endpoint(given.api, given.base_url)
    print(
        "| Model | Agreements found | Conflicts found | Conflicts called agreement | Unreadable "
        "| Chose the one shown first / second | Median time |\n|---|---|---|---|---|---|---|"
    )
    for model in given.models:
        print(row(model, [judge(endpoint, model, pair) for pair in pairs()]), flush=True)


if __name__ == "__main__":
    main()
