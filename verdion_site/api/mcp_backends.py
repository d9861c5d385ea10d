"""The two ways in which the MCP server reaches Verdion: this machine's data, or a server's API."""

from __future__ import annotations

import re
from urllib.parse import quote, urlencode

from judging import transport, uploads
from judging.failures import Failure
from judging.providers import loose_json
from rings.errors import BadInput
from rings.models import Team
from tournaments.actions import runs, tiebreaks
from tournaments.protocol.replies import Json
from tournaments.reports.report import report
from verdion_site.api.saved_tasks import Filling, Library
from verdion_site.api.shapes import Question, Request, Rings
from verdion_site.cli.terminal import find_run


class Local:
    """Acts as a command does."""

    def __init__(self, team: Team) -> None:
        self.team = team

    def rings(self) -> Json:
        return Rings.of(self.team).model_dump()

    def upload(self, name: str, content: bytes) -> Json:
        return {"id": uploads.store(self.team, None, name, content).code}

    def start(self, question: Question) -> Json:
        ring = self.team.called(question.ring)
        return report(runs.start_run(ring, question.as_task(), **question.settings(self.team)))

    def saved_tasks(self) -> Json:
        return Library.of(self.team).model_dump()

    def start_saved(self, name: str, filling: Filling) -> Json:
        return self.start(filling.question(self.team, name))

    def latest(self, limit: int, **wanted: str) -> list[Json]:
        found = self.team.run_set.filter(parent=None, **wanted).order_by("-pk")
        return [report(run) for run in found[:limit]]

    def read(self, code: str) -> Json:
        runs.carry_on(run := find_run(self.team, code))
        return report(run)

    def resume(self, code: str) -> Json:
        runs.resume_run(run := find_run(self.team, code))
        return report(run)

    def cancel(self, code: str) -> Json:
        runs.cancel_run(run := find_run(self.team, code))
        return report(run)

    def ask_person(self, code: str, request: Request) -> Json:
        tiebreaks.ask_person(run := find_run(self.team, code), None, **request.model_dump())
        return report(run)


class Remote:
    """Acts as the token's member does."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = f"{url.rstrip('/').removesuffix('/api/v1')}/api/v1", token

    def rings(self) -> Json:
        return self._send("GET", "/rings")

    def upload(self, name: str, content: bytes) -> Json:
        return self._send("POST", f"/files?{urlencode({'name': name})}", content)

    def start(self, question: Question) -> Json:
        return self._send("POST", "/runs", question.model_dump(mode="json"))

    def saved_tasks(self) -> Json:
        return self._send("GET", "/saved-tasks")

    def start_saved(self, name: str, filling: Filling) -> Json:
        path = f"/saved-tasks/{quote(name, safe='')}/runs"
        return self._send("POST", path, filling.model_dump(mode="json"))

    def latest(self, limit: int, **wanted: str) -> list[Json]:
        return list(self._send("GET", f"/runs?{urlencode({'limit': limit, **wanted})}")["runs"])

    def read(self, code: str) -> Json:
        return self._send("GET", _path(code))

    def resume(self, code: str) -> Json:
        return self._send("POST", f"{_path(code)}/resume")

    def cancel(self, code: str) -> Json:
        return self._send("POST", f"{_path(code)}/cancel")

    def ask_person(self, code: str, request: Request) -> Json:
        return self._send("POST", f"{_path(code)}/settle", request.model_dump() | {"way": "ask"})

    def _send(self, method: str, path: str, body: Json | bytes | None = None) -> Json:
        headers = {"authorization": f"Bearer {self.token}"}
        seconds = 30
        if isinstance(body, bytes):  # The server reads a file before it answers.
            headers["content-type"], seconds = "application/octet-stream", 600
        try:
            reply = transport.send(
                method, self.url + path, headers=headers, body=body, timeout=seconds
            )
        except Failure as failure:
            raise BadInput(str(failure)) from None
        reported = loose_json.parse(reply.text)
        if reply.status >= 300 or not isinstance(reported, dict):
            unknown = (
                f"{self.url} answered with status {reply.status}, and not as Verdion's API does."
            )
            raise BadInput(loose_json.string(reported, "detail") or unknown)
        return reported


Reach = Local | Remote


def _path(code: str) -> str:
    if not re.fullmatch(r"[0-9a-z]+", code):
        raise BadInput("A run's id is the `run` of its report.")
    return f"/runs/{code}"
