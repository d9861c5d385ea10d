"""Plays the centre with scripted neurons."""

from tournaments.protocol import RULES, Seat, Spec, play
from tournaments.protocol.replies import Ballot, Draft, Gap, Revision
from tournaments.protocol.rules3.ring.course import play_from

DECLINED = Gap(gap="declined")


def seated(seats, **settings):
    return Spec(seats=seats, **{"rules": RULES} | settings)


def ring(size=4, **settings):
    return seated([Seat(name=f"n{i}") for i in range(size)], **settings)


def script(judge, submit=None, revise=None):
    """Neurons who neither map nor combine, as programs need not."""

    def reply(want):
        if want.work == "submit":
            return submit(want) if submit else Draft(text=f"by {want.seat}")
        if want.work == "revise":
            return revise(want) if revise else Revision(action="keep")
        return judge(want) if want.work == "judge" else DECLINED

    return reply


def finish(spec, judge, submit=None, revise=None):
    return play_from(spec, script(judge, submit, revise))


def step_through(spec, reply, pick=lambda wanted: wanted[0]):
    """Hand replies over one at a time. Returns the last state and everything that was asked."""
    replies, asked = {}, []
    while not (state := play(spec, replies)).result:
        want = pick(state.wanted)
        replies[want.key] = reply(want)
        asked.append(want)
    return state, asked


def prefer(want, score, **rest):
    a, b = (score(want.solutions[side]) for side in "ab")
    return Ballot(verdict="a" if a > b else "b" if b > a else "tie", **rest)


def by_text(want):
    return prefer(want, lambda solution: solution.text)


def winning_text(state):
    return state.view.text_of(state.result.winner).text


def consensus_percent(play_seed, runs=400):
    return 100 * sum(play_seed(seed).result.kind == "consensus" for seed in range(runs)) / runs
