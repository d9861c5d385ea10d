"""What a convergence test's page adds: its runs, and the grid of findings against them."""

from __future__ import annotations

from tournaments.actions.memory import find_kept
from tournaments.kinds.convergence.convergence_run import Convergence, runs_of
from tournaments.reports import convergence_text
from tournaments.reports.shape import Claim, Mentioned, Report
from verdion_site.pages.run.excerpts import outline
from verdion_site.pages.run.page import RunPage, Shown, blind_too
from verdion_site.pages.run.parts.visible_report import show_report


@blind_too
def show_test(page: RunPage) -> Shown:
    run, shown = page.run, show_report(page)
    reported, first = shown["report"], Convergence().adopted(run).get("run/1")
    concluded = {each.run: each for each in reported.conclusions}
    made = [first, *runs_of(run)] if "first" in run.subject else [*runs_of(run)]
    shown["runs"] = [
        {
            "run": each and outline(each, "calls"),
            "who": who["seat"] or who["panel"],
            "conclusion": concluded.get(number),
            # The run that is checked is one of its own, to which a guest of this one has no way in.
            "address": each and (page.access.member or each.parent_id) and page.link_to(each),
        }
        for number, (each, who) in enumerate(zip(made, run.frozen_spec["runs"], strict=False), 1)
    ]
    shown["may_add_third"] = run.frozen_spec.get("adaptive") and len(shown["runs"]) < 3
    shown["gates"] = page.opens_parts and run.children.filter(kind="gate").order_by("pk")
    if reported.verdict:
        kept = find_kept(run, reported.convergent)
        unheard, numbers = Convergence().state(run).comparison.uncompared, range(1, len(made) + 1)
        shown["grid"] = [
            dict(row)
            | {
                "cells": [
                    [_show_claim(reported, c) for c in row.runs if c.run == n] for n in numbers
                ]
            }
            | {"uncompared": unheard[row.id], "ruled_out": convergence_text.ruled_out_by(row)}
            | {"contradiction": convergence_text.contradiction(row), "kept": row.id in kept}
            for rows in convergence_text.split_rows(reported)
            for row in rows
        ]
        shown["lost"] = [_show_claim(reported, each) for each in reported.union if each.lost]
    return shown


def _show_claim(reported: Report, claim: Claim | Mentioned) -> Shown:
    return dict(claim) | {"certainty": convergence_text.find_certainty(reported, claim)}
