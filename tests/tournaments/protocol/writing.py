"""Four authors. A draft is a conclusion, a shared point and a point of its own."""

from tests.tournaments.protocol.scripted import ring
from tournaments.protocol.replies import Ballot, Draft, Reading, Revision
from tournaments.protocol.rules3.ring.course import play_from


def drafts(*conclusions):
    def submit(want):
        conclusion = conclusions[int(want.seat[1:])]
        return Draft(text=f"{conclusion}\nShared.\nOnly {want.seat} saw this.", answer=conclusion)

    return submit


def fuller(want):
    """Prefers the later conclusion in the alphabet, then more lines, and sees what agrees."""
    a, b = (want.solutions[side].text.splitlines() for side in "ab")
    merit_a, merit_b = ((lines[0], len(lines), lines) for lines in (a, b))
    return Ballot(verdict="a" if merit_a > merit_b else "b", same=a[0] == b[0])


def gather(want):
    won = want.shown["solution"]
    lines = [line for each in want.shown["others"] for line in each["text"].splitlines()[1:]]
    text = "\n".join(dict.fromkeys([*won["text"].splitlines(), *lines]))
    return Draft(text=text, answer=won["answer"])


def by_conclusion(want):
    shown = want.shown["solutions"]
    sides = {each["label"]: each["text"].splitlines()[0] for each in shown}
    camps = [
        {
            "labels": [n for n in sides if sides[n] == side],
            "conclusion": side,
            "choose_if": f"If {side}",
        }
        for side in dict.fromkeys(sides.values())
    ]
    return Reading(points=(), camps=camps)


def lumped(want):
    return Reading(points=(), camps=[{"labels": [e["label"] for e in want.shown["solutions"]]}])


def loyal(*conclusions):
    """Each judge prefers its own conclusion."""

    def judge(want):
        if (ballot := fuller(want)).same:
            return ballot
        own = want.solutions["a"].text.startswith(conclusions[int(want.seat[1:])])
        return Ballot(verdict="a" if own else "b", same=False)

    return judge


def played(spec=None, **replies):
    """Returns the view and all that was asked. A reply is given as it is, or is a function."""
    replies = {
        "submit": drafts(*["No"] * 12),
        "judge": fuller,
        "revise": Revision(action="keep"),
        "combine": gather,
        "map": by_conclusion,
    } | replies
    asked = []

    def reply(want):
        asked.append(want)
        given = replies[want.work]
        return given(want) if callable(given) else given

    return play_from(spec or ring(), reply).view, asked


def of(asked, work):
    return [want for want in asked if want.work == work]
