"""A Ring's reviews beside those of each seat alone, against the findings that were expected."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tournaments.protocol.replies import Json
from tournaments.reports import sentences
from tournaments.reports.shape import Contender
from tournaments.track_record.odds import Share, round_half_up

HEADER = ["", "Precision", "Answers", "Recall", "Calls a task", "Cost a task"]
_VOUCHED = ("confirmed", "upheld")


def score(said: Json, authors: Collection[str], listed: int) -> Json:
    """`said` is a review's report. One that no neuron could match with the list is not scored."""
    findings, expected = (
        said["findings"] or [],
        said["expected"] if authors else [{"found_as": []}] * listed,
    )
    if expected is None:
        return {"scored": False, "ring": None, "unmatched": True}
    matched = {id_ for each in expected for id_ in each["found_as"]}

    def count(ids: set[str]) -> Json:
        found = sum(not ids.isdisjoint(each["found_as"]) for each in expected)
        return {"raised": len(ids), "listed": len(ids & matched), "found": found}

    ring = count({each["id"] for each in findings if each["standing"] in _VOUCHED})
    alone = {s: count({f["id"] for f in findings if s in f["found_by"]}) for s in sorted(authors)}
    whole = ring["found"] == len(expected)
    return {"scored": True, "ring": whole, "expected": len(expected), "counts": [ring, alone]}


def are_reviews(scores: Sequence[Json]) -> bool:
    return any("counts" in each or "unmatched" in each for each in scores)


def list_contenders(ring: str, scores: Sequence[Json]) -> list[Json]:
    alone = [each["counts"][1] for each in scores]
    counts = {("ring", ring): [each["counts"][0] for each in scores]} if scores else {}
    for seat in sorted({seat for each in alone for seat in each}):
        counts["alone", seat] = [each[seat] for each in alone if seat in each]
    expected, contenders = sum(each["expected"] for each in scores), []
    for (kind, name), own in counts.items():
        raised, listed, found = (sum(c[n] for c in own) for n in ("raised", "listed", "found"))
        precision, recall = Share(listed, raised).as_json(), Share(found, expected).as_json()
        answers = Share(len(own), len(scores)).as_json()
        contenders.append(
            {"kind": kind, "name": name, "precision": precision, "recall": recall}
            | {"right": precision, "answers": answers, "right_of_all": recall}
        )
    return contenders


def conclude(contenders: Sequence[Contender], scores: Sequence[Json]) -> str:
    said = []
    if contenders:
        ring, *seats = contenders
        said.append(f"What “{ring.name}” confirmed or upheld has {_word_rates(ring)}.")
        if best := max(seats, key=_work_out_f1, default=None):
            said.append(f"Its best seat alone, {best.name}, has {_word_rates(best)}.")
        said.append("A true finding that is not on your list counts against precision.")
    if unmatched := sum("unmatched" in each for each in scores):
        tasks = sentences.count(unmatched, "task")
        said.append(f"Left out, since no neuron matched the findings with the list: {tasks}.")
    return " ".join(said)


def _word_rates(contender: Contender) -> str:
    rates = {"precision": contender.right, "recall": contender.right_of_all}
    return " and ".join(
        f"a {name} of {round_half_up(100 * rate.hits / rate.of)}% ({rate.hits:,} of {rate.of:,})"
        if rate.of
        else f"no {name} to count"
        for name, rate in rates.items()
    )


def _work_out_f1(contender: Contender) -> float:
    precision, recall = contender.right.percent, contender.right_of_all.percent
    return 2 * precision * recall / (precision + recall or 1)
