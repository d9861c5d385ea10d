from django.db import migrations


def fill_in(apps, schema_editor):
    def stored(name):
        return apps.get_model("tournaments", name).objects.using(schema_editor.connection.alias)

    stored("Outcome").filter(counts=False).update(routes=False)
    for settled in stored("Settlement").filter(way="chosen").select_related("run"):
        outcome = settled.run.outcome or {}
        if position := outcome.get("positions", {}).get(settled.position):
            chosen = outcome["solutions"][position["solution"]]
            answer = f"{chosen['answer'] or ''}\n{chosen['text']}"
            stored("Run").filter(pk=settled.run_id).update(answer=answer)
    # These Rejections were carried on in a run that has since been deleted.
    stranded = stored("Settlement").exclude(way="chosen").filter(next_run=None)
    for settled in stranded:
        stored("Event").create(
            run_id=settled.run_id,
            at=settled.at,
            user_id=settled.user_id,
            action="carried it on in a run, now deleted.",
            detail=settled.note,
        )
    stranded.delete()


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0005_turns_and_passages")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
