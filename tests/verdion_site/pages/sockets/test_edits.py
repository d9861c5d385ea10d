import random

from verdion_site.pages.sockets.edits import find_edits


def edited(before, found):
    old = before.split("\n")
    parts = ([each] if isinstance(each, str) else old[each[0] : sum(each)] for each in found)
    return "\n".join(line for part in parts for line in part)


def test_edits_rebuild_the_region():
    dice = random.Random(1)
    for _ in range(300):
        before, after = ("".join(dice.choices("ab\n", k=dice.randrange(30))) for _ in range(2))
        assert edited(before, find_edits(before, after)) == after


def test_only_the_news_is_sent():
    lines = [f"<li>{number}</li>" for number in range(1000)]
    changed = [*lines[:500], "<li>New</li>", *lines[501:]]
    assert find_edits("\n".join(lines), "\n".join(changed)) == [
        [0, 500],
        "<li>New</li>",
        [501, 499],
    ]
