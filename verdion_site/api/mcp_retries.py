"""Let an agent whose call was cut off ask again, and get the run that it started.

A run's `ref` is a hash of what was asked, so it is found even after the host has restarted this
server. An agent that has been told how a run ended, and asks the same, wants another.
"""

from __future__ import annotations

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from hashlib import sha256
from typing import TypeVar

from django.utils import timezone

from rings.security.tokens import digest
from tournaments.protocol.replies import Json
from verdion_site.api.chat.tickets import FRESH_RESULT
from verdion_site.api.mcp_backends import Reach
from verdion_site.api.mcp_files import Written, read_files
from verdion_site.api.saved_tasks import Filling
from verdion_site.api.shapes import Question

Asked = TypeVar("Asked", Question, Filling)


class Asks:
    def __init__(self, verdion: Reach) -> None:
        self.verdion = verdion
        self.told = set[str]()
        # A call that was cut off may still be uploading when its retry arrives.
        self.starting = defaultdict[str, threading.Lock](threading.Lock)

    def start_once(
        self,
        asked: Asked,
        files: Sequence[str | Written],
        start: Callable[[Asked], Json],
        saved_task: str = "",
    ) -> Json:
        hashes = [(name, sha256(content).hexdigest()) for name, content in read_files(files)]
        gist = json.dumps([saved_task, asked.model_dump(mode="json"), hashes], sort_keys=True)
        asked.ref = f"mcp-{digest(gist)[:32]}"
        with self.starting[asked.ref]:
            for earlier in filter(self._is_owed, self.verdion.latest(1, ref=asked.ref)):
                return self.verdion.read(earlier["run"]) | {"repeated": True}
            asked.files = [self.verdion.upload(*file)["id"] for file in read_files(files)]
            return start(asked) | {"repeated": False}

    def note_told(self, report: Json) -> Json:
        if report["status"] == "running":
            self.told.discard(report["run"])
        else:
            self.told.add(report["run"])
        return report

    def _is_owed(self, report: Json) -> bool:
        if report["status"] == "running":
            return True
        if report["status"] == "cancelled" or report["run"] in self.told:
            return False
        last = datetime.fromisoformat(report["ended_at"] or report["started_at"])
        return timezone.now() - last < FRESH_RESULT
