"""A kind of request that is declared has each of its parts, and no part is without its kind."""

from pathlib import Path
from typing import get_args

from django.template.loader import get_template

from judging import contract, prompts
from tournaments.protocol.replies import REPLY_TO, Work
from tournaments.work_kinds import FOR_PEOPLE, WORK_KINDS
from verdion_site.pages.desk.forms import FORMS

FOR_MACHINES = {name for name, kind in WORK_KINDS.items() if kind.tokens}


def test_the_rules_can_read_a_reply_to_each():
    assert set(WORK_KINDS) == set(REPLY_TO) == set(get_args(Work))


def test_programs_get_a_request_and_have_a_method():
    kinds = {request.model_fields["kind"].default for request in get_args(contract.Request)}
    methods = {name for name in vars(contract.Program) if not name.startswith("_")}
    assert kinds == methods - {"check"} == FOR_MACHINES


def test_models_have_a_prompt():
    for part in ("system", "user"):
        files = Path(prompts.__file__).parent.glob(f"*.{part}.txt")
        assert {path.name.partition(".")[0] for path in files} - {
            "look",
            "find",
            "sum_up",
            "challenge",
            "missing_facts",
        } == FOR_MACHINES


def test_people_have_a_form_and_a_desk():
    assert set(FORMS) == set(FOR_PEOPLE)
    for name in FOR_PEOPLE:
        get_template(f"desk/_{name}.html")
