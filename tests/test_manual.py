"""The manual's links, tables and Ring files hold together, and it stays short."""

import re
from pathlib import Path

import pytest

from rings.config import ring_file
from rings.models import Team

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in links(page):
            assert target.exists() and (not anchor or anchor in anchors(target)), page.name


def test_the_readme_leads_to_every_page():
    assert {*PAGES[1:]} <= {target for target, _ in links(PAGES[0])}


def test_the_manual_is_under_30_000_words():
    assert sum(len(page.read_text("utf-8").split()) for page in MANUAL) < 30_000


def test_every_row_of_a_table_is_whole():
    for page in PAGES:
        for table in re.findall(r"(?m)(?:^\|.*\n)+", prose(page)):
            assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1


@pytest.mark.parametrize("name", ["flows", "providers", "tools"])
def test_a_pages_ring_files_apply_after_the_first_one(db, name):
    for page in "rings", name:
        text = (ROOT / f"docs/{page}.md").read_text("utf-8")
        for example in re.findall(r"(?ms)^```yaml\n(.*?)^```$", text):
            assert ring_file.apply(Team.default(), ring_file.read(example.encode()))
