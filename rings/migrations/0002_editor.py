import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rings", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="ring",
            name="combine",
            field=models.BooleanField(
                default=True,
                help_text="After a Consensus, an editor writes one answer from all drafts. "
                "It goes out only if the judges prefer it to the winning draft.",
            ),
        ),
        migrations.AddField(
            model_name="ring",
            name="editor",
            field=models.ForeignKey(
                blank=True,
                help_text="The model or program that combines and maps the drafts. "
                "If empty, the winning draft's author combines, and the heaviest seat maps.",
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="rings.neuron",
            ),
        ),
    ]
