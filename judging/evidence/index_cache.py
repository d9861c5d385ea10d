"""Keep a task's index for as long as its runs are likely to ask for it."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from judging.evidence.index import Index
from tournaments.files.attachments import File

# Each is a temporary file about as large as its task's files.
_ALWAYS, _AT_MOST, _IN_USE_SECONDS = 8, 64, 600


@dataclass
class _Kept:
    used: float = 0
    index: Index | None = None
    building: threading.Lock = field(default_factory=threading.Lock)


_kept: dict[str, _Kept] = {}  # the one that was used longest ago first
_lock = threading.Lock()


def index_of(files: Sequence[File]) -> Index:
    key = json.dumps([[file[name] for name in ("id", "name", "size", "tables")] for file in files])
    with _lock:
        kept = _kept[key] = _kept.pop(key, _Kept())
        kept.used = now = time.monotonic()
        for old in [*_kept][:-_ALWAYS]:
            if len(_kept) > _AT_MOST or _kept[old].used < now - _IN_USE_SECONDS:
                del _kept[old]
    with kept.building:
        kept.index = kept.index or Index(files)
        return kept.index
