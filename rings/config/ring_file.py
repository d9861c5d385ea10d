"""Ring files: providers, neurons, Rings, Stacks and Clusters, created or updated all or nothing."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any, TypeVar

import yaml
from django.core.exceptions import ValidationError
from django.db import models

from rings.config import profiles, seat_checks
from rings.config.ring_changes import save_ring
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import (
    AllowedHost,
    Cluster,
    Flow,
    McpServer,
    Neuron,
    Provider,
    Ring,
    SearchService,
    Seat,
    Stack,
    Step,
    Team,
)
from rings.models.neurons import PRICE_FIELDS
from rings.models.people import Named
from rings.security.headers import checked_headers
from rings.text import storable

MAX_BYTES = 1_000_000

_PROVIDER = ("api", "base_url", "preset", "api_key_env", "max_concurrency", "stream")
_MODEL = ("bias", "max_tokens", "context_tokens", "effort", "judging_effort", "sees_pictures")
_NEURON = {
    "model": (
        "kind",
        "provider",
        "model",
        *_MODEL,
        *PRICE_FIELDS,
        "timeout_seconds",
        "idle_seconds",
    ),
    "http": ("kind", "url", "max_concurrency", "timeout_seconds"),
    "python": ("kind", "program", "max_concurrency", "timeout_seconds"),
    "human": ("kind", "email"),
}
_RULES = ("wins", "rounds", "self_judging", "revision", "steps", "auditor", "on_failure")
_ABOUT = ("purpose", "example", "criteria")
_RING = (*_ABOUT, *_RULES, "answer_form", "combine", "editor", "budget_usd", "budget_calls")
_TOOLS = ("python", "judges_python", "fetch", "web", "mcp")
_SEARCH_SERVICE = ("api", "base_url", "api_key_env")
_MCP_SERVER = ("url", "command", "api_key_env", "key_name")
_SEAT = ("neuron", "submits", "judges", "weight", "fixed", "deadline_hours", "judges_heats")
_FLOW = (*_ABOUT, "returns", "inherits", "budget_usd", "budget_calls")

N = TypeVar("N", bound=Named)


class _Bare(str):
    """A word as it was written. YAML would make False of a Ring “no”, and 3.1 of a model “3.10”."""

    meaning: object


def _meaning(value: object) -> object:
    """Gives the number or truth value that YAML reads, for a key that takes one."""
    return value.meaning if isinstance(value, _Bare) else value


class _Loader(yaml.SafeLoader):
    def construct_bare(self, node: yaml.ScalarNode) -> _Bare:
        word = _Bare(self.construct_scalar(node))
        word.meaning = yaml.SafeLoader.yaml_constructors[node.tag](self, node)
        return word

    def construct_text(self, node: yaml.ScalarNode) -> str:
        """JSON writes an emoji as two escapes, which PyYAML leaves apart."""
        halves = str(self.construct_scalar(node)).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace")

    def scan_to_next_token(self) -> None:
        """JSON may be indented with tabs, which PyYAML refuses even between brackets."""
        super().scan_to_next_token()
        while self.flow_level and self.peek() == "\t":
            self.forward()
            super().scan_to_next_token()

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """YAML would let a second `careful:` replace the first in silence."""
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise BadInput(f"Line {key.start_mark.line + 1}: “{key.value}” comes twice.")
                seen.add(key.value)
        return node

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Merges of merges would otherwise double in size at each level."""
        super().flatten_mapping(node)
        node.value = list(dict(node.value).items())


for _tag in "bool", "int", "float":
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_bare)
for _tag in "str", "timestamp":
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_text)


def read(content: bytes) -> object:
    try:
        return yaml.load(content, _Loader)
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"This is not valid YAML: {error}") from None
    except RecursionError:
        raise BadInput("This file is nested too deeply to be a Ring file.") from None


def apply(team: Team, document: object) -> list[str]:
    """Returns a line on each thing written. A key left out goes back to its default."""
    sections = _settings(document, "")
    tools = ("search_services", "mcp_servers", "allowed_hosts")
    _only(sections, ("providers", "neurons", "rings", "stacks", "clusters", *tools), "")
    if not any(sections.values()) and "allowed_hosts" not in sections:
        raise BadInput("The file describes no providers, neurons or rings.")
    with writing(locks.team(team.pk)):
        return [
            *_providers(team, sections.get("providers")),
            *_neurons(team, sections.get("neurons")),
            *_keyed(SearchService, _SEARCH_SERVICE, team, sections.get("search_services")),
            *_keyed(McpServer, _MCP_SERVER, team, sections.get("mcp_servers")),
            *_allowed_hosts(team, sections.get("allowed_hosts")),
            *_rings(team, sections.get("rings")),
            *_flows(Stack, team, sections.get("stacks")),
            *_flows(Cluster, team, sections.get("clusters")),
        ]


