"""Whom a team can seat: its connected models, each with any bias, and its programs and people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from copy import copy
from itertools import cycle

from rings.config.connected_ring import neuron_name
from rings.models import Neuron, Seat, Team

_SETTINGS = [f.attname for f in Neuron._meta.fields if f.name not in ("id", "name", "bias")]


class Roster:
    def __init__(self, team: Team) -> None:
        self.neurons = list(team.neuron_set.select_related("provider").order_by("pk"))
        self._firsts: dict[object, Neuron] = {}
        for neuron in self.neurons:
            self._firsts.setdefault(_settings(neuron), neuron)

    def choices(self, kinds: Collection[str]) -> list[Neuron]:
        """Neurons that differ only in name and bias are one model, and the oldest stands for it."""
        return [neuron for neuron in self._firsts.values() if neuron.kind in kinds]

    def choice_for(self, neuron: Neuron) -> Neuron:
        return self._firsts[_settings(neuron)]

    def label(self, choice: Neuron) -> str:
        """No longer than it takes to tell it from the others."""
        if choice.kind != "model":
            return choice.name
        alike = [each for each in self.choices(["model"]) if each.model == choice.model]
        if len(alike) == 1:
            return choice.model
        if sum(each.provider_id == choice.provider_id for each in alike) == 1:
            return f"{choice.model} at {choice.provider}"
        return f"{choice.model}, set up as “{choice}”"

    def varied_models(self) -> list[Neuron]:
        """Each model once, with the providers taking turns."""
        turns, ranked = Counter[int | None](), dict[str, tuple[int, Neuron]]()
        for neuron in self.choices(["model"]):
            if neuron.model not in ranked:
                turns[neuron.provider_id] += 1
                ranked[neuron.model] = turns[neuron.provider_id], neuron
        return [neuron for _, neuron in sorted(ranked.values(), key=lambda pair: pair[0])]

    def seats_for(self, biases: Sequence[str]) -> list[Seat]:
        """One for each bias, on as many different models as there are. None without a model."""
        wanted = list(zip(cycle(self.varied_models()), biases, strict=False))
        return [Seat(neuron=neuron) for neuron in self.neurons_for(wanted)]

    def neurons_for(
        self, wanted: Sequence[tuple[Neuron, str]], seated: Collection[Neuron] = ()
    ) -> list[Neuron]:
        """For each choice and bias, a neuron that the team has, or else one that is not stored.

        A neuron is never changed, since other Rings may seat it. Those `seated` come first, so
        that a seat which is left alone keeps its track record.
        """
        spare = sorted(self.neurons, key=lambda neuron: neuron not in seated)
        taken, found = {neuron.name for neuron in self.neurons}, []
        for choice, bias in wanted:
            alike = (each for each in spare if _settings(each) == _settings(choice))
            if choice.kind != "model":
                found.append(choice)
            elif known := next((n for n in alike if n.bias.split() == bias.split()), None):
                spare.remove(known)
                found.append(known)
            else:
                found.append(new := _with_bias(choice, bias, taken))
                taken.add(new.name)
        return found


def _with_bias(choice: Neuron, bias: str, taken: Collection[str]) -> Neuron:
    made = copy(choice)
    made.pk, made.bias, made._state.adding = None, bias.strip(), True
    made.name = neuron_name(choice.model, bias, taken)
    return made


def _settings(neuron: Neuron) -> object:
    if neuron.kind != "model":
        return neuron.pk
    return tuple(getattr(neuron, name) for name in _SETTINGS)
