"""The editor's form: a Ring's settings, with a row for each seat."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from decimal import Decimal
from typing import Any

from django import forms
from django.forms.models import model_to_dict
from django.http import QueryDict

from rings.config import seat_checks
from rings.config.connected_ring import BIASES
from rings.config.roster import Roster
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Neuron, Ring, Seat
from rings.security.tokens import digest
from verdion_site.pages.forms import Address, InviteeForm, Prose

_GROUPS = {"Models": ["model"], "Programs": ["python", "http"], "People": ["human"]}
_ROUNDS = [(1, 1), (2, 2), (2, 3), (3, 5), (4, 7), (5, 9)]
_JOBS = {"both": (True, True), "submit": (True, False), "judge": (False, True)}
_NEWCOMER = "human-new"
_TOOLS = ["python", "judges_python", "fetch", "web", "mcp", "steps"]


class SeatForm(forms.Form):
    who = forms.TypedChoiceField(label="Who", required=False, empty_value=None)
    bias = Prose(1, "None", required=False, max_length=Neuron.bias.field.max_length)
    job = forms.ChoiceField(
        choices=[("both", "Submit and judge"), ("submit", "Submit"), ("judge", "Judge")],
        initial="both",
    )
    weight = Seat.weight.field.formfield(min_value=0, max_value=100, show_hidden_initial=False)
    email = Address()
    name = InviteeForm.base_fields["name"]
    deadline_hours = InviteeForm.base_fields["deadline_hours"]

    def __init__(self, roster: Roster, data: QueryDict | None, **options: Any) -> None:
        super().__init__(data, use_required_attribute=False, **options)
        who: Any = self.fields["who"]
        groups = {title: roster.choices(kinds) for title, kinds in _GROUPS.items()}
        self.choices = {_key(each): each for group in groups.values() for each in group}
        who.coerce = self.choices.get
        who.choices = [("", "Nobody")] + [
            (title, [(_key(each), roster.label(each)) for each in group])
            for title, group in groups.items()
            if group
        ]
        who.choices = [*who.choices, (_NEWCOMER, "Someone new, by e-mail")]
        self.fields["email"].required = self["who"].value() == _NEWCOMER
        self.fields["deadline_hours"].required = False
        who.error_messages["invalid_choice"] = "That one is no longer there. Choose another."
        self.fields["weight"].widget.attrs["step"] = "any"

    @property
    def is_taken(self) -> bool:
        return bool(self["who"].value())

    def clean(self) -> dict[str, Any]:
        """A box that the page hides for this kind of seat cannot be at fault."""
        who = self["who"].value()
        hidden = [] if who == _NEWCOMER else ["email", "name"]
        for name in hidden if who.startswith("human-") else [*hidden, "deadline_hours"]:
            self.errors.pop(name, None)
        return self.cleaned_data


class RingForm(forms.ModelForm):  # type: ignore[type-arg]
    race = forms.ChoiceField(
        label="Rounds that an answer must win", help_text="More rounds leave less to luck."
    )
    criteria = Prose(
        3,
        required=False,
        max_length=Ring.criteria.field.max_length,
        help_text="What makes a solution good, unless a task brings its own.",
    )
    example = Prose(
        3,
        required=False,
        max_length=Ring.example.field.max_length,
        label="Example task",
        help_text="Ask offers to fill it in.",
    )
    version = forms.CharField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Ring
        fields = [
            *("name", "purpose", "criteria", "example", "revision", "combine", "self_judging"),
            *(
                "answer_form",
                "editor",
                "auditor",
                *_TOOLS,
                "on_failure",
                "budget_usd",
                "budget_calls",
            ),
        ]
        labels = {
            "revision": "Authors may revise between rounds",
            "combine": "Combine the drafts into one answer",
            "self_judging": "Judging one's own work",
            "on_failure": "If a neuron keeps failing",
            "fetch": "Authors may open links",
        }
        help_texts = {"purpose": "What it is for. Its neurons are told this too."}
        widgets = {"mcp": forms.Textarea({"rows": 2})}

    def __init__(self, ring: Ring, data: QueryDict | None) -> None:
        self.roster, self.seated = Roster(ring.team), ring.seating() if ring.pk else []
        self.stored_version = _version(ring, self.seated)
        initial = {"race": f"{ring.wins} of {ring.rounds}", "version": self.stored_version}
        super().__init__(data, instance=copy(ring), initial=initial)
        fields: Any = self.fields
        races = sorted({*_ROUNDS, (ring.wins, ring.rounds)})
        fields["answer_form"].required = False
        fields["race"].choices = [(f"{wins} of {rounds}",) * 2 for wins, rounds in races]
        for post, empty in ("editor", "Chosen for each run"), ("auditor", "None"):
            fields[post].queryset = ring.team.neuron_set.exclude(kind="human")
            fields[post].empty_label = empty
        fields["web"].queryset = ring.team.searchservice_set.all()
        fields["web"].empty_label = "No search"
        if not fields["web"].queryset.exists():
            del fields["web"]
        if not (ring.mcp or ring.team.mcpserver_set.exists()):
            del fields["mcp"]
        shown = []
        if data is None:
            shown = [self._row_of(seat) for seat in self.seated or self.roster.seats_for(BIASES)]
        self.rows = [self._row(n, data, shown) for n in range(seat_checks.SIZES[-1])]

    @property
    def tools(self) -> list[forms.BoundField]:
        return [self[name] for name in _TOOLS if name in self.fields]

    def clean(self) -> dict[str, Any]:
        super().clean()
        if race := self.cleaned_data.get("race"):
            self.instance.wins, self.instance.rounds = map(int, race.split(" of "))
        return self.cleaned_data

    def seats(self) -> list[Seat]:
        """Gives unsaved seats, which keep what the rows do not show, such as a fixed weight."""
        rows = [row for row in self.rows if row.is_bound]
        for number, row in enumerate(rows, 1):
            for field in (field for field in row if field.errors):
                raise BadInput(f"Seat {number}. {field.label}: {field.errors[0]}")
        given = [row.cleaned_data for row in rows]
        before = {seat.neuron: seat for seat in self.seated}
        neurons = self.roster.neurons_for(
            [(each["who"] or self._find_person(each), each["bias"]) for each in given], [*before]
        )
        seats = []
        for neuron, each in zip(neurons, given, strict=True):
            seat = copy(before[neuron]) if neuron.pk and neuron in before else Seat(neuron=neuron)
            # A Ring's seats are in the order in which they were stored.
            seat.pk, seat.weight = None, each["weight"]
            seat.submits, seat.judges = _JOBS[each["job"]]
            if neuron.kind == "human":
                seat.deadline_hours = each["deadline_hours"] or seat.deadline_hours
            seats.append(seat)
        return seats

    def _find_person(self, given: dict[str, Any]) -> Neuron:
        """Gives the team's neuron for the address in a row, or else one that is not stored."""
        neurons, email = self.roster.neurons, given["email"]
        if known := next((n for n in neurons if n.kind == "human" and n.email == email), None):
            return known
        taken = {neuron.name for neuron in neurons}
        return Invitee(email, given["name"]).seat(self.instance, taken).neuron

    def _row(self, number: int, data: QueryDict | None, shown: list[dict[str, Any]]) -> SeatForm:
        prefix = f"seat{number + 1}"
        if data is None:
            initial = shown[number] if number < len(shown) else {}
            return SeatForm(self.roster, None, prefix=prefix, initial=initial)
        return SeatForm(self.roster, data if data.get(f"{prefix}-who") else None, prefix=prefix)

    def _row_of(self, seat: Seat) -> dict[str, Any]:
        jobs = {does: job for job, does in _JOBS.items()}
        return {
            "who": _key(self.roster.choice_for(seat.neuron)),
            "bias": seat.neuron.bias,
            "job": jobs.get((seat.submits, seat.judges), "both"),
            "weight": f"{Decimal(seat.weight).normalize():f}",
            "deadline_hours": seat.deadline_hours,
        }


def _key(choice: Neuron) -> str:
    """A key holds the kind, by which the page hides the bias of whatever is no model."""
    return f"{choice.kind}-{choice.pk}"


def _version(ring: Ring, seats: Sequence[Seat]) -> str:
    """The version changes when the stored Ring does."""
    rows = [ring, *seats] if ring.pk else []
    return digest(repr([model_to_dict(row, exclude=["id"]) for row in rows]))
