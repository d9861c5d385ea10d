"""Hold a finished table against known findings: an earlier review's, or an evaluation's.

This comes last, so that no finder or examiner of the table has seen them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product

from tournaments.protocol.history import Expected, Opinion, Pooled, Revisited, Since
from tournaments.protocol.replies import Examination, Json, Pooling
from tournaments.protocol.rules3.ledger import declined
from tournaments.protocol.rules3.review import counting, pooling
from tournaments.protocol.rules3.review.sitting import Sitting, divide, size_of
from tournaments.protocol.rules3.ring import editors
from tournaments.protocol.rules3.spec import Earlier, EarlierFinding
from tournaments.protocol.wants import Want

_MOST_A_SIDE, _MOST_EXAMINED, _TRIES = 125, 50, 3
# A known finding may be listed twice. More in one group, and most of the list, is a lazy reply.
_REPEATS = 2

Links = dict[str, list[str]]  # from the id of a known finding to those of the table's


def compare(sitting: Sitting, findings: Sequence[Pooled]) -> None:
    spec, view = sitting.spec, sitting.view
    if spec.earlier:
        view.since = _revisit(sitting, spec.earlier, findings)
    elif spec.expected is not None:
        known = {f"e{n}": statement for n, statement in enumerate(spec.expected, 1)}
        links, is_whole = _match(sitting, known, findings)
        if is_whole:
            view.expected = [Expected(known[id_], links[id_]) for id_ in known]


def _revisit(sitting: Sitting, earlier: Earlier, findings: Sequence[Pooled]) -> Since:
    known = {f"e{n}": each for n, each in enumerate(earlier.findings, 1)}
    live = [each for each in findings if each.standing != "refuted"]
    links, is_whole = _match(sitting, {id_: each.statement for id_, each in known.items()}, live)
    stood = {id_: each for id_, each in known.items() if each.stood}
    examined = _examine(sitting, {id_: each for id_, each in stood.items() if not links[id_]})
    is_sure = is_whole and "unread_part" not in sitting.doubts
    revisited = [
        Revisited(each.statement, each.severity, "still_there", "found_again", links[id_])
        if links[id_]
        else _judge_missed(each, examined[id_], is_sure)
        for id_, each in stood.items()
    ]
    old = {id_ for ids in links.values() for id_ in ids}
    new = [each.id for each in live if each.id not in old]
    return Since(earlier.run, revisited, new if is_whole else None)


def _judge_missed(earlier: EarlierFinding, examined: Pooled, is_sure: bool) -> Revisited:
    """That nobody found it again is never enough to call it mended."""
    about = earlier.statement, earlier.severity
    if examined.standing == "upheld":
        return Revisited(*about, "still_there", "examiners")
    if earlier.passage in ("unchanged", "left_out"):
        return Revisited(*about, "unsure", earlier.passage)
    if not is_sure:
        return Revisited(*about, "unsure", "not_compared")
    if examined.standing == "refuted":
        return Revisited(*about, "mended", "examiners")
    is_backed = any(each.verdict in ("holds", "minor") for each in examined.verdicts)
    if earlier.passage == "changed" and not is_backed:
        return Revisited(*about, "mended", "changed")
    return Revisited(*about, "unsure", "examiners")


def _match(
    sitting: Sitting, known: Mapping[str, str], findings: Sequence[Pooled]
) -> tuple[Links, bool]:
    """Give the table's findings for each known one, and say whether every pair was looked at."""
    spec = sitting.spec
    line = editors.in_line(spec, [spec.editor], [*spec.judges, *spec.submitters])
    line.sort(key=lambda seat: -sitting.room_of(seat))
    room = sitting.room_of(line[0]) // 2 if line else 0
    links: Links = {
        id_: [each.id for each in findings if each.statement == statement]
        for id_, statement in known.items()
    }
    sides = (
        [_show(id_, statement) for id_, statement in known.items()],
        [_show(each.id, each.statement, each.citations[:1]) for each in findings],
    )
    batches = (divide(side, size_of, _MOST_A_SIDE, room) for side in sides)
    waiting = {n: [*old, *now] for n, (old, now) in enumerate(product(*batches), 1)}
    sitting.view.phases.append("compare")
    tries = _TRIES
    for seat in line:
        if not (waiting and tries):
            break
        wants = [
            Want(f"pool/known.{n}/{seat}", "pool", seat, "known", shown={"findings": batch})
            for n, batch in waiting.items()
        ]
        replies = sitting.ledger.insist(wants)
        for n, reply in zip([*waiting], replies, strict=True):
            if isinstance(reply, Pooling) and _link(links, waiting[n], reply):
                del waiting[n]
        tries -= not all(map(declined, replies))
    return links, not waiting


def _link(links: Links, batch: Sequence[Json], reply: Pooling) -> bool:
    ids = [each["id"] for each in batch]
    groups = [
        ([id_ for id_ in group if id_ in links], [id_ for id_ in group if id_ not in links])
        for group in pooling.partition(ids, reply)
    ]
    if any(len(old) > _REPEATS and 2 * len(old + now) > len(ids) for old, now in groups):
        return False
    for old, now in groups:
        for id_ in old:
            links[id_] = [*dict.fromkeys(links[id_] + now)]
    return True


def _examine(sitting: Sitting, missed: Mapping[str, EarlierFinding]) -> dict[str, Pooled]:
    """Ask whether each is true of the new files. Only a seat that has them whole can tell."""
    spec = sitting.spec
    examined = {id_: Pooled(id_, each.statement, [], [], "", [], 0) for id_, each in missed.items()}
    shown = [_show(id_, each.statement) for id_, each in missed.items()]
    seats = [seat.name for seat in spec.judges if not (seat.person or seat.name in spec.parts)]
    wants = [
        Want(
            f"examine/earlier.{n}/{seat}",
            "examine",
            seat,
            "earlier",
            match="earlier",
            panel=seats,
            shown={"findings": batch},
            both_orders=False,
        )
        for seat in seats
        for n, batch in enumerate(divide(shown, size_of, _MOST_EXAMINED, sitting.room_of(seat)), 1)
    ]
    for want, reply in zip(wants, sitting.ledger.insist(wants), strict=True):
        verdicts = reply.verdicts if isinstance(reply, Examination) else ()
        said = {each.id: each.verdict for each in reversed(verdicts)}
        for each in want.shown["findings"]:
            examined[each["id"]].verdicts.append(Opinion(want.seat, said.get(each["id"], "unsure")))
    counting.count(spec, [*examined.values()])
    return examined


def _show(id_: str, statement: str, citations: Sequence[Json] = ()) -> Json:
    return {"id": id_, "statement": statement, "citations": [*citations]}
