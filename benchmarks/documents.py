"""How soon a long PDF and a large workbook are read: `python -m benchmarks.documents`.

Each is previewed by a fresh `verdion`. Memory is the sum over its processes. Exits 1 on a miss.
"""

from __future__ import annotations

import random
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from os import environ, times
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from openpyxl import Workbook
from reportlab.pdfgen.canvas import Canvas

from benchmarks.scripted import conclude

WORDS = ["the", "pump", "ran,", "until", "pressure", "fell", "and", "a", "valve", "was", "closed."]


def report(path: Path) -> None:
    """300 pages, each with two columns of prose above a table."""
    chance, canvas = random.Random(1), Canvas(str(path))
    for _ in range(300):
        canvas.setFontSize(9)
        for line in range(100):
            text = " ".join(chance.choices(WORDS, k=14))[:52]
            canvas.drawString(50 + 260 * (line // 50), 800 - 11 * (line % 50), text)
        for cell in range(72):
            canvas.drawString(50 + 80 * (cell % 6), 200 - 13 * (cell // 6), f"{cell * 137:,}")
        canvas.showPage()
    canvas.save()


def workbook(path: Path) -> None:
    """50,000 rows of 12 columns."""
    chance, book = random.Random(1), Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["id", "day", *(f"{kind} {n}" for kind in ("text", "sum") for n in range(5))])
    for n in range(50_000):
        sums = (round(chance.uniform(0, 9_999), 2) for _ in range(5))
        sheet.append([n, date(2026, 1, 1) + timedelta(n % 365), *chance.choices(WORDS, k=5), *sums])
    book.save(path)


def measure(name: str, make: Callable[[Path], None]) -> bool:
    with TemporaryDirectory() as folder:
        make(path := Path(folder, name))
        command = [Path(sys.executable).with_name("verdion"), "preview", path]
        began, before, memory = time.perf_counter(), sum(times()[2:4]), 0.0
        process = psutil.Popen(
            command, cwd=folder, env=environ | {"VERDION_HOME": folder}, stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                memory = max(memory, sum(each.memory_info().rss for each in family) / 1e6)
            time.sleep(0.05)
        seconds = time.perf_counter() - began
    worked = sum(times()[2:4]) - before
    print(f"{name}: {seconds:.1f} s ({worked:.1f} s of CPU) and {memory:.0f} MB")
    return process.returncode == 0 and seconds <= 30 and memory <= 500


def main() -> None:
    conclude(
        {
            "a 300-page PDF within 30 s and 500 MB": measure("report.pdf", report),
            "a 50,000-row workbook within 30 s and 500 MB": measure("sales.xlsx", workbook),
        }
    )


if __name__ == "__main__":
    main()
