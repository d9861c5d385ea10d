import django.core.validators
from django.db import migrations, models


def unset_usual_caps(apps, schema_editor):
    """Every neuron had this figure unless it was changed, and it is too little for thinking."""
    apps.get_model("rings", "Neuron").objects.filter(max_tokens=8192).update(max_tokens=None)


class Migration(migrations.Migration):

    dependencies = [
        ('rings', '0011_keepers'),
    ]

    operations = [
        migrations.CreateModel(
            name='PriceList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.TextField()),
                ('reader', models.CharField(max_length=50)),
                ('stored_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.RemoveField(
            model_name='provider',
            name='windows',
        ),
        migrations.AddField(
            model_name='provider',
            name='overrides',
            field=models.JSONField(blank=True, default=dict, editable=False),
        ),
        migrations.AddField(
            model_name='provider',
            name='profiles',
            field=models.JSONField(blank=True, default=dict, editable=False),
        ),
        migrations.AlterField(
            model_name='neuron',
            name='context_tokens',
            field=models.PositiveIntegerField(blank=True, help_text="Its context window, half of which files may fill. Leave it empty to go by the model's profile.", null=True, validators=[django.core.validators.MinValueValidator(512), django.core.validators.MaxValueValidator(2000000)]),
        ),
        migrations.AlterField(
            model_name='neuron',
            name='effort',
            field=models.CharField(blank=True, choices=[('none', 'None'), ('low', 'Low'), ('medium', 'Medium'), ('high', 'High')], help_text='How hard a reasoning model thinks. Room for that is added to the cap.', max_length=10),
        ),
        migrations.AlterField(
            model_name='neuron',
            name='judging_effort',
            field=models.CharField(blank=True, choices=[('none', 'None'), ('low', 'Low'), ('medium', 'Medium'), ('high', 'High')], help_text='Its effort as a judge. Leave it empty for the same as when it writes.', max_length=10),
        ),
        migrations.AlterField(
            model_name='neuron',
            name='max_tokens',
            field=models.PositiveIntegerField(blank=True, help_text="The cap on a reply, reasoning included. Doubled once if a reply is cut off. Leave it empty for as much as the model's profile allows, up to 64,000.", null=True, validators=[django.core.validators.MinValueValidator(16), django.core.validators.MaxValueValidator(500000)]),
        ),
        migrations.AlterField(
            model_name='neuron',
            name='sees_pictures',
            field=models.BooleanField(blank=True, help_text="If this is unknown, the model's profile decides.", null=True),
        ),
        migrations.RunPython(unset_usual_caps, migrations.RunPython.noop),
    ]
