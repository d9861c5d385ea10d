import codecs
import json
from decimal import Decimal

import pytest
import yaml

from rings.config import ring_file
from rings.errors import BadInput
from rings.models import Neuron, Provider, Ring, Seat, Team

FILE = """\
providers:
  local: {api: ollama, base_url: "http://127.0.0.1:11434", max_concurrency: 1}
  hosted: {preset: groq, api_key_env: HOSTED_KEY}
neurons:
  careful: {kind: model, provider: hosted, model: some-model, bias: conservative}
  bold: {kind: model, provider: local, model: "smollm2:1.7b", bias: creative}
  checker: {kind: http, url: "http://127.0.0.1:9000/"}
  two-opt: {kind: python, program: two-opt}
rings:
  analysis:
    purpose: Rigorous analysis, café style
    wins: 2
    rounds: 3
    seats:
      - {neuron: careful}
      - bold
      - {neuron: two-opt, judges: false}
      - {neuron: checker, submits: false, weight: 0.7}
"""


def apply(content):
    content = content.encode() if isinstance(content, str) else content
    return ring_file.apply(Team.default(), ring_file.read(content))


def stored():
    seats = Seat.objects.values_list("ring", "neuron__name", "submits", "judges", "weight")
    return [list(model.objects.values()) for model in (Provider, Neuron, Ring)] + [list(seats)]


def test_a_file_creates_what_it_describes(db):
    assert "Created ring analysis" in apply(FILE)
    assert [seat[1:] for seat in stored()[3]] == [
        ("careful", True, True, 1),
        ("bold", True, True, 1),
        ("two-opt", True, False, 1),
        ("checker", False, True, Decimal("0.7")),
    ]
    hosted = Neuron.objects.get(name="careful").provider
    assert (hosted.api, hosted.base_url) == ("openai", "https://api.groq.com/openai/v1")


def test_applying_again_updates_and_keeps_a_stored_key(db):
    apply(FILE)
    Provider.objects.update(sealed_key="sealed")
    lines = apply(FILE.replace(", bias: creative", "").replace("rounds: 3", "rounds: 2"))
    assert "Updated ring analysis" in lines
    assert (Ring.objects.get().rounds, Neuron.objects.get(name="bold").bias) == (2, "")
    assert set(Provider.objects.values_list("sealed_key", flat=True)) == {"sealed"}


