import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('tournaments', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Call',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attempt', models.PositiveIntegerField()),
                ('ended_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('seconds', models.FloatField()),
                ('input_tokens', models.PositiveBigIntegerField(blank=True, null=True)),
                ('output_tokens', models.PositiveBigIntegerField(blank=True, null=True)),
                ('cost', models.DecimalField(blank=True, decimal_places=8, max_digits=15, null=True)),
                ('failure', models.TextField(blank=True)),
                ('request', models.TextField(blank=True)),
                ('response', models.TextField(blank=True)),
                ('assignment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='calls', to='tournaments.assignment')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('assignment', 'attempt'), name='one_call')],
            },
        ),
    ]
