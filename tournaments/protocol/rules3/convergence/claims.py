"""What independent runs claim, what code can tell of two claims, and which need a neuron's eye."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import get_args

from tournaments.protocol.phrases import FIRST_WORDS, unphrased
from tournaments.protocol.replies import MAX_NOTE, Certainty, Json, clip, flawed
from tournaments.protocol.rules3.answers import Answer, read_answer
from tournaments.protocol.rules3.spec import AnswerForm

FIRMNESS = {name: n for n, name in enumerate(get_args(Certainty))}
Pair = tuple["Claim", "Claim"]


@dataclass(eq=False)
class Claim:
    run: int
    statement: str
    certainty: str = "medium"  # for an answer that states none
    citations: list[Json] = field(default_factory=list)
    flawed: bool = False
    answer: Answer | None = None
    setting: str = ""  # for one that was made about another task
    rest: str = ""  # of a text that is too long to be a statement
    option: str = ""  # the label of the option that it chooses

    @property
    def wording(self) -> str:
        return wording_of(self.statement + self.rest)

    @property
    def asserted(self) -> bool:
        return self.certainty != "ruled_out"

    @property
    def held(self) -> bool:
        return FIRMNESS[self.certainty] >= FIRMNESS["medium"] and not self.flawed

    @property
    def places(self) -> set[str]:
        """The evidence that it rests on, and that passed its check."""
        return {place for cited in self.citations if not cited["fault"] for place in _places(cited)}


def _places(cited: Json) -> list[str]:
    """Name a line of a file by its number, however it was found, and any other row by its query."""
    whole = wording_of(cited["query"]) or f"{cited['file']}:{cited['line']}"
    rows = cited.get("found", {}).get("rows", [])
    return [f"{row['file']}:{row['place']}" if row["file"] else whole for row in rows] or [whole]


def wording_of(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")


def findings_in(run: int, solution: Json) -> list[Claim]:
    return [
        Claim(run, found["statement"], found["certainty"], found["citations"], flawed(found))
        for found in solution.get("findings", [])
    ]


def conclusion_of(run: int, solution: Json, form: AnswerForm, tolerance: str = "") -> Claim:
    """Its answer, or else the first finding that it asserts, or else its text."""
    asserted = [claim for claim in findings_in(run, solution) if claim.asserted]
    if not solution["answer"] and asserted:
        return asserted[0]
    text = solution["answer"] or unphrased(solution["text"])
    if form == "findings":  # Reviews in which nothing stands agree, whatever their summaries say.
        return asserted[0] if asserted else Claim(run, FIRST_WORDS["nothing_stands"])
    statement = clip(text, MAX_NOTE)
    rest = text[MAX_NOTE - 1 :] if statement != text else ""
    answer = read_answer(solution["answer"], form, tolerance)
    option = solution["position"] if solution["author"] is None else ""
    return Claim(run, statement, answer=answer, rest=rest, option=option)


def mechanical(one: Claim, two: Claim) -> str | None:
    if one.option and two.option:
        return "same" if one.option == two.option else "contradicts"
    if not (one.answer and two.answer):
        return "same" if one.wording == two.wording else None
    # The wording has no letter case, which is what tells "5 mW" from "5 MW".
    if one.answer.equals(two.answer):
        return "same"
    return "contradicts" if one.answer.contradicts(two.answer) else None


def key_of(pair: Pair) -> tuple[str, str]:
    one, two = sorted(claim.wording for claim in pair)
    return one, two


def across(claims: Iterable[Claim]) -> list[Pair]:
    return [(one, two) for one, two in combinations(claims, 2) if one.run != two.run]


def likeliest(pairs: Sequence[Pair]) -> list[Pair]:
    """Those that code cannot settle, each once: first by shared evidence, then by shared words."""
    claims = {claim for pair in pairs for claim in pair}
    traits = {claim: (claim.places, words_of(claim.statement)) for claim in claims}
    ranked = sorted(
        pairs,
        key=lambda p: [-overlap(*both) for both in zip(*map(traits.__getitem__, p), strict=True)],
    )
    found: dict[tuple[str, str], Pair] = {}
    for pair in ranked:
        if not mechanical(*pair):
            found.setdefault(key_of(pair), pair)
    return list(found.values())


def links_first(claims: Sequence[Claim]) -> tuple[list[Pair], list[Pair]]:
    """The fewest pairs that could join each claim to its twin in every other run, and the rest.

    Five runs that share a finding need four pairs to show it, and not all ten.
    """
    groups = {claim: {claim} for claim in claims}

    def join(one: Claim, two: Claim) -> None:
        both = groups[one] | groups[two]
        groups.update(dict.fromkeys(both, both))

    for pair in across(claims):
        if mechanical(*pair) == "same":
            join(*pair)
    links, apart, implied = [], [], []
    for one, two in likeliest(across(claims)):
        if two in groups[one]:
            implied.append((one, two))
        elif {claim.run for claim in groups[one]} & {claim.run for claim in groups[two]}:
            apart.append((one, two))
        else:
            links.append((one, two))
            join(one, two)
    return links, apart + implied


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))


def overlap(one: set[str], two: set[str]) -> float:
    return len(one & two) / (len(one | two) or 1)
