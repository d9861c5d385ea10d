"""What one Ring passes to another. It is bounded, and a cut says that it is one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from tournaments.protocol.passages import LINE, fit, passage, passages
from tournaments.protocol.phrases import Phrased, join, say, size
from tournaments.protocol.replies import Json, clip, flawed

_DISSENT_SHOWN = 4


def options(texts: Sequence[str], room: int) -> list[Json]:
    return [
        {"label": label, "text": fit(text, room // len(texts))}
        for label, text in zip(ascii_uppercase, texts, strict=False)
    ]


def handoff(
    ring: str,
    brief: Phrased,
    framing: str,
    solution: Json,
    dissent: Sequence[Json],
    room: int,
    challenges: Sequence[Phrased] = (),
) -> Json:
    """Share the room out: to open challenges, the solution, the framing and the leading dissent."""
    shown = challenges[:_DISSENT_SHOWN]
    objections = [fit(text, room // 6 // len(shown)) for text in shown]
    room -= sum(map(size, objections))
    solution = solution | {"text": join(solution["text"], *_findings(solution))}
    texts = [solution["text"], framing, *(each["text"] for each in dissent[:_DISSENT_SHOWN])]
    framed = min(len(framing), room // 6)
    solved = min(size(texts[0]), room - framed - min(sum(map(size, texts[2:])), room // 6))
    framed = min(len(framing), max(framed, (room - solved) // 2))
    won = passage(solution, solved)
    others = passages(dissent[:_DISSENT_SHOWN], room - solved - framed)
    given = [won["text"], fit(framing, framed), *(each["text"] for each in others)]
    return {
        "ring": ring,
        "brief": clip(brief, LINE) if isinstance(brief, str) else brief,
        "framing": given[1],
        "solution": won,
        "dissent": others,
        "dissent_left_out": len(dissent[_DISSENT_SHOWN:]),
        "challenges": objections,
        "cut": given != texts or len(dissent) > _DISSENT_SHOWN or objections != [*challenges],
    }


def _findings(solution: Json) -> Iterator[Phrased]:
    """Without their evidence: the next Ring has the files, and checks what it cites."""
    if "findings" in solution:
        yield say("findings")
    for found in solution.get("findings", []):
        code = "flawed_finding" if flawed(found) else "finding"
        if severity := found.get("severity"):
            yield say(f"graded_{code}", certainty=found["certainty"], severity=severity)
        else:
            yield say(code, certainty=found["certainty"])
        yield found["statement"]
        yield from (say("fix"), found["fix"]) if found.get("fix") else ()


def reasons(reviews: Sequence[tuple[str, Json]], room: int) -> list[Json]:
    """Of the judges who refused, by Ring, without their names."""
    given = [
        (ring, each["reason"] or say("no_reason"))
        for ring, said in reviews
        for each in said["reviews"]
        if not each["accept"]
    ]
    found = [each for n, each in enumerate(given) if each not in given[:n]]
    return [{"ring": ring, "reason": fit(why, room // len(found))} for ring, why in found]
