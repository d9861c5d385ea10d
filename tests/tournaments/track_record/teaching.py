"""A panel in which only ann prefers the higher text, and files that say that she is right."""

from judging.uploads import read_pairs
from tests.support.driving import drain
from tests.support.panel import higher_text
from tournaments.kinds.calibration import start_calibration


def lower_text(seat, request):
    return {"verdict": "b" if higher_text(seat, request)["verdict"] == "a" else "a"}


def mislead(panel):
    panel.on("judge", lower_text, seats=["bob", "cy", "dee"])


def pairs_file(number=40):
    rows = (f"Task {n},{'Low,Top,b' if n % 2 else 'Top,Low,a'}\n" for n in range(number))
    return "task,a,b,better\n" + "".join(rows)


def begin(ring, number=40, **options):
    return start_calibration(ring, read_pairs(pairs_file(number).encode()), "pairs.csv", **options)


def calibrate(ring, number=40, **options):
    return drain(begin(ring, number, **options))
