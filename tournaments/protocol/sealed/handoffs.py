"""What one Ring passes to another. It is bounded, and a cut says that it is one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from tournaments.protocol.sealed.phrases import Phrased, join, parts_of, say, size, unphrased
from tournaments.protocol.sealed.replies import Json, clip, flawed

_LINE = 200
_DISSENT_SHOWN = 4


def cut(text: str, room: int) -> str:
    """In words, for what no replay has to arrive at."""
    return unphrased(fit(text, room, 1))


def fit(text: Phrased, room: int, rules: int) -> Phrased:
    if size(text) <= room:
        return text
    kept: list[Phrased] = []
    left = room
    for part in parts_of(text):
        if size(part) > left:
            kept.append(unphrased(part)[:left])
            break
        kept.append(part)
        left -= size(part)
    return join(*kept, say(rules, "cut", left_out=size(text) - room))


def passage(solution: Json, room: int, rules: int = 1) -> Json:
    answer = solution["answer"] and clip(solution["answer"], _LINE)
    return {"text": fit(solution["text"], room, rules), "answer": answer}


def passages(positions: Sequence[Json], room: int, rules: int = 1) -> list[Json]:
    return [
        {"label": p["position"], **passage(p, room // len(positions), rules)} for p in positions
    ]


def options(texts: Sequence[str], room: int, rules: int) -> list[Json]:
    return [
        {"label": label, "text": fit(text, room // len(texts), rules)}
        for label, text in zip(ascii_uppercase, texts, strict=False)
    ]


def handoff(
    ring: str,
    brief: Phrased,
    framing: str,
    solution: Json,
    dissent: Sequence[Json],
    room: int,
    rules: int = 1,
) -> Json:
    """The solution has first call on the room, then the framing, then the leading dissent."""
    solution = solution | {"text": join(solution["text"], *_findings(solution, rules))}
    texts = [solution["text"], framing, *(each["text"] for each in dissent[:_DISSENT_SHOWN])]
    framed = min(len(framing), room // 6)
    solved = min(size(texts[0]), room - framed - min(sum(map(size, texts[2:])), room // 6))
    framed = min(len(framing), max(framed, (room - solved) // 2))
    won = passage(solution, solved, rules)
    others = passages(dissent[:_DISSENT_SHOWN], room - solved - framed, rules)
    given = [won["text"], fit(framing, framed, rules), *(each["text"] for each in others)]
    return {
        "ring": ring,
        "brief": clip(brief, _LINE) if isinstance(brief, str) else brief,
        "framing": given[1],
        "solution": won,
        "dissent": others,
        "dissent_left_out": len(dissent[_DISSENT_SHOWN:]),
        "cut": given != texts or len(dissent) > _DISSENT_SHOWN,
    }


def _findings(solution: Json, rules: int) -> Iterator[Phrased]:
    """Without their evidence: the next Ring has the files, and checks what it cites."""
    if "findings" in solution:
        yield say(rules, "findings")
    for found in solution.get("findings", []):
        yield say(
            rules, "flawed_finding" if flawed(found) else "finding", certainty=found["certainty"]
        )
        yield found["statement"]


def reasons(reviews: Sequence[tuple[str, Json]], room: int, rules: int = 1) -> list[Json]:
    """Of the judges who refused, by Ring, without their names."""
    given = [
        (ring, each["reason"] or say(rules, "no_reason"))
        for ring, said in reviews
        for each in said["reviews"]
        if not each["accept"]
    ]
    found = [each for n, each in enumerate(given) if each not in given[:n]]
    return [{"ring": ring, "reason": fit(why, room // len(found), rules)} for ring, why in found]
