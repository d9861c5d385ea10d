import pytest

from judging import uploads
from rings.errors import BadInput
from rings.models import Team
from tournaments.files import attachments, contents


def test_small_files_go_whole_and_all_together_are_limited(db, monkeypatch):
    def attach(*sizes, name="{}.md"):
        made = [
            uploads.store(Team.default(), None, name.format(n), b"a" * s)
            for n, s in enumerate(sizes)
        ]
        return [bool(file["text"]) for file in attachments.manifest(made)]

    assert attach(8_001, *[7_000] * 4, 10) == [False, True, True, True, False, True]
    with pytest.raises(BadInput, match="Two files are called"):
        attach(1, 1, name="same.md")
    monkeypatch.setattr(contents, "MAX_BYTES", 1_000_000)
    with pytest.raises(BadInput, match="over 1 MB together"):
        attach(600_000, 600_000)
