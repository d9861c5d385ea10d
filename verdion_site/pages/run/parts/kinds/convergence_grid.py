"""What a convergence test's page adds: its runs, and the grid of findings against them."""

from __future__ import annotations

from typing import Any

from tournaments.access import Access
from tournaments.kinds.convergence import convergence_text
from tournaments.kinds.convergence.convergence_run import Convergence, runs_of
from tournaments.protocol.history import View
from verdion_site.pages.run.parts.visible_report import report_for


def test(access: Access, view: View) -> dict[str, Any]:
    run, shown = access.run, report_for(access)
    reported, first = shown["report"], Convergence().adopted(run).get("run/1")
    concluded = {each["run"]: each for each in reported.get("conclusions", [])}
    made = [first, *runs_of(run)] if "first" in run.subject else [*runs_of(run)]
    opens = access.files_at and not access.blind
    shown["runs"] = [
        {"run": each, "who": who["seat"] or who["panel"], "conclusion": concluded.get(number)}
        # The run that is checked is one of its own, to which a guest of this one has no way in.
        | {
            "address": each
            and opens
            and (access.member or each.parent_id)
            and each.get_absolute_url()
        }
        for number, (each, who) in enumerate(zip(made, run.frozen_spec["runs"], strict=False), 1)
    ]
    shown |= {"no_ring": True, "gates": opens and run.children.filter(kind="gate").order_by("pk")}
    if reported["verdict"]:
        kept = set(run.memories.values_list("provenance__finding", flat=True))
        unheard, numbers = Convergence().state(run).comparison.uncompared, range(1, len(made) + 1)
        shown["objections"] = convergence_text.objections(reported)
        shown["grid"] = [
            row
            | {"cells": [[c for c in row["runs"] if c["run"] == n] for n in numbers]}
            | {"uncompared": unheard[row["id"]], "ruled_out": convergence_text.ruled_out_by(row)}
            | {"contradiction": convergence_text.contradiction(row), "kept": row["id"] in kept}
            for row in (*reported["convergent"], *reported["divergent"])
        ]
        shown["lost"] = [each for each in reported["union"] if each["lost"]]
        shown["caveats"] = [
            convergence_text.NO_PROOF,
            *reported["limits"],
            *convergence_text.method(reported),
        ]
    return shown


def gate(access: Access, view: View) -> dict[str, Any]:
    pairs = [] if access.blind else access.run.subject["pairs"]
    if access.run.key == "gate/memory" and not access.member:
        pairs = []
    relations = (access.run.reply or {}).get("relations") or [""] * len(pairs)
    return {"pairs": list(zip(pairs, relations, strict=False))}
