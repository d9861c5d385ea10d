"""What one Ring passes to another. It is bounded, and a cut says that it is one."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase

from tournaments.protocol.replies import Json, clip, flawed

_LINE = 200
_DISSENT_SHOWN = 4


def cut(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    return f"{text[:room]}\n[Cut here. {len(text) - room:,} more characters are not shown.]"


def passage(solution: Json, room: int) -> Json:
    answer = solution["answer"] and clip(solution["answer"], _LINE)
    return {"text": cut(solution["text"], room), "answer": answer}


def passages(positions: Sequence[Json], room: int) -> list[Json]:
    return [{"label": p["position"], **passage(p, room // len(positions))} for p in positions]


def options(texts: Sequence[str], room: int) -> list[Json]:
    labelled = zip(ascii_uppercase, texts, strict=False)
    return [{"label": label, "text": cut(text, room // len(texts))} for label, text in labelled]


def handoff(
    ring: str, brief: str, framing: str, solution: Json, dissent: Sequence[Json], room: int
) -> Json:
    """The solution has first call on the room, then the framing, then the leading dissent."""
    solution = solution | {"text": solution["text"] + _findings(solution)}
    texts = [solution["text"], framing, *(each["text"] for each in dissent[:_DISSENT_SHOWN])]
    framed = min(len(framing), room // 6)
    solved = min(len(texts[0]), room - framed - min(sum(map(len, texts[2:])), room // 6))
    framed = min(len(framing), max(framed, (room - solved) // 2))
    others = passages(dissent[:_DISSENT_SHOWN], room - solved - framed)
    given = [cut(texts[0], solved), cut(framing, framed), *(each["text"] for each in others)]
    return {
        "ring": ring,
        "brief": clip(brief, _LINE),
        "framing": given[1],
        "solution": passage(solution, solved),
        "dissent": others,
        "dissent_left_out": len(dissent[_DISSENT_SHOWN:]),
        "cut": given != texts or len(dissent) > _DISSENT_SHOWN,
    }


def _findings(solution: Json) -> str:
    """Without their evidence: the next Ring has the files, and checks what it cites."""
    marks = {False: "", True: ", failed its citation check"}
    lines = (
        f"\n- ({found['certainty']}{marks[flawed(found)]}) {found['statement']}"
        for found in solution.get("findings", [])
    )
    return ("\n\nFindings:" + "".join(lines)) * ("findings" in solution)


def reasons(reviews: Sequence[tuple[str, Json]], room: int) -> list[Json]:
    """Of the judges who refused, by Ring, without their names."""
    found = [
        (ring, each["reason"] or "No reason was given.")
        for ring, said in reviews
        for each in said["reviews"]
        if not each["accept"]
    ]
    found = list(dict.fromkeys(found))
    return [{"ring": ring, "reason": cut(reason, room // len(found))} for ring, reason in found]
