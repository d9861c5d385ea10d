"""Recorded answers and verdicts, one task a line, and the rivals that a Ring is measured against.

A line has `candidates` [{id, author, text}], `verdicts` [{judge, first, second, winner}] and
`gold`: `best`, and perhaps `top` (all that count as right) and `pairs` [{first, second, winner}].
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

# The candidate chosen, if any, and the judge calls that it took.
Answer = tuple[str | None, int]


class Task:
    def __init__(self, line: dict[str, Any]) -> None:
        gold = line["gold"]
        self.texts = {each["id"]: each["text"].strip() for each in line["candidates"]}
        self.authors = {each["author"]: each["id"] for each in line["candidates"] if each["author"]}
        self.winners = {
            (v["judge"], v["first"], v["second"]): v["winner"] for v in line["verdicts"]
        }
        self.judges = sorted({judge for judge, _, _ in self.winners})
        self.right = gold.get("top", [gold["best"]])
        only = dict(zip(("first", "second"), self.texts, strict=False), winner=gold["best"])
        self.known = [  # the better, then the worse
            (pair["winner"], pair["second" if pair["winner"] == pair["first"] else "first"])
            for pair in gold.get("pairs", [only])
            if pair["winner"] in self.texts
        ]

    def vote(self, judge: str, one: str, two: str) -> int:
        """1 or -1 if both orders give it to the first or the second."""
        both = {self.winners[judge, one, two], self.winners[judge, two, one]}
        if both == {one}:
            return 1
        return -1 if both == {two} else 0

    def round_robin(self, judges: Sequence[str]) -> Answer:
        """Every pair goes by the majority of votes. With no single leader there is no answer."""
        pairs, points = list(combinations(self.texts, 2)), Counter[str]()
        for one, two in pairs:
            lead = sum(self.vote(judge, one, two) for judge in judges)
            points[one] += max(-1, min(1, lead))
            points[two] -= max(-1, min(1, lead))
        (first, most), (_, next_most) = points.most_common(2)
        return first if most > next_most else None, 2 * len(pairs) * len(judges)

    def longest(self) -> Answer:
        return max(self.texts, key=lambda id_: len(self.texts[id_])), 0


def load(path: Path) -> list[Task]:
    """Less the tasks with no verdicts, or with two equal texts, which would be one position."""
    lines = map(json.loads, path.read_bytes().splitlines())
    tasks = [Task(line) for line in lines if line.get("verdicts")]
    return [task for task in tasks if len(set(task.texts.values())) == len(task.texts)]
