"""After a Rejection, one person chooses between the two leading positions."""

from __future__ import annotations

from collections.abc import Mapping

from tournaments.protocol.replies import Decision, Gap, Json, Reply
from tournaments.protocol.rules3.polls import ledger_for
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.states import Poll
from tournaments.protocol.wants import Want


def leaders(said: Json) -> list[Json]:
    """Of a Rejection's report: up to two positions, from different camps if there are any.

    One that failed its check is out, and so is tied with nothing.
    """
    ranked = said.get("ranking") or said["dissent"]
    by_label = {each["position"]: each for each in ranked}
    camps = (camp for camp in said.get("camps") or [] if camp["stance"] != "failed")
    heads = [by_label[camp["positions"][0]] for camp in camps]
    two: list[Json] = heads if len(heads) > 1 and not said.get("ranking") else ranked
    return [each for each in two if each.get("check") != "failed"][:2]


def play_tiebreak(spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
    """The order is drawn, so that it does not tell which position the judges put first."""
    ledger, seat = ledger_for(replies), spec.seats[0].name
    order = sorted(subject["positions"], key=lambda label: spec.lot("tiebreak", label))
    labels = dict(zip("ab", order, strict=True))
    shown = {side: subject["positions"][label] for side, label in labels.items()}
    shown["names"] = {side: f"{subject['noun']} {label}" for side, label in labels.items()}
    given = ledger.wave([Want(f"decide/{seat}", "decide", seat, "decide", shown=shown)])
    if given is None:
        return Poll(ledger.wanted, None, ledger.view)
    said = {"order": order, "position": None, "reason": "", "blind": subject["blind"]}
    if isinstance(reply := given[0], Gap):
        return Poll([], said | {"state": reply.gap}, ledger.view)
    assert isinstance(reply, Decision)
    said |= {
        "state": "chose" if reply.verdict in labels else "neither",
        "position": labels.get(reply.verdict),
        "reason": reply.explanation,
        "blind": subject["blind"] and not reply.knew,
    }
    return Poll([], said, ledger.view)
