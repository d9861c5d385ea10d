import json

import pytest

from judging.uploads import read_pairs
from rings.errors import BadInput
from rings.models import Neuron
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import BEST, down, first_shown
from tests.support.visitors import member, ring_with
from tests.tournaments.track_record.teaching import begin, calibrate, mislead
from tests.verdion_site.admin.test_admin import act
from tournaments.actions import runs, settlements
from tournaments.actions.deletion import delete_run
from tournaments.actions.outcomes import mark
from tournaments.models import Outcome, Run, Task
from tournaments.reports import records, verification
from tournaments.reports.report import markdown, report
from tournaments.scheduler.stored_runs import view_of
from tournaments.track_record import weights
from tournaments.track_record.weights import weighing_of

EQUAL = dict.fromkeys(["ann", "bob", "cy", "dee"], 1000)


@pytest.fixture
def taught(ring, panel):
    mislead(panel)
    return calibrate(ring)


def label_of(run, text):
    view = view_of(run)
    return next(p.label for p in view.standing() if view.text_of(p.label).text == text)


def test_a_ring_learns_whom_to_trust_and_runs_freeze_what_they_started_with(ring, panel):
    mislead(panel)
    earlier = start(ring)
    calibration = calibrate(ring)
    assert (calibration.status, calibration.calls) == ("finished", 40 * 4 * 2)
    assert report(drain(earlier))["solution"]["text"] == "Plan 0"

    panel.server.requests.clear()
    reported = report(play(ring))
    assert reported["solution"]["text"] == BEST
    assert reported["weights"] == {"ann": 4, "bob": 0, "cy": 0, "dee": 0}
    assert "One judge's weight decided it: ann" in reported["summary"]
    assert panel.asked("judge") == panel.asked("judge", "ann")
    assert "| ann   | 4 " in markdown(calibration)

    record = json.loads(json.dumps(records.export(calibration)))
    assert verification.verify(record) == "calibration"
    record["rows"][3]["better"] = "a"
    with pytest.raises(verification.Mismatch):
        verification.verify(record)


def test_judges_are_never_told_the_label_and_people_are_not_asked(db, panel):
    calibrate(ring_with(panel, {"ada": {}}), 2)
    assert len(panel.asked()) == 16
    assert "better" not in str(panel.asked())
    assert Outcome.objects.get().size == 2


def test_if_no_judge_beats_chance_every_run_says_so(ring, panel, owner, client):
    panel.on("judge", first_shown)
    assert "No judge of “panel” beat chance on 20" in report(calibrate(ring, 20))["summary"]
    assert weighing_of(ring).weights == EQUAL
    assert "beat chance" in client.post("/ask/forecast/", {"ring": ring.pk}).text
    assert "beat chance" in report(run := play(ring))["cautions"][0]
    assert "beat chance" in client.get(f"/runs/{run}/").text


def test_the_same_pairs_again_count_once(ring):
    calibrate(ring, 3)
    calibrate(ring, 4)
    assert (weighing_of(ring).pairs, weighing_of(ring).finding) == (4, "too_few")


def test_a_changed_neuron_starts_afresh_and_the_record_outlives_its_run(ring, panel, taught):
    delete_run(taught)
    assert (Run.objects.count(), Task.objects.count()) == (0, 0)
    assert weighing_of(ring).weights["ann"] == 4000
    ann = Neuron.objects.filter(name="ann")
    ann.update(timeout_seconds=5)
    assert weighing_of(ring).weights["ann"] == 4000
    url = ann.get().url
    ann.update(url=f"{url}?another")
    assert weighing_of(ring).weights == EQUAL
    assert "ann has another model" in weighing_of(ring).reasons[0]
    panel.on("judge", first_shown, seats=["ann?another"])
    assert calibrate(ring, 2).status == "finished"
    ann.update(url=url)
    assert weighing_of(ring).weights["ann"] == 4000


