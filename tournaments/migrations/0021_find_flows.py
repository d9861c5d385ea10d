"""Earlier releases knew a run's Stack or Cluster only by its name."""

from django.db import migrations


def find_flows(apps, editor):
    database = editor.connection.alias
    runs = apps.get_model("tournaments", "Run").objects.using(database)
    for flow in apps.get_model("rings", "Flow").objects.using(database):
        runs.filter(kind="flow", parent=None, team=flow.team_id, ring_name=flow.name).update(flow=flow)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0020_flows_and_words")]
    operations = [migrations.RunPython(find_flows, migrations.RunPython.noop)]
