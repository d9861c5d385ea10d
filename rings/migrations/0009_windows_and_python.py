from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import migrations, models


def unset_unused_windows(apps, schema_editor):
    """Every neuron had this figure unless it was changed, and only Ollama went by it."""
    neurons = apps.get_model("rings", "Neuron").objects.filter(context_tokens=16384)
    neurons.exclude(provider__api="ollama").update(context_tokens=None)


class Migration(migrations.Migration):
    dependencies = [("rings", "0008_estimated_costs")]

    operations = [
        migrations.AddField(
            "provider", "windows", models.JSONField(blank=True, default=dict, editable=False)
        ),
        migrations.AddField(
            "ring", "python_by_default", models.BooleanField(default=False, editable=False)
        ),
        migrations.AlterField(
            "ring", "python_by_default", models.BooleanField(default=True, editable=False)
        ),
        migrations.AlterField(
            "ring",
            "python",
            models.BooleanField(
                default=True,
                help_text="In a sandbox, for sums, dates and the task's tables.",
                verbose_name="authors may run Python",
            ),
        ),
        migrations.AlterField(
            "ring",
            "judges_python",
            models.BooleanField(
                default=True,
                help_text="Up to twice for each ballot.",
                verbose_name="judges may run Python",
            ),
        ),
        migrations.AlterField(
            "neuron",
            "context_tokens",
            models.PositiveIntegerField(
                blank=True,
                null=True,
                help_text="Its context window, half of which files may fill. "
                "Leave it empty to go by the provider's list or the price list.",
                validators=[MinValueValidator(512), MaxValueValidator(2_000_000)],
            ),
        ),
        migrations.RunPython(unset_unused_windows, migrations.RunPython.noop),
    ]
