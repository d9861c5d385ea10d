from django.db import migrations, models


# `scheduler/endings.py` fills in the runs that have ended, after the last migration.
class Migration(migrations.Migration):
    dependencies = [("tournaments", "0013_estimated_costs")]

    operations = [
        migrations.AddField(
            model_name="run", name="facts", field=models.JSONField(blank=True, null=True)
        ),
        migrations.AlterField(
            model_name="run", name="rules", field=models.PositiveSmallIntegerField(default=3)
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("ended_at__isnull", False), ("facts__isnull", True)),
                fields=["id"],
                name="runs_unstored",
            ),
        ),
    ]
