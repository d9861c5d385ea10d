"""What a command says when it is used wrongly."""

import json

import pytest
from django.core.management import CommandError, call_command

from judging.evidence.file_tools import describe
from judging.readers import read_file
from tests.support.driving import start
from tests.support.visitors import member
from verdion_site.cli.program import no_command


def refusal(*arguments):
    with pytest.raises(CommandError) as raised:
        call_command(*arguments)
    assert raised.value.returncode == 2
    return str(raised.value)


def test_an_unknown_command_leads_to_verdions_own():
    assert "Did you mean “move-in”?" in no_command("movein")
    assert "runserver" not in no_command("runs")
    assert "Name the command first" in no_command("--team")


def test_a_wrong_team_or_member_is_answered_with_the_right_ones(ring):
    assert "There are: default." in refusal("token", "ada@example.com", "--team", "x")
    assert "link for the first account" in refusal("token", "ada@example.com")
    member("ben")
    assert "It has: ben@example.com." in refusal("token", "ada@example.com")


def test_a_way_forward_names_the_flag_or_the_command_that_it_needs(ring):
    run = start(ring).code
    assert "needs a --note" in refusal("settle", run, "--again")
    assert "use `verdion settle`" in refusal("rule", run, "--choose", "A")


def test_one_line_or_row_is_counted_as_one():
    assert describe(read_file("a.log", b"Up\n").about()) == "a.log: 1 line."
    assert "2 lines. Its table a has 1 row:" in describe(read_file("a.csv", b"n,m\n1,2\n").about())


def test_an_estimate_is_json_if_that_is_asked_for(ring, tmp_path, capfd):
    (pairs := tmp_path / "pairs.csv").write_text("task,a,b,better\nWhich?,One,Two,a\n")
    call_command("calibrate", ring.name, pairs, "--estimate", "--json")
    assert json.loads(capfd.readouterr().out) == {"calls": 8, "cost_usd": 0, "unpriced_models": []}