@pytest.mark.parametrize("changed", [{"model": "other"}, {"bias": "creative"}])
def test_a_models_record_is_of_its_model_and_its_prompt(changed):
    same = {"pk": 1, "kind": "model", "model": "m"}
    assert Neuron(**same).identity == Neuron(**same, max_tokens=99).identity
    assert Neuron(**same).identity != Neuron(**same | changed).identity


def test_an_admin_fixes_frees_sets_aside_and_resets(ring, taught):
    admin = member("al", "admin")

    def post(**given):
        page = admin.post(f"/teams/{ring.team_id}/rings/{ring.pk}/weights/", given, follow=True)
        return weighing_of(ring).weights, page.text

    weights, page = post(set_aside=Outcome.objects.get().pk)
    assert weights == EQUAL
    assert post(fix="bob")[0] == EQUAL
    weights, page = post(count=Outcome.objects.get().pk)
    assert (weights["ann"], weights["bob"], weights["cy"]) == (4000, 1000, 0)
    assert "1 calibration added." in page
    assert "40 of 40" in page
    assert post(free="bob")[0]["bob"] == 0
    assert "no weight to fix" in post(fix="bob")[1]
    assert post(reset="")[0] == EQUAL


def test_with_authors_recused_a_sole_good_judge_leaves_a_panel(db, panel):
    mislead(panel)
    calibrate(ring := make_ring(panel.ring_file(self_judging="recused")))
    assert all(weighing_of(ring).weights.values())


def test_the_page_says_why_a_judge_is_at_zero(ring, panel, owner, client):
    mislead(panel)
    panel.on("judge", first_shown, seats=["dee"])
    calibrate(ring, 20)
    page = client.get(f"/teams/{ring.team_id}/neurons/").text
    assert page.count("It was right in 0 of 20 votes, which is no better") == 2
    assert "It cast no vote that counts on 20 known pairs." in page
    assert report(play(ring))["solution"]["text"] == BEST


def test_weights_that_an_earlier_release_fitted_are_fitted_again(ring):
    ring.outcome_set.create(size=40, pairs={f"{n}a": {} for n in range(40)})
    stored = weighing_of(ring)
    del stored.basis["method"]
    stored.save()
    assert weighing_of(ring).reasons == ["An upgrade changed how weights are learned."]


def test_a_failure_pauses_the_whole_calibration_and_going_on_without_lasts(ring, panel):
    panel.on("judge", down, seats=["dee"])
    run = calibrate(ring, 45)
    assert run.status == "paused"
    assert "dee failed" in run.cause
    assert not Run.objects.filter(status="running")
    runs.resume_run(run, without=["dee"])
    panel.server.requests.clear()
    reported = report(drain(run))
    assert (reported["status"], list(reported["judges"])) == ("finished", ["ann", "bob", "cy"])
    assert reported["gaps"][0]["count"] == 90
    assert not panel.asked(seat="dee")


def test_budget_and_cancelling_belong_to_the_whole(ring):
    run = calibrate(ring, 5, budget_calls=12)
    assert (run.pause, run.calls) == ("budget", 12)
    runs.resume_run(run, budget_calls=100)
    assert (drain(run).status, run.calls) == ("finished", 40)
    runs.cancel_run((other := begin(ring, 3)).children.first())
    assert (drain(other).status, other.calls) == ("cancelled", 0)
    assert Outcome.objects.count() == 1


