"""One neuron says which findings report the same problem, and code makes one finding of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from tournaments.protocol.history import Pooled, Raised, Solution
from tournaments.protocol.phrases import say
from tournaments.protocol.replies import Gap, Json, Pooling, flawed
from tournaments.protocol.rules3.ledger import declined
from tournaments.protocol.rules3.review.sitting import Sitting, divide, place_of, size_of
from tournaments.protocol.rules3.ring import editors
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.wants import Want

_MOST = 250  # findings in one request, which is all that five seats can list
_TRIES = 3
# A real reviewer may repeat one problem this often, in a group that holds all or most of the list.
_REPEATS_IN_ALL, _REPEATS_IN_MOST = 2, 4


@dataclass(frozen=True, slots=True)
class Lone:
    """A finding as one seat gave it."""

    seat: str
    finding: Json


Group = list[Lone]


def pool(sitting: Sitting, reviews: Sequence[Solution]) -> list[Pooled]:
    """Give the pooled findings in the order of the files, which says nothing of their finders."""
    spec = sitting.spec
    alike: dict[object, Group] = {}
    for review in reviews:
        for found in review.findings or ():
            if found["certainty"] != "ruled_out":
                words = " ".join(found["statement"].casefold().split())
                key = words, place_of(found["citations"])
                alike.setdefault(key, []).append(Lone(review.author, found))
    groups = _in_order(spec, [*alike.values()])
    if len(groups) > 1 and len({each.seat for group in groups for each in group}) > 1:
        groups = _in_order(spec, _ask(sitting, groups))
    return [make_pooled(f"f{n}", group) for n, group in enumerate(groups, 1)]


def make_pooled(id_: str, group: Group) -> Pooled:
    """Keep the first member's statement word for word, and every member's citations."""
    findings = [each.finding for each in group]
    cited = {
        (each["file"], each["line"], each["quote"], each["query"], each["result"]): each
        for found in findings
        for each in found["citations"]
    }
    return Pooled(
        id_,
        findings[0]["statement"],
        found_by=sorted({each.seat for each in group}),
        citations=sorted(cited.values(), key=lambda each: bool(each["fault"])),
        fix=next((found["fix"] for found in findings if found.get("fix")), ""),
        raised=[
            Raised(each.seat, each.finding["statement"], each.finding.get("severity"))
            for each in group
        ],
        own_citations=sum(not each["fault"] for each in findings[0]["citations"]),
    )


def _in_order(spec: Spec, groups: list[Group]) -> list[Group]:
    """Put each group's best-founded member first, and the groups in the order of the files."""

    def rank(lone: Lone) -> tuple[bool, bool, bool, bytes]:
        found = lone.finding
        lot = spec.lot("finding", found["statement"])
        return flawed(found), not found["citations"], not found.get("fix"), lot

    ranked = [sorted(group, key=rank) for group in groups]
    return sorted(ranked, key=lambda g: (place_of(g[0].finding["citations"]), rank(g[0])[-1]))


def _measure_gap(one: Json, two: Json) -> float:
    """Count the lines between two findings. Those in different batches cannot be pooled."""
    (file, line), (next_file, next_line) = (place_of(each["citations"]) for each in (one, two))
    return next_line - line if file == next_file else inf


def _ask(sitting: Sitting, groups: list[Group]) -> list[Group]:
    """Ask for each batch at once. One that fails goes to the next neuron in line."""
    spec, ledger = sitting.spec, sitting.ledger
    line = editors.in_line(spec, [spec.editor], [*spec.judges, *spec.submitters])
    line.sort(key=lambda seat: -sitting.room_of(seat))
    named = {f"r{n}": group for n, group in enumerate(groups, 1)}
    shown = [_show(id_, group[0].finding) for id_, group in named.items()]
    room = sitting.room_of(line[0]) if line else 0
    waiting = dict(enumerate(divide(shown, size_of, _MOST, room, _measure_gap), 1))
    pooled: list[list[str]] = []
    sitting.view.phases.append("pool")
    tries = _TRIES
    for seat in line:
        wants = [
            Want(f"pool/{n}/{seat}", "pool", seat, "pool", shown={"findings": batch})
            for n, batch in waiting.items()
        ]
        replies = ledger.insist(wants)
        for n, want, reply in zip([*waiting], wants, replies, strict=True):
            if isinstance(reply, Pooling):
                found = partition([each["id"] for each in waiting[n]], reply)
                if any(_is_lump(ids, named, len(waiting[n])) for ids in found):
                    ledger.note(want, Gap(gap="spoiled", cause=say("lumped")))
                else:
                    pooled += found
                    del waiting[n]
        tries -= not all(map(declined, replies))
        if not (waiting and tries):
            break
    if waiting:
        sitting.doubts.add("unpooled")
    pooled += [[each["id"]] for batch in waiting.values() for each in batch]
    return [[lone for id_ in ids for lone in named[id_]] for ids in pooled]


def _show(id_: str, found: Json) -> Json:
    return {"id": id_, "statement": found["statement"], "citations": found["citations"]}


def partition(ids: Sequence[str], reply: Pooling) -> list[list[str]]:
    """Put each id in exactly one group: the first that names it, or else one of its own."""
    left = dict.fromkeys(ids, True)
    groups = [[id_ for id_ in group if left.pop(id_, False)] for group in reply.groups]
    return [*filter(None, groups), *([id_] for id_ in left)]


def _is_lump(ids: Sequence[str], named: dict[str, Group], of: int) -> bool:
    """Spot a group that takes most of the list for one problem, against its finders' own word.

    It would confirm one statement by the count of many others, and hide those.
    """
    seats = Counter(lone.seat for id_ in ids for lone in named[id_])
    allowed = _REPEATS_IN_ALL if len(ids) == of else _REPEATS_IN_MOST
    return 2 * len(ids) > of and max(seats.values()) > allowed
