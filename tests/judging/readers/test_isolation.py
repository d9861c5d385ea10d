import os
import time

import pytest

from judging import uploads
from judging.readers import isolation
from rings.errors import BadInput
from tests.judging.readers.documents.made import pdf, read
from tests.judging.readers.sheets.making import xlsx
from tests.judging.readers.test_pairs_file import workbook
from verdion_site.cli import batches

pytestmark = pytest.mark.process


def test_a_document_and_its_refusal_come_back_from_their_process(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert read("a.pdf", pdf("Terms")) == (["[Page 1]", "Terms"], [])
    with pytest.raises(BadInput, match=r"a\.pdf: It has a password"):
        read("a.pdf", pdf("Terms", encrypt="secret"))


@pytest.mark.parametrize("read_rows", [batches.read, uploads.read_pairs, uploads.read_tasks])
def test_a_workbook_of_tasks_is_held_to_the_same_limits(read_rows, monkeypatch):
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0.001)
    with pytest.raises(BadInput, match=r"takes over 0\.001 seconds"):
        read_rows(workbook([["task", "a", "b", "better"], ["Which?", "One", "Two", "a"]]))


def test_a_workbook_s_rows_and_notes_come_back_from_their_process():
    content, notes = xlsx([["task"], ["One"], ["Two"]], hidden_rows=[2]), []
    assert [row.task for row in batches.read(content, notes)] == ["One", "Two"]
    assert notes == ["The sheet has hidden rows, which are read like the others."]


def test_a_reader_that_dies_or_hangs_only_refuses_its_file(monkeypatch):
    with pytest.raises(BadInput, match="damaged, or needs too much memory"):
        isolation.run_isolated(os._exit, 9)
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0.3)
    with pytest.raises(BadInput, match=r"takes over 0\.3 seconds"):
        isolation.run_isolated(time.sleep, 60)