def _providers(team: Team, section: object) -> Iterator[str]:
    for provider, given, path in _entries(Provider, team, section):
        _refuse_key(given, path)
        _only(given, (*_PROVIDER, "headers", "models"), path)
        provider.overrides = _overrides(given.pop("models", None), f"{path}.models")
        if "headers" in given:  # Left out, they are kept, as a stored key is.
            provider.set_headers(_headers(given.pop("headers"), f"{path}.headers"))
        _fill(provider, given, _PROVIDER, path, team)
        yield _save(provider)


def _overrides(section: object, path: str) -> dict[str, profiles.Facts]:
    if not isinstance(section, dict | None):
        raise BadInput(f"{path}: Give each one as “name: settings”.")
    found = {}
    for key, said in (section or {}).items():
        model = _text(key, path)
        given = _settings(said, at := f"{path}.{model}")
        _only(given, profiles.SETTINGS, at)
        try:
            found[model] = profiles.check_facts({k: _meaning(v) for k, v in given.items()})
        except BadInput as error:
            raise BadInput(f"{at}.{error}") from None
    return found


def _refuse_key(given: dict[str, object], path: str) -> None:
    if "api_key" in given:
        raise BadInput(
            f"{path}.api_key: A key does not belong in a file. Put it in an environment "
            "variable, and give that variable's name as api_key_env."
        )


def _keyed(kind: type[N], keys: Collection[str], team: Team, section: object) -> Iterator[str]:
    for row, given, path in _entries(kind, team, section):
        _refuse_key(given, path)
        if isinstance(words := given.get("command"), list):
            given["command"] = shlex.join(_text(word, f"{path}.command") for word in words)
        _fill(row, given, keys, path, team)
        yield _save(row)


def _allowed_hosts(team: Team, listed: object) -> Iterator[str]:
    """The list replaces the team's, so that a file can take a host away."""
    if listed is None:
        return
    if not isinstance(listed, list):
        raise BadInput("allowed_hosts: Give a list, such as “[wiki.internal]”.")
    team.allowedhost_set.all().delete()
    for number, host in enumerate(listed):
        allowed = AllowedHost(team=team)
        _fill(allowed, {"host": host}, ["host"], f"allowed_hosts[{number}]", team)
        allowed.save()
    yield f"Allowed hosts: {', '.join(map(str, team.allowedhost_set.all())) or 'none'}"


def _headers(value: object, path: str) -> dict[str, str]:
    pairs = []
    for name, item in _settings(value, path).items():
        if not isinstance(item, str):
            raise BadInput(f"{path}.{name}: Put this value in quotation marks.")
        pairs.append((name, str(item)))
    try:
        return checked_headers(pairs)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _neurons(team: Team, section: object) -> Iterator[str]:
    for neuron, given, path in _entries(Neuron, team, section):
        kind = _text(given.get("kind", "model"), f"{path}.kind").lower()
        if kind not in _NEURON:
            raise BadInput(f"{path}.kind: “{kind}” is not one of: {', '.join(_NEURON)}.")
        neuron.provider = None
        _fill(neuron, given, _NEURON[kind], path, team)
        yield _save(neuron)


def _rings(team: Team, section: object) -> Iterator[str]:
    for ring, given, path in _entries(Ring, team, section):
        _only(given, (*_RING, *_TOOLS, "seats"), path)
        listed = given.pop("seats", None)
        for key in ("web", "mcp"):
            if _meaning(given.get(key)) is False:
                del given[key]
        if isinstance(allowed := given.get("mcp"), list):
            given["mcp"] = "\n".join(_text(tool, f"{path}.mcp") for tool in allowed)
        for key in ("python", "judges_python"):
            given.setdefault(key, ring.python_by_default)
        _fill(ring, given, (*_RING, *_TOOLS), path, team)
        if not isinstance(listed, list):
            raise BadInput(f"{path}.seats: Give a list of seats, such as “- {{neuron: careful}}”.")
        seats = []
        for said, at in _items(listed, "neuron", f"{path}.seats"):
            seats.append(seat := Seat())
            _fill(seat, said, _SEAT, at, team, unset=["ring"])
        yield _line(ring)
        try:
            save_ring(ring, seats)
        except BadInput as error:
            raise BadInput(f"{path}.seats: {error}") from None
        yield from (f"  Note: {caution}" for caution in seat_checks.cautions(ring, seats))