@pytest.mark.parametrize(
    "saved",
    [
        FILE.replace("\n", "\r\n"),
        codecs.BOM_UTF8 + FILE.encode(),
        FILE.encode("utf-16"),
        f"# Our Rings\n---\n\n{FILE}\n\n",
        FILE.replace("kind: model", "Kind: Model").replace("ollama", "Ollama"),
        FILE.replace("false", "No").replace("wins: 2", 'wins: "2"'),
        FILE.replace("0.7", "0.70000").replace("wins: 2", "wins: 2\n    web: off\n    mcp: off"),
        json.dumps(yaml.safe_load(FILE), indent="\t"),
    ],
    ids=["crlf", "bom", "utf-16", "title", "case", "spellings", "off", "json-with-tabs"],
)
def test_a_file_as_people_save_it_reads_the_same(db, saved):
    apply(FILE)
    clean = stored()
    apply(saved)
    assert stored() == clean


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("rings:", "ring:", "ring: Unknown key. Did you mean “rings”?"),
        ("api: ollama", "api: llama", "providers.local.api: “llama” is not one of"),
        ("api_key_env: HOSTED_KEY", "api_key_env: sk-1", "hosted.api_key_env: Give the variable's"),
        ("HOSTED_KEY", "gsk_aB3dE6gH9jK2", "hosted.api_key_env: Give the variable's name"),
        ("api_key_env", "api_key", "hosted.api_key: A key does not belong in a file"),
        ("max_concurrency: 1", "max_concurrency: 0", "providers.local.max_concurrency: "),
        ("http://127.0.0.1:9000/", "127.0.0.1:9000", "neurons.checker.url: Give a full address"),
        ("provider: hosted", "provider: hostd", "careful.provider: There is no provider called"),
        ("model: some-model, ", "", "neurons.careful.model: "),
        ("bias: creative", "bais: creative", "neurons.bold.bais: Unknown key"),
        ("bias: creative", "input_price: 1", "neurons.bold.output_price: Give both"),
        ("kind: http", "kind: oracle", "neurons.checker.kind: “oracle” is not one of"),
        ("program: two-opt", "program: os.system", "two-opt.program: Name an installed program"),
        ("  bold:", "  careful:", "Line 6: “careful” comes twice"),
        ("wins: 2", "wins: 1", "rings.analysis.wins: With 3 rounds, wins must be from 2 to 3"),
        ("wins: 2", "wins: 2.5", "rings.analysis.wins: "),
        ("wins: 2", "wins: [2]", "rings.analysis.wins: Expected one value"),
        ("- bold", "- bald", "seats[1].neuron: There is no neuron called “bald”"),
        ("- bold", "- careful", "rings.analysis.seats: “careful” has 2 seats"),
        ("- bold", "- {weight: 1}", "rings.analysis.seats[1].neuron: "),
        ("weight: 0.7", "weight: -1", "rings.analysis.seats[3].weight: "),
        ("weight: 0.7", "weight: .nan", "rings.analysis.seats[3].weight: "),
        ("weight: 0.7", "weight: 0", "rings.analysis.seats: A Ring needs at least 3 judges"),
        ("judges: false", "judges: maybe", "rings.analysis.seats[2].judges: "),
        ("    wins", "\twins", "line 12"),
        ("wins: 2", "wins: !!python/name:os.getcwd", "not valid YAML"),
    ],
)
def test_a_wrong_file_names_the_key_and_changes_nothing(db, right, wrong, message):
    apply(FILE.replace("11434", "11435"))
    before = stored()
    with pytest.raises(BadInput) as caught:
        apply(FILE.replace(right, wrong))
    assert message in str(caught.value)
    assert stored() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "describes no providers"),
        ("- a list", "Expected “key: value” lines"),
        ("[" * 50_000, "nested too deeply"),
        (FILE.encode("cp1252"), "not valid YAML"),
    ],
    ids=["empty", "list", "deep", "cp1252"],
)
def test_what_is_no_ring_file_is_refused(db, content, message):
    with pytest.raises(BadInput, match=message):
        apply(content)


@pytest.mark.parametrize("word", ["no", "007", "3.10", "12:30", "2027-02-30"])
def test_a_word_that_yaml_takes_for_something_else_stays_as_written(db, word):
    settings = f"headers: {{a: {word}}}, models: {{{word}: {{window: 32_000, schemas: no}}}}"
    text = FILE.replace("api_key_env: HOSTED_KEY", settings)
    for name in "some-model", "careful", "Rigorous analysis, café style":
        text = text.replace(name, word)
    apply(text)
    neuron = Ring.objects.get(purpose=word).seating()[0].neuron
    assert (neuron.name, neuron.model, neuron.provider.headers()) == (word, word, {"a": word})
    assert neuron.provider.overrides == {word: {"window": 32_000, "schemas": False}}


def test_json_keeps_a_character_that_it_writes_as_two_escapes(db):
    apply(json.dumps(yaml.safe_load(FILE.replace("café", "🚲"))))
    assert Ring.objects.get().purpose == "Rigorous analysis, 🚲 style"


def test_a_ring_cannot_seat_another_teams_neuron(db):
    apply(FILE)
    document = {"rings": {"theirs": {"seats": ["careful", "bold", "checker"]}}}
    with pytest.raises(BadInput, match="no neuron called “careful”"):
        ring_file.apply(Team.objects.create(name="other"), document)
