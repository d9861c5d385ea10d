import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('rings', '0011_keepers'),
        ('tournaments', '0019_triage'),
    ]

    operations = [
        migrations.AddField(
            model_name='run',
            name='flow',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='rings.flow'),
        ),
        migrations.AddField(
            model_name='run',
            name='words',
            field=models.TextField(blank=True),
        ),
    ]
