"""The report's one shape, and what has to follow from it."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest
from pydantic import BaseModel

from tests.tournaments.reports.test_records import GOLDEN
from tournaments.protocol.history import (
    Basis,
    ChallengeOutcome,
    Doubt,
    Fate,
    Grade,
    Pattern,
    Stance,
)
from tournaments.reports import shape
from tournaments.reports.shape import Report

MANUAL = (Path(__file__).parents[3] / "docs/report.md").read_text("utf-8")


def named_in(text):
    return set(re.findall(r"`([\w.]+)`", text))


def test_the_manuals_tables_have_every_key_of_the_report_and_no_other():
    usual, of_kinds = MANUAL.split("## Other kinds of run")
    rows = named_in(" ".join(re.findall(r"^\| (`.*?) \|", usual, re.MULTILINE)))
    keys = {*Report.model_fields, *(f"solution.{key}" for key in shape.Solution.model_fields)}
    assert rows <= keys
    assert Report.model_fields.keys() <= rows | named_in(of_kinds)


@pytest.mark.parametrize(
    "values",
    [shape.Status, shape.Result, Basis, Pattern, Stance, Fate, Grade, Doubt, ChallengeOutcome],
)
def test_the_manual_names_every_value_that_a_report_can_hold(values):
    assert set(get_args(values)) - {"open"} <= named_in(MANUAL)


def reports_in(record):
    yield record["report"]
    for child in record.get("children", {}).values():
        yield from reports_in(child)


def unknown_keys(value):
    if isinstance(value, BaseModel):
        yield from value.model_extra
        value = [each for _, each in value]
    for each in value if isinstance(value, list) else []:
        yield from unknown_keys(each)


def keeps(new, old):
    if isinstance(old, dict):
        return all(key in new and keeps(new[key], each) for key, each in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(keeps, new, old))
    return new == old


def test_every_released_report_has_a_type_for_each_key_and_loses_none():
    for path in GOLDEN:
        for released in reports_in(json.loads(path.read_bytes())):
            read = Report.model_validate(released)
            assert not [*unknown_keys(read)], path.name
            assert keeps(read.as_json(), released), path.name


def test_a_key_of_one_kind_of_run_is_left_out_of_the_others():
    assert "steps" not in Report().as_json()
    assert Report(steps=[]).as_json()["steps"] == []


def test_the_apis_schema_follows_from_the_model(client, owner):
    schemas = client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    assert schemas["Report"]["properties"].keys() == Report.model_fields.keys()
    assert set(schemas["Report"]["required"]) == Report().as_json().keys()
    assert schemas["Point"]["required"] == ["statement", "for", "against"]
