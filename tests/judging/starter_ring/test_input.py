"""Lists of stops as people type and paste them."""

import pytest

from judging.contract import Task, Unsuitable
from judging.starter_ring import EXAMPLE
from tests.judging.starter_ring.ring import PROGRAMS, TwoOpt, listed, random_stops, submit

STOPS = [("Depot", 0, 0), ("Gate 3", -3.5, 12), ("Café Nord", 4, 6.25), ("Mill", 9, -1)]


def written(form, decimal="."):
    def number(value):
        return str(value).replace(".", decimal)

    rows = enumerate(STOPS, 1)
    return "\n".join(form.format(n=n, s=s, x=number(x), y=number(y)) for n, (s, x, y) in rows)


PLAIN = written("{s}, {x}, {y}")


def refusal(text):
    with pytest.raises(Unsuitable) as raised:
        TwoOpt().check(Task(text=text))
    return str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        *map(
            written,
            [
                "{s},{x},{y}",
                "{s};{x};{y};",
                "{s}\t{x}\t{y}",
                "  {s}   {x} {y}  ",
                "{s} {x}, {y}",
                "{s} ({x}, {y})",
                "{s}({x},{y}),",
                "{s}: [{x}, {y}]",
                "{s}: x={x}, y={y}",
                "{s} at ({x}, {y}).",
                "{s} – {x}, {y}",
                "{s}，{x}，{y}",
                '"{s}","{x}","{y}"',
                '"{s}"," {x}"," {y}"',
                '("{s}", {x}, {y}),',
                "- **{s}**: {x}, {y}",
                "• {s}, {x}, {y}\n",
                "{n}. {s}, {x}, {y}",
                "{n}) {s} {x} {y}",
                "{n},{s},{x},{y}",
                "{x}, {y}, {s}",
            ],
        ),
        *(
            written(form, decimal=",")
            for form in ["{s};{x};{y}", "{s}\t{x}\t{y}", "{s} {x} {y}", "{s}, {x}, {y}"]
        ),
        written('{s},"{x}","{y}"', decimal=","),
        "| Ort | Ost | Nord |\n|---|--:|--:|\n" + written("| {s} | {x} | {y} |"),
        "Stops,,\n,,\nname,x (km),y (km)\n" + PLAIN,
        "id,name,demand,x,y,note\n" + written("{n},{s},5,{x},{y},ring twice"),
        "y\tx\tname\n" + written("{y}\t{x}\t{s}"),
        "What is the best order for these 4 stops?\n" + PLAIN + "\nThanks!",
        "# Monday\n\nHi, please order these, starting at the first one\n```\n" + PLAIN + "\n```",
        "Deliveries for May 3, 2025:\n" + PLAIN,
        "My stops\n" + PLAIN,
        "Find the shortest round trip (name, x, y)\n" + PLAIN,
        "Name;Rechtswert;Hochwert\n" + PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n").replace(" ", "\u00a0").replace("-", "−"),
        PLAIN + "\nDepot, 0, 0",
    ],
)
def test_every_spelling_of_a_list_gives_the_same_solution(text):
    assert submit(TwoOpt, text) == submit(TwoOpt, PLAIN)


@pytest.mark.parametrize("name", ["图书馆", "مكتبة", "पुस्तकालय", "Smith, John", "12 High St", "7"])
def test_names_are_kept(name):
    assert f"→ {name} →" in submit(TwoOpt, f"{PLAIN}\n{name}, 20, 20").text


@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Museum, 3", "only one number"),
        ("Museum 3", "only one number"),
        ("Museum, , 3", "only one number"),
        ("Museum, three, four", "no coordinates"),
        ("Museum, ?, ?", "no coordinates"),
        ("Museum, 3, 4km", "two plain numbers"),
        ("Museum, 3, 4 (closed on Mondays, so ring first).", "two plain numbers"),
        ("Also call at the Museum (3, 4) if you can.", "two plain numbers"),
        ("Museum, 3, 4, 5", "more than two numbers"),
        ("Museum,3,5,4,5", "more than two numbers"),
        ("Museum, 3, 4; Zoo, 5, 6", "own line"),
        ("Museum (3, 4), Zoo (5, 6)", "own line"),
        ("Museum, - 3, 4", "sign"),
        ("Gate 4, 7", "lacks a number"),
        ("3, 4", "needs a name"),
        (", 3, 4", "no name"),
        ("# Museum, 3, 4", "comment"),
        ("Museum; 1,200; 4", "1200 or 1.2000"),
        ("Museum, nan, 4", "nan as a coordinate"),
        ("Museum, 3, -inf", "-inf as a coordinate"),
        ("Museum, 1e999, 4", "one billion"),
        ("Museum, 12345678901, 4", "one billion"),
        ("M" * 81 + ", 3, 4", "80 characters"),
    ],
)
def test_a_faulty_stop_is_named_wherever_it_stands(line, cause, place):
    rows = PLAIN.splitlines()
    rows.insert(place, line)
    message = refusal("\n".join(rows))
    assert message.startswith(f"Line {place + 1} (“{line[:20]}")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN + "\nMuseum", "no coordinates"),
        (written("{s}, {x}, {y}\n") + "\nMuseum", "no coordinates"),
        (PLAIN + "\nmill, 5, 5", "repeats the name on line 4"),
        (PLAIN + "\nDepot, 5, 5", "repeats the name on line 1"),
        (PLAIN + "\nTotal, 9.5, 17.25", "sum of the lines above"),
        ("Deliveries for May 3, 2025\n" + PLAIN, "a stop or a title"),
        (written("{s} {x} {y} 5"), "more than two numbers"),
        (written("{s};{x};{y}", decimal=",") + "\nZoo;1.200;4", "thousands"),
        (written("{s};{x};{y}", decimal=",") + "\nZoo;1,5", "lacks a number"),
        ("A, 0, 0\nB, 1, 1", "at least 3 stops, and the task has 2"),
        ("A, 0, 0\nB, 1, 1\nA, 0, 0", "at least 3 stops, and the task has 2"),
        (listed(random_stops(0, 201)), "up to 200 stops, and the task has 201"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_list_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Should we move to Postgres?",
        "What happened on May 8, 1945",
        "Which is larger: 9.11, 9.9",
        "Sort 3, 1, 2",
        "Plan my week.\n- gym\n- groceries\n- call Sam at 5",
        pytest.param("word, " * 30_000, id="long"),
    ],
)
def test_other_questions_are_sent_to_a_ring_of_models(text):
    message = refusal(text)
    assert "only puts stops in order" in message
    assert "name, x, y" in message
    assert "Ring of models" in message


@pytest.mark.parametrize("program", PROGRAMS)
def test_every_program_checks_the_task(program):
    program().check(Task(text=EXAMPLE))
    with pytest.raises(Unsuitable):
        program().check(Task(text="Why is the sky blue?"))


@pytest.mark.parametrize(
    "text", [f"{PLAIN}\n\nVisit the mill first.", f"Start at Café Nord:\n{PLAIN}"]
)
def test_a_wish_about_a_stop_is_refused_and_not_ignored(text):
    assert "speaks of a stop" in refusal(text)


def test_the_starting_point_may_be_named():
    TwoOpt().check(Task(text=f"Find a round trip from the Depot, for the miller:\n{PLAIN}"))


@pytest.mark.parametrize("header", ["Name, Latitude, Longitude", "stop_name,stop_lon,stop_lat"])
def test_degrees_are_not_measured_as_if_they_were_lengths(header):
    assert "has latitude" in refusal(f"{header}\n{PLAIN}")