def test_only_people_make_outcomes_by_marking_and_settling(ring, panel, owner, client):
    mislead(panel)
    run = play(ring)
    assert weighing_of(ring).pairs == 0
    client.post(f"/runs/{run}/mark/", {"right": label_of(run, BEST)})
    ann, *others = weighing_of(ring).judges
    assert sum(judge["wrong"] for judge in others) > 0
    assert ann["wrong"] == sum(judge["right"] for judge in others) == 0
    assert (Outcome.objects.get().right, weighing_of(ring).weights) == (False, EQUAL)
    assert (
        "Pick the position" in client.post(f"/runs/{run}/mark/", {"right": "Z"}, follow=True).text
    )
    client.post(f"/runs/{run}/mark/", {"right": ""})
    assert weighing_of(ring).pairs == 0

    panel.on("judge", first_shown)
    settlements.choose_position(split := play(ring), owner, "A")
    assert weighing_of(ring).reasons == ["1 settled escalation added."]
    mark(split, owner, "B")
    assert Outcome.objects.values_list("source", "position").get() == ("marked", "B")
    mark(split, owner, "")
    assert Outcome.objects.values_list("source", "position").get() == ("settled", "A")


def test_the_page_shows_habits_and_the_seat_that_adds_nothing(ring, panel, taught, owner, client):
    for seed in range(28):
        play(ring, seed=seed)
    shown = client.get(f"/teams/{ring.team_id}/neurons/").context
    seats = {seat.name: seat for seat in shown["seats"]}
    assert [name for name, seat in seats.items() if seat.idle] == ["bob", "cy"]
    assert (seats["dee"].wins.hits, seats["dee"].wins.of, seats["ann"].say) == (28, 28, 100)
    assert (seats["ann"].flips.hits, seats["ann"].flips.of) == (0, 28 * 6)
    assert seats["bob"].calls == 28 * 4  # A draft, a revision, and a no to combining and mapping.


def test_self_preference_and_failures_are_counted(ring, panel, owner, client):
    def loyal(seat, request):
        return {"verdict": "a" if request["a"]["text"] < request["b"]["text"] else "b"}

    panel.on("judge", loyal, seats=["ann"])
    panel.on("submit", down, {"text": "Plan 0"}, seats=["ann"])
    panel.on("judge", first_shown, seats=["bob"])
    ring.seats.filter(neuron__name__in=["ann", "bob"]).update(weight="1.2")
    for seed in range(3):
        play(ring, seed=seed)
    ann, bob, *_ = client.get(f"/teams/{ring.team_id}/neurons/").context["seats"]
    assert (ann.own.percent, ann.peers.percent, ann.failures.hits) == (100, 0, 1)
    assert bob.flips.percent == 100


def test_a_calibration_can_go_on_with_one_judge(ring, panel):
    panel.on("judge", down, seats=["bob", "cy", "dee"])
    runs.resume_run(run := calibrate(ring, 2), without=["bob", "cy", "dee"])
    assert list(report(drain(run))["judges"]) == ["ann"]


def test_a_finished_calibration_keeps_the_weights_that_it_found(ring, taught, owner, client):
    before = markdown(taught), client.get(f"/runs/{taught}/").context["judges"]
    weights.reset(ring)
    assert weighing_of(ring).weights == EQUAL
    assert (markdown(taught), client.get(f"/runs/{taught}/").context["judges"]) == before


def test_a_reset_brings_back_the_configured_weight_and_keeps_the_routing(ring, taught):
    ring.outcome_set.create(
        source=Outcome.Source.SETTLED, topic="law", right=True, size=0, pairs={}
    )
    weights.fix_weight(ring, "ann", True)
    assert weighing_of(ring).weights["ann"] == 4000
    weights.reset(ring)
    assert (weighing_of(ring).weights, weights.record_by_topic(ring)) == (EQUAL, {"law": (1, 1)})


def test_a_stack_made_from_a_ring_starts_with_its_weights(ring, taught, owner, client):
    act(client, "ring", "stack", [ring])
    made = ring.team.called("panel proposal").rings()
    assert [weighing_of(each).weights for each in made] == [weighing_of(ring).weights] * 3


def test_a_pair_of_identical_texts_is_refused():
    with pytest.raises(BadInput, match="Line 2: “a” and “b” are the same text"):
        read_pairs(b"task,a,b,better\nWhich?,Same,Same,a\n")
