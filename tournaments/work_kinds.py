"""Each kind of request that a neuron can get, declared once for all that speaks of it.

Everything else finds its part by the kind's name: the reply in `protocol.replies.REPLY_TO`, the
request and the method in `judging.contract`, a model's prompt in `judging/prompts`, and a person's
form in `verdion_site.pages.desk.forms`. A test names any part that a kind lacks.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ForPeople:
    asks: str  # in a letter, after "asks you"
    title: str  # on their desk
    received: str


@dataclass(frozen=True)
class WorkKind:
    noun: str
    doing: str
    # Assumed tokens, read besides the task and written, with solutions of 700. None: people only.
    tokens: tuple[int, int] | None
    for_people: ForPeople | None = None
    judges: bool = False  # It weighs what others wrote, so a model gives it its judging effort.
    has_files: bool = True  # whether a model is sent the task's files with it


WORK_KINDS = {
    "submit": WorkKind(
        noun="first draft",
        doing="writing",
        tokens=(400, 700),
        for_people=ForPeople(
            asks="to answer this question",
            title="Write your solution",
            received="Your solution is in. Thank you.",
        ),
    ),
    "revise": WorkKind(
        noun="revision",
        doing="revising",
        tokens=(2400, 400),
        for_people=ForPeople(
            asks="whether you would revise your answer to this question",
            title="Keep, revise or back the leader",
            received="Your decision is in.",
        ),
    ),
    "judge": WorkKind(
        noun="ballot",
        doing="judging",
        judges=True,
        tokens=(2200, 450),
        for_people=ForPeople(
            asks="to judge answers to this question",
            title="Which is better?",
            received="Your ballot is counted.",
        ),
    ),
    "frame": WorkKind(
        noun="framing",
        doing="framing",
        tokens=(1800, 200),
        for_people=ForPeople(
            asks="to introduce your winning answer to the next panel on this question",
            title="Your solution won. Introduce it to the next panel",
            received="Your note is handed on.",
        ),
    ),
    "review": WorkKind(
        noun="review",
        doing="reviewing",
        judges=True,
        tokens=(1800, 150),
        for_people=ForPeople(
            asks="to accept or refuse another panel's work on this question",
            title="Can your panel build on this?",
            received="Your review is counted.",
        ),
    ),
    "relate": WorkKind(
        noun="comparison",
        doing="comparing",
        has_files=False,
        judges=True,
        tokens=(300, 60),
        for_people=ForPeople(
            asks="to compare what independent runs found on this question",
            title="How do these two relate?",
            received="Your answer is counted.",
        ),
    ),
    "decide": WorkKind(
        noun="decision",
        doing="deciding",
        tokens=None,
        for_people=ForPeople(
            asks="to break a tie between two answers to this question",
            title="The panel could not agree. Which would you go with?",
            received="Your decision is in. Thank you.",
        ),
    ),
    "audit": WorkKind(noun="audit", doing="auditing", judges=True, tokens=(1800, 200)),
    "combine": WorkKind(noun="combined text", doing="combining", tokens=(4300, 1000)),
    "map": WorkKind(noun="map", doing="mapping", judges=True, tokens=(4300, 1200)),
    "pool": WorkKind(
        noun="pooling", doing="pooling", has_files=False, judges=True, tokens=(5000, 600)
    ),
    "examine": WorkKind(
        noun="examination",
        doing="examining",
        judges=True,
        tokens=(3000, 1500),
        for_people=ForPeople(
            asks="to examine what reviewers found for this task",
            title="Do these findings hold?",
            received="Your verdicts are in. Thank you.",
        ),
    ),
}
FOR_PEOPLE = {name: kind.for_people for name, kind in WORK_KINDS.items() if kind.for_people}
_CHALLENGE = ForPeople(
    asks="to withdraw your objection, or to write a better answer to this question",
    title="Do you stand by your objection?",
    received="Your reply is in.",
)


def is_challenge(key: str) -> bool:
    """Say whether this is the key of a `revise` that goes to a judge who has objected."""
    return key.startswith("revise/challenge/")


def word_for_people(key: str) -> ForPeople:
    """Give the words for the request with this key, which begins with its kind of work."""
    return _CHALLENGE if is_challenge(key) else FOR_PEOPLE[key.partition("/")[0]]
