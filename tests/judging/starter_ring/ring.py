"""Calls the routing programs as the scheduler does."""

from random import Random

from judging.contract import (
    JudgeRequest,
    NotMyJob,
    ReviseRequest,
    SubmitRequest,
    Task,
    read_request,
)
from judging.starter_ring.programs import CheapestInsertion, NearestNeighbour, Sweep, TwoOpt
from tournaments.protocol import Seat, Spec
from tournaments.protocol.replies import Gap
from tournaments.protocol.rules3.ring.course import play_from

PROGRAMS = [NearestNeighbour, CheapestInsertion, Sweep, TwoOpt]


def submit(program, text):
    return program().submit(SubmitRequest(id="1", task=Task(text=text)))


def judge(program, text, a, b):
    return program().judge(JudgeRequest(id="1", task=Task(text=text), a={"text": a}, b={"text": b}))


def revise(program, text, own, leader):
    shown = {"own": {"text": own}, "leader": {"text": leader}}
    return program().revise(ReviseRequest(id="1", task=Task(text=text), **shown))


def tournament(text, seed=0):
    seats = {program.__name__: program for program in PROGRAMS}

    def reply(want):
        request = {"id": want.key, "kind": want.work, "task": {"text": text}, **want.brief()}
        try:
            return getattr(seats[want.seat](), want.work)(read_request(request))
        except NotMyJob:
            return Gap(gap="declined")

    return play_from(Spec(seats=[Seat(name=name) for name in seats], seed=seed), reply)


def random_stops(seed, count, span=100):
    lot = Random(seed)
    return {f"Stop {n}": (lot.randrange(span), lot.randrange(span)) for n in range(count)}


def listed(stops):
    return "\n".join(f"{name}, {x}, {y}" for name, (x, y) in stops.items())
