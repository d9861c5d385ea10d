"""`fetch`: a link becomes a dated snapshot, which all who share it read alike."""

from __future__ import annotations

import mimetypes
import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from weakref import WeakValueDictionary

from django.db import close_old_connections

from judging.failures import Failure, bad_input_fails
from judging.readers import read_download
from judging.tools.downloads import Download, download
from rings.models import AllowedHost
from tournaments.files import contents, snapshots
from tournaments.files.attachments import File
from tournaments.models import Run
from tournaments.text.links import same_link

_ENDINGS = {"text/html": ".html", "application/xhtml+xml": ".html", "text/csv": ".csv"}
# Authors tend to ask for one page at one moment.
_turns = WeakValueDictionary[tuple[int, str], threading.Semaphore]()
_lock = threading.Lock()


def fetch(run: Run, asked: str, links: Sequence[str]) -> File:
    """Only ever one of `links` as it stands, so that no neuron can put words into an address."""
    if not (link := same_link(asked, links)):
        known = f" Those are: {' '.join(links[:10])}" if links else " There are none."
        raise Failure(f"Only a link in the task, or one that a search found, can be read.{known}")
    with _lock:
        turn = _turns.setdefault((snapshots.sharer_of(run), link), threading.Semaphore())
    with turn, bad_input_fails():
        return snapshots.find(run, link) or _take(run, link)


def _take(run: Run, link: str) -> File:
    snapshots.check_room(run)
    allowed = [each.host for each in AllowedHost.objects.filter(team=run.team_id)]
    close_old_connections()  # A download holds no connection of the pool.
    return snapshots.keep(run, link, _read(download(link, allowed)))


def _read(page: Download) -> contents.Contents:
    # Who sees which pictures is settled when a run starts.
    found = read_download(_name(page), page.content, page.charset)
    return replace(found, pictures=[], needs_sight=False)


def _name(page: Download) -> str:
    """Short, since a model has to copy it, and with the ending by which the readers go."""
    path = PurePosixPath(page.url.path)
    own = path.suffix.lower() if re.fullmatch(r"\.\w{1,8}", path.suffix, re.ASCII) else ""
    if page.type in ("", "text/plain", "application/octet-stream"):
        ending = own or (".txt" if page.type else ".html")
    else:
        ending = _ENDINGS.get(page.type) or mimetypes.guess_extension(page.type) or own or ".txt"
    stem = f"{page.url.host.removeprefix('www.')}-{path.stem if own else path.name}"
    return re.sub(r"[^\w.]+", "-", stem)[:60].strip("-.") + ending
