NAME = "Plans / suppliers"


def save_task(verdion):
    settings = {"depth": "quick", "criteria": "Cheap for {{supplier}}"}
    given = {"name": NAME, "text": "Which plan for {{supplier}}?", "settings": settings}
    ring = "(ring := Ring.objects.get(name='panel'))"
    verdion.run("shell", "-c", f"SavedTask.objects.create(ring={ring}, team=ring.team, **{given})")


def test_saved_tasks_are_listed_filled_in_and_asked(verdion, panel):
    verdion.apply(panel.ring_file())
    save_task(verdion)
    listed = verdion.run("saved").stdout
    assert f"{NAME} (panel): Which plan" in listed and "Blanks: supplier" in listed
    assert "Fill in “supplier”" in verdion.run("saved", NAME, expect=2).stderr
    assert "NAME=TEXT" in verdion.run("saved", NAME, "--blank", "Acme", expect=2).stderr

    notes = verdion.write("notes.txt", "A line")
    done = verdion.report("saved", NAME, "--blank", "Supplier=A=B", "--file", notes)
    assert (done["result"], done["depth"], done["files"]) == ("consensus", "quick", [notes])
    asked = panel.asked("submit")[0]["task"]
    assert (asked["text"], asked["criteria"]) == ("Which plan for A=B?", "Cheap for A=B")
