"""The forecast's lines whose words depend on what is asked, and of whom."""

from __future__ import annotations

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rings.models import Seat
from tournaments.reports.sentences import count


def draw_forecast(request: HttpRequest, shown: dict[str, Any]) -> HttpResponse:
    choosing, flow = shown.get("options", 0) > 1, shown.get("flow")
    lines = {
        "call_notes": _explain_calls(shown),
        "check_words": shown.get("check") and _describe_check(shown, choosing),
        "jobs": [(seat, _describe_job(seat, choosing and not flow)) for seat in shown["people"]],
    }
    return render(request, "ask/_forecast.html", shown | lines)


def _explain_calls(shown: dict[str, Any]) -> list[str]:
    estimate, flow, notes = shown["estimate"], shown.get("flow"), []
    if estimate.largest > estimate.differing.calls:
        worst = "every step is close and is refused" if flow else "every vote is close"
        tools = ", and tools are used to the limit" if shown.get("tools") else ""
        # A calibration asks for every vote, however close, so only tools add to its calls.
        why = "tools are used to the limit" if shown.get("noun") == "pair" else worst + tools
        notes.append(f"Up to about {estimate.largest:,} calls if {why}.")
    if estimate.basis:
        notes.append(estimate.basis)
    if estimate.tool_steps and not estimate.agreeing.runs:
        notes.append(
            f"This counts {count(estimate.tool_steps, 'step')} with tools. "
            "Each is a call, and none is taken unless a neuron asks."
        )
    if getattr(flow, "planner", None):
        notes.append("For one subtask a topic. The plan may have up to 12.")
    return notes


def _describe_check(shown: dict[str, Any], choosing: bool) -> str:
    said = "Run on each option" if choosing else "Run on each solution"
    said += " of the last Ring" if shown.get("flow") else ""
    return f"{said}, and hidden" if shown["check"].hide_check else said


def _describe_job(seat: Seat, only_judging: bool) -> str:
    if only_judging and not seat.judges:
        return "Only submits, and with options nobody does."
    job = "judge" if only_judging else seat.job
    return f"To {job}, within {count(seat.deadline_hours, 'hour')} each time."
