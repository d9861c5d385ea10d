"""Who decided an evaluation's row, and what changes when a person overrules that."""

from __future__ import annotations

from tournaments.protocol.replies import Json


def is_unsure(score: Json, kind: str, name: str = "") -> bool:
    return [kind, name if kind == "alone" else ""] in score.get("unsure", [])


def overrule(score: Json, is_right: bool) -> Json:
    """Mark the Ring's answer, and with it the drafts and the majority that said the same."""
    unproven = score["unproven"]
    kinds = ["ring", "majority"] if unproven["is_majority"] else ["ring"]
    settled = [[kind, ""] for kind in kinds] + [["alone", seat] for seat in unproven["alike"]]
    return score | {
        **dict.fromkeys(kinds, is_right),
        "alone": score["alone"] | dict.fromkeys(unproven["alike"], is_right),
        "unsure": [each for each in score.get("unsure", []) if each not in settled],
        "overruled": True,
    }


def describe_mark(score: Json | None) -> Json:
    """Give what the command, the CSV and the page say about the mark of the Ring's answer."""
    score = score or {}
    right, neurons = score.get("ring"), score.get("unproven", {}).get("neurons", [])
    decided_by = "person" if score.get("overruled") else "neuron" if neurons else "code"
    return {
        "right": right,
        "unsure": is_unsure(score, "ring"),
        "decided_by": None if right is None else decided_by,
        "compared_by": neurons,
    }