def _flows(kind: type[Flow], team: Team, section: object) -> Iterator[str]:
    part, about = ("steps", "brief") if kind is Stack else ("members", "topics")
    keys = _FLOW if kind is Stack else (*_FLOW, "planner", "synthesis")
    for flow, given, path in _entries(kind, team, section):
        _only(given, (*keys, part), path)
        listed = given.pop(part, None)
        _fill(flow, given, keys, path, team)
        yield _save(flow)
        if not isinstance(listed, list):
            raise BadInput(
                f"{path}.{part}: Give a list, such as “- {{ring: analysis, {about}: …}}”."
            )
        steps: list[Step] = []
        for said, at in _items(listed, "ring", f"{path}.{part}"):
            steps.append(step := Step(flow=flow, order=min(len(steps) + 1, 1000)))
            if isinstance(topics := said.get("topics"), list):
                said["topics"] = ", ".join(_text(topic, f"{at}.topics") for topic in topics)
            _fill(step, said, ("ring", about), at, team)
        if fault := flow.fault(steps):
            raise BadInput(f"{path}.{part}: {fault}")
        flow.steps.all().delete()
        Step.objects.bulk_create(steps)


def _entries(
    kind: type[N], team: Team, section: object
) -> Iterator[tuple[N, dict[str, object], str]]:
    title = str(kind._meta.verbose_name_plural).lower().replace(" ", "_")
    if not isinstance(section, dict | None):
        raise BadInput(f"{title}: Give each one as “name: settings”.")
    for key, given in (section or {}).items():
        name = _text(key, title)
        known = kind._default_manager.filter(team=team, name=name).first()
        path = f"{title}.{name}"
        yield known or kind(team=team, name=name), _settings(given, path), path


def _items(listed: list[object], key: str, path: str) -> Iterator[tuple[dict[str, object], str]]:
    """The settings and the place of each. A name alone is the value of `key`."""
    for number, item in enumerate(listed):
        at = f"{path}[{number}]"
        yield _settings({key: item} if isinstance(item, str) else item, at), at


def _settings(value: object, path: str) -> dict[str, object]:
    if not isinstance(value, dict | None):
        raise BadInput(f"{path or 'The file'}: Expected “key: value” lines here.")
    lowered = {str(key).strip().lower(): item for key, item in (value or {}).items()}
    if len(lowered) < len(value or {}):
        raise BadInput(f"{path or 'The file'}: A key comes twice, in different letter case.")
    return {key: item for key, item in lowered.items() if item is not None}


def _only(given: Collection[str], allowed: Collection[str], path: str) -> None:
    for key in given:
        if key not in allowed:
            close = get_close_matches(key, allowed, n=1)
            hint = f"Did you mean “{close[0]}”?" if close else f"Known: {', '.join(allowed)}."
            place = f"{path}.{key}" if path else key
            raise BadInput(f"{place}: Unknown key. {hint}")


def _text(value: object, path: str) -> str:
    if isinstance(value, list | dict | set):
        raise BadInput(f"{path}: Expected one value here.")
    return storable(str(value)).strip()


def _fill(
    row: models.Model,
    given: dict[str, object],
    keys: Collection[str],
    path: str,
    team: Team,
    unset: Collection[str] = (),
) -> None:
    """Values go in as text, so that the fields' own checks refuse 2.5 wins and do not round it.

    `unset`: the fields that the row gets only when it is stored.
    """
    _only(given, keys, path)
    for key in keys:
        field = row._meta.get_field(key)
        assert isinstance(field, models.Field)
        if key not in given:
            setattr(row, field.attname, field.get_default())
            continue
        is_text = isinstance(field, models.CharField | models.TextField | models.ForeignKey)
        text = _text(given[key] if is_text else _meaning(given[key]), f"{path}.{key}")
        if isinstance(field, models.ForeignKey):
            other = field.related_model._default_manager.filter(team=team, name=text).first()
            if not other:
                noun = str(field.related_model._meta.verbose_name).lower()
                raise BadInput(f"{path}.{key}: There is no {noun} called “{text}”.")
            setattr(row, key, other)
        elif field.choices:
            if text.lower() not in (choices := dict(field.flatchoices)):
                raise BadInput(f"{path}.{key}: “{text}” is not one of: {', '.join(choices)}.")
            setattr(row, key, text.lower())
        elif isinstance(field, models.BooleanField):
            setattr(row, key, text.capitalize())
        elif field.max_length and len(text) > field.max_length:
            raise BadInput(f"{path}.{key}: This may have up to {field.max_length:,} characters.")
        else:
            setattr(row, key, text or field.get_default())
    try:
        row.full_clean(exclude=unset)
    except ValidationError as error:
        faults = (f"{path}.{key}: {' '.join(said)}" for key, said in error.message_dict.items())
        raise BadInput("\n".join(faults)) from None


def _save(row: Named) -> str:
    line = _line(row)
    row.save()
    return line


def _line(row: Named) -> str:
    """Before it is saved."""
    return f"{'Updated' if row.pk else 'Created'} {row._meta.verbose_name} {row}"
