"""A convergence test, as one pure function over its runs and its gate.

The runs share nothing. Once all have ended, code compares what it can, neurons relate a bounded
number of the other pairs, and the centre counts.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tournaments.protocol.children import Child, Nursery
from tournaments.protocol.replies import Json
from tournaments.protocol.rules3.convergence import claims
from tournaments.protocol.rules3.convergence.claims import Claim, Pair
from tournaments.protocol.rules3.convergence.gate import UNDECIDED
from tournaments.protocol.rules3.spec import AnswerForm
from tournaments.protocol.states import Verdict

# To a sitting of the gate, besides the main conclusions.
MAX_PAIRS, MAX_MEMORY_PAIRS = 40, 10
_APART = ("contradicts", "unrelated")


class Contestant(BaseModel):
    kind: Literal["tournament", "flow", "solo"]
    panel: str
    seat: str = ""


class ConvergenceSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    runs: tuple[Contestant, ...]
    adaptive: bool = False  # The third runs only if the first two diverge.
    gate: str
    expects: Literal["", "agree", "differ"] = ""
    seed: int = 0
    answer_form: AnswerForm = "open"
    tolerance: str = ""


@dataclass
class Test:
    children: Nursery
    runs: list[Json | None] = field(default_factory=list)
    conclusions: list[Claim] = field(default_factory=list)
    findings: list[Claim] = field(default_factory=list)
    heard: dict[tuple[str, str], str] = field(default_factory=dict)
    verdict: Verdict | None = None
    contradicted: dict[str, Claim] = field(default_factory=dict)  # a memory's id -> by what

    def relation(self, one: Claim, two: Claim) -> str | None:
        """Of the statements. None: nobody was asked."""
        return claims.mechanical(one, two) or self.heard.get(claims.key_of((one, two)))

    def clash(self, one: Claim, two: Claim) -> bool:
        """To rule out what another run asserts is to contradict it."""
        if self.relation(one, two) == "same":
            return one.asserted != two.asserted
        return self.relation(one, two) == "contradicts" and one.asserted and two.asserted

    def denials(self) -> list[Pair]:
        """Each conclusion, with each thing that another run rules out."""
        denied = [claim for claim in self.findings if not claim.asserted]
        return [(one, two) for one, two in product(self.conclusions, denied) if one.run != two.run]

    def groups(self, found: Sequence[Claim]) -> list[list[Claim]]:
        """Claims that say the same. A chain of likenesses never joins two that were told apart."""
        groups = [[claim] for claim in found]
        for one, two in (p for p in claims.across(found) if self.relation(*p) == "same"):
            first, second = (next(g for g in groups if claim in g) for claim in (one, two))
            apart = any(self._apart(*pair) for pair in product(first, second))
            if first is not second and not apart:
                first += second
                groups.remove(second)
        return groups

    def _apart(self, one: Claim, two: Claim) -> bool:
        """ "3" does not join "3 apples" to "3 pears" while judges are undecided."""
        if one.answer and two.answer:
            return self.relation(one, two) != "same"
        return self.relation(one, two) in _APART


def play_test(spec: ConvergenceSpec, subject: Json, replies: Mapping[str, Json]) -> Test:
    """`subject` may have a finished run's report as `first`, and the team's `memory`."""
    test, verdict = Test(Nursery(replies)), None
    for sitting, size in enumerate((2, 3) if spec.adaptive else (len(spec.runs),), 1):
        for number in range(len(test.runs) + 1, size + 1):
            who = spec.runs[number - 1]
            child = Child(
                f"run/{number}",
                who.kind,
                who.panel,
                seat=who.seat,
                answer_form=spec.answer_form,
                chooses=True,
            )
            _enter(test, spec, (number == 1 and subject.get("first")) or test.children.ask(child))
        if not all(test.runs):
            return test
        main = claims.likeliest(claims.across(test.conclusions))
        others, most = _other_pairs(test)
        known = {*test.heard, *map(claims.key_of, main)}
        fresh = {key: pair for pair in others if (key := claims.key_of(pair)) not in known}
        if not _hear(test, spec, f"gate/{sitting}", [*main, *[*fresh.values()][:most]]):
            return test
        verdict = _compare_reviews(test) if spec.answer_form == "findings" else _verdict(test)
        if verdict == "converged":
            break
    if _check_memory(test, spec, subject.get("memory", [])):
        test.verdict = verdict
    return test


def _other_pairs(test: Test) -> tuple[list[Pair], int]:
    """In the order of their worth, and how many of them a sitting may hear."""
    denials = claims.likeliest(test.denials())
    links, rest = claims.links_first(test.findings)
    needed = [*denials[:MAX_PAIRS], *links]
    return [*needed, *denials[MAX_PAIRS:], *rest], max(MAX_PAIRS, len(needed))


def _enter(test: Test, spec: ConvergenceSpec, said: Json | None) -> None:
    test.runs.append(said)
    if said and (solution := said["solution"]):
        conclusion = claims.conclusion_of(
            len(test.runs), solution, spec.answer_form, spec.tolerance
        )
        test.conclusions.append(conclusion)
        test.findings += claims.findings_in(len(test.runs), solution) or [conclusion]


def _hear(test: Test, spec: ConvergenceSpec, key: str, pairs: Sequence[Pair]) -> bool:
    if not (pairs := [pair for pair in pairs if claims.key_of(pair) not in test.heard]):
        return True
    subject = {"pairs": [[claim.setting + claim.statement for claim in pair] for pair in pairs]}
    if said := test.children.ask(Child(key, "gate", spec.gate, subject=subject)):
        test.heard |= zip(map(claims.key_of, pairs), said["relations"], strict=True)
    return bool(said)


def _verdict(test: Test) -> Verdict:
    runs, pairs = len(test.runs), claims.across(test.conclusions)
    if 2 * len(test.conclusions) <= runs:
        return "inconclusive"
    agreeing = max(map(len, test.groups(test.conclusions)))
    if 2 * agreeing > runs:
        return "converged" if agreeing == runs else "majority"
    if any(test.clash(*pair) for pair in (*pairs, *test.denials())):
        return "contradictory"
    # To call them compatible would be a guess.
    return "inconclusive" if UNDECIDED in (test.relation(*p) for p in pairs) else "complementary"


def _compare_reviews(test: Test) -> Verdict:
    """Reviews agree as far as each finding that any of them holds stands in the others too."""
    runs = len(test.runs)
    if 2 * len(test.conclusions) <= runs:
        return "inconclusive"
    if any(test.clash(*pair) for pair in claims.across(test.findings)):
        return "contradictory"
    held = (group for group in test.groups(test.findings) if any(each.held for each in group))
    fewest = min(
        (len({each.run for each in group}) for group in held), default=len(test.conclusions)
    )
    return "converged" if fewest == runs else "majority" if 2 * fewest > runs else "complementary"


def _check_memory(test: Test, spec: ConvergenceSpec, memory: Sequence[Json]) -> bool:
    entries = {
        Claim(0, entry["statement"], setting=entry["setting"]): str(entry["id"]) for entry in memory
    }
    sound = (claim for claim in test.findings if not claim.flawed)
    pairs = list(product(entries, (c for c in sound if c.held or not c.asserted)))
    if not _hear(test, spec, "gate/memory", claims.likeliest(pairs)[:MAX_MEMORY_PAIRS]):
        return False
    for entry, claim in pairs:
        if test.clash(entry, claim):
            test.contradicted[entries[entry]] = claim
    return True
