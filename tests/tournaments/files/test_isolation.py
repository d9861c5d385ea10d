import os
import time

import pytest

from rings.errors import BadInput
from tests.tournaments.files.documents.made import pdf, read
from tournaments.files import isolation


def test_a_document_and_its_refusal_come_back_from_their_process(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert read("a.pdf", pdf("Terms")) == (["[Page 1]", "Terms"], [])
    with pytest.raises(BadInput, match=r"a\.pdf: It has a password"):
        read("a.pdf", pdf("Terms", encrypt="secret"))


def test_a_reader_that_dies_or_hangs_only_refuses_its_file(monkeypatch):
    with pytest.raises(BadInput, match="damaged, or needs too much memory"):
        isolation.apart(os._exit, 9)
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0.3)
    with pytest.raises(BadInput, match=r"takes over 0\.3 seconds"):
        isolation.apart(time.sleep, 60)
