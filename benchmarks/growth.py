"""What a large run stores and sends: `python -m benchmarks.growth`. Exits 1 on a miss."""

from __future__ import annotations

import json

from websockets.sync.client import connect

from benchmarks.installed import Embedded, embedded
from benchmarks.scripted import conclude, neurons

SEATS, LENGTH, SECONDS = 12, 50_000, 0.2


def stored(site: Embedded) -> int:
    size = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
    return int(site.commands.query(size)[0][0])


def watch(site: Embedded, run: str) -> int:
    """The bytes that its page is sent until the run ends."""
    address, sent = f"{site.url.replace('http', 'ws')}/live/runs/{run}/", 0
    cookie = {"cookie": f"verdion_session={site.session}"}
    with connect(address, origin=site.url, additional_headers=cookie, proxy=None) as live:
        while True:
            sent += len(message := live.recv(120, decode=False))
            if json.loads(message)["ended"]:
                return sent


def main() -> None:
    with neurons(SECONDS) as server:
        server.length, ring_file = LENGTH, server.ring_file(SEATS)
        ring_file["rings"]["bench"] |= {"wins": 5, "rounds": 9, "budget_calls": 5000}
        with embedded(ring_file) as site:
            before = stored(site)
            sent = watch(site, run := site.ask("bench")) / 1e6
            grown, calls = (
                (stored(site) - before) / 1e6,
                site.api.get(f"/runs/{run}").json()["calls"],
            )
    conclude(
        {
            f"{grown:.1f} MB stored for {calls} calls (under 10)": grown < 10,
            f"{sent:.2f} MB sent to a watcher (under 2)": sent < 2,
        }
    )


if __name__ == "__main__":
    main()
