"""Accuracy against coverage: `python -m benchmarks.quality FOLDER [--plot FILE]`.

Each split fits weights on some tasks, as a calibration does, and the real rules play the rest.
"""

from __future__ import annotations

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.recorded import Answer, Task, load
from tournaments import protocol
from tournaments.protocol import Seat, Spec
from tournaments.protocol.replies import Ballot, Draft, Gap, Reply, Revision
from tournaments.protocol.rules3.ring.course import play_from
from tournaments.protocol.wants import Want
from tournaments.track_record.weight_fit import Judge, fit

SPLITS, MOST_KNOWN = 20, 50
RULES = [(1, 1), (2, 3), (2, 2), (3, 5)]
BALLOTS = {verdict: Ballot(verdict=verdict) for verdict in ("a", "b", "tie")}
Method = Callable[[Task, int], Answer]


@dataclass
class Score:
    right: float  # of those answered
    answered: float
    calls: float

    @classmethod
    def of(cls, method: Method, tasks: Sequence[Task], split: int = 0) -> Score:
        given = [method(task, 1000 * split + n) for n, task in enumerate(tasks)]
        marks = [a in task.right for task, (a, _) in zip(tasks, given, strict=True) if a]
        return cls(
            100 * fmean(marks or [0]), 100 * len(marks) / len(tasks), fmean(n for _, n in given)
        )


def ring(weights: dict[str, int], wins: int, rounds: int) -> Method:
    def method(task: Task, seed: int) -> Answer:
        seats = [
            Seat(name=n, submits=n in task.texts, judges=n in weights, weight=weights.get(n, 0))
            for n in sorted({*task.texts, *weights})
        ]
        calls = []

        def reply(want: Want) -> Reply:
            if want.work == "map":  # Nothing on record can map or combine.
                return Gap(gap="declined")
            if want.work != "judge":
                return Draft(text=want.seat) if want.work == "submit" else Revision(action="keep")
            calls.append(want.key)
            a, b = (want.solutions[side].text for side in "ab")
            return BALLOTS[{a: "a", b: "b"}.get(task.winners[want.seat, a, b], "tie")]

        spec = Spec(
            seats=seats, seed=seed, wins=wins, rounds=rounds, rules=protocol.RULES, combine=False
        )
        state = play_from(spec, reply)
        winner = state.result.winner
        return winner and state.view.text_of(winner).text, len(calls)

    return method


def learned(known: Sequence[Task]) -> dict[str, int]:
    names = known[0].judges
    pairs = [{j: task.vote(j, *pair) for j in names} for task in known for pair in task.known]
    weights = fit([Judge(name, 1000) for name in names], pairs) or [1000] * len(names)
    return dict(zip(names, weights, strict=True))


def rivals(tasks: Sequence[Task]) -> dict[str, Method]:
    """The best judge and the strongest author are chosen in hindsight, on every task."""

    def best(methods: dict[str, Method]) -> tuple[str, Method]:
        scores = {name: Score.of(method, tasks) for name, method in methods.items()}
        name = max(scores, key=lambda name: (scores[name].right - 50) * scores[name].answered)
        return name, methods[name]

    judges, authors = tasks[0].judges, tasks[0].authors
    name, method = best({j: lambda task, _, j=j: task.round_robin([j]) for j in judges})
    found = {
        f"Best judge ({name})": method,
        "Majority of all judges": lambda task, _: task.round_robin(judges),
        "Longest answer": lambda task, _: task.longest(),
    }
    if authors:
        name, method = best({a: lambda task, _, a=a: (task.authors[a], 0) for a in authors})
        found[f"Strongest author ({name})"] = method
    return found


def measure(tasks: list[Task]) -> dict[str, list[Score]]:
    scores, others = defaultdict(list), rivals(tasks)
    cut = min(MOST_KNOWN, len(tasks) // 2)
    for split in range(SPLITS):
        shuffled = random.Random(f"split {split}").sample(tasks, len(tasks))
        weighed = {
            "Learned": learned(shuffled[:cut]),
            "Equal": dict.fromkeys(tasks[0].judges, 1000),
        }
        rings = {
            f"{how}, {n} of {m}": ring(w, n, m) for how, w in weighed.items() for n, m in RULES
        }
        for name, method in (rings | others).items():
            scores[name].append(Score.of(method, shuffled[cut:], split))
    return scores


def mean(scores: Sequence[Score]) -> Score:
    return Score(*(fmean(vars(each)[name] for each in scores) for name in vars(scores[0])))


def plot(measured: dict[str, dict[str, list[Score]]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5 * len(measured), 5), layout="constrained")
    for axes, (title, scores) in zip(
        figure.subplots(1, len(measured), squeeze=False)[0], measured.items(), strict=True
    ):
        means, markers = {name: mean(each) for name, each in scores.items()}, iter("s^vD")
        for how, colour in ("Learned", "#0b6b5f"), ("Equal", "#8f938d"):
            line = [means.pop(f"{how}, {n} of {m}") for n, m in RULES]
            line.sort(key=lambda score: score.answered)
            points = [s.answered for s in line], [s.right for s in line]
            axes.plot(*points, "o-", color=colour, label=f"Ring, {how.lower()} weights")
        for name, score in means.items():
            axes.plot(score.answered, score.right, next(markers), color="#a8431b", label=name)
        axes.set(title=title, xlabel="Tasks answered (%)", ylabel="Right, of those (%)")
        axes.set(xlim=(0, 104), ylim=(20, 100))
        axes.grid(alpha=0.25)
        axes.legend(loc="lower left")
    figure.savefig(path, dpi=100, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of .jsonl files, as benchmarks/recorded.py says")
    parser.add_argument(
        "--plot", type=Path, help='a PNG file to write. Needs pip install ".[plots]"'
    )
    given = parser.parse_args()
    sets = {
        path.stem: tasks for path in sorted(given.folder.glob("*.jsonl")) if (tasks := load(path))
    }
    if not sets:
        parser.error(f"{given.folder} has no .jsonl file with verdicts.")
    measured = {title: measure(tasks) for title, tasks in sets.items()}
    for title, scores in measured.items():
        print(f"\n{title}: right (± its spread over splits), answered, judge calls a task")
        for name, each in scores.items():
            m, spread = mean(each), stdev(score.right for score in each)
            print(f"{name:28} {m.right:5.1f}% ±{spread:3.1f} {m.answered:6.1f}% {m.calls:6.1f}")
    if given.plot:
        plot(measured, given.plot)


if __name__ == "__main__":
    main()
