import django.db.models.deletion
import django.utils.timezone
import tournaments.models.outside
import tournaments.models.runs
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('rings', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(default=tournaments.models.runs.new_code, max_length=32, unique=True)),
                ('ref', models.TextField(blank=True)),
                ('kind', models.CharField(default='tournament', max_length=20)),
                ('subject', models.JSONField(blank=True, default=dict)),
                ('key', models.CharField(blank=True, max_length=120)),
                ('reply', models.JSONField(blank=True, null=True)),
                ('ring_name', models.CharField(max_length=64)),
                ('purpose', models.TextField(blank=True)),
                ('rules', models.PositiveSmallIntegerField(default=1)),
                ('seed', models.BigIntegerField()),
                ('frozen_spec', models.JSONField()),
                ('lineup', models.JSONField()),
                ('panels', models.JSONField(blank=True, default=dict)),
                ('on_failure', models.CharField(choices=[('pause', 'Pause the run'), ('continue', 'Go on without that neuron')], max_length=10)),
                ('status', models.CharField(choices=[('running', 'Running'), ('paused', 'Paused'), ('cancelled', 'Cancelled'), ('finished', 'Finished')], default='running', max_length=10)),
                ('stage', models.CharField(blank=True, max_length=40)),
                ('pause', models.CharField(blank=True, choices=[('failure', 'A neuron failed'), ('too_few', 'Too few neurons are left'), ('budget', 'The budget is spent'), ('cap', "The team's monthly cap is reached"), ('asked', 'Paused by hand')], max_length=10)),
                ('cause', models.TextField(blank=True)),
                ('without', models.JSONField(blank=True, default=dict)),
                ('declined', models.JSONField(blank=True, default=list)),
                ('driver', models.CharField(blank=True, max_length=32)),
                ('budget_usd', models.DecimalField(decimal_places=2, max_digits=8)),
                ('budget_calls', models.PositiveIntegerField()),
                ('calls', models.PositiveIntegerField(default=0)),
                ('unpriced_calls', models.PositiveIntegerField(default=0)),
                ('input_tokens', models.PositiveBigIntegerField(default=0)),
                ('output_tokens', models.PositiveBigIntegerField(default=0)),
                ('cost', models.DecimalField(decimal_places=8, default=Decimal('0'), max_digits=15)),
                ('result', models.CharField(blank=True, max_length=16)),
                ('outcome', models.JSONField(blank=True, null=True)),
                ('answer', models.TextField(blank=True)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('changed_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(blank=True, null=True)),
                ('follows_up', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='follow_ups', to='tournaments.run')),
                ('owner', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('parent', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='children', to='tournaments.run')),
                ('ring', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='rings.ring')),
                ('root', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='tournaments.run')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team')),
            ],
        ),
        migrations.CreateModel(
            name='Outcome',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(choices=[('calibration', 'Calibration'), ('settled', 'Settled escalation'), ('marked', 'Marked run')], max_length=12)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('counts', models.BooleanField(default=True)),
                ('position', models.CharField(blank=True, max_length=8)),
                ('right', models.BooleanField(blank=True, null=True)),
                ('topic', models.CharField(blank=True, max_length=64)),
                ('size', models.PositiveIntegerField()),
                ('pairs', models.JSONField()),
                ('ring', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='rings.ring')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('run', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='known', to='tournaments.run')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Memory',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('statement', models.TextField()),
                ('certainty', models.CharField(max_length=10)),
                ('provenance', models.JSONField()),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('contradiction', models.TextField(blank=True)),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('contradicted_in', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tournaments.run')),
                ('run', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='memories', to='tournaments.run')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('who', models.CharField(blank=True, max_length=64)),
                ('action', models.CharField(max_length=40)),
                ('detail', models.TextField(blank=True)),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='tournaments.run')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('message_id', models.CharField(default=tournaments.models.outside.new_message_id, max_length=32)),
                ('event', models.CharField(max_length=20)),
                ('body', models.TextField()),
                ('state', models.CharField(choices=[('owed', 'Sending'), ('sent', 'Delivered'), ('failed', 'Not delivered')], db_index=True, default='owed', max_length=10)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('cause', models.TextField(blank=True)),
                ('webhook', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.webhook')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='tournaments.run')),
            ],
            options={
                'verbose_name': 'webhook delivery',
                'verbose_name_plural': 'webhook deliveries',
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='tournaments.run')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('family', models.BigIntegerField()),
                ('key', models.CharField(max_length=120)),
                ('work', models.CharField(max_length=10)),
                ('seat', models.CharField(max_length=64)),
                ('wave', models.CharField(max_length=120)),
                ('lane', models.CharField(max_length=40)),
                ('slots', models.PositiveSmallIntegerField()),
                ('state', models.CharField(choices=[('owed', 'Owed'), ('working', 'Working'), ('awaited', 'Awaited'), ('away', 'Away'), ('failed', 'Failed'), ('done', 'Done'), ('dropped', 'Dropped')], default='owed', max_length=10)),
                ('since', models.DateTimeField(default=django.utils.timezone.now)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempt', models.PositiveIntegerField(default=0)),
                ('failures', models.PositiveSmallIntegerField(default=0)),
                ('cause', models.TextField(blank=True)),
                ('repair', models.JSONField(blank=True, default=dict)),
                ('cost', models.DecimalField(decimal_places=8, default=Decimal('0'), max_digits=15, null=True)),
                ('told', models.PositiveSmallIntegerField(choices=[(0, 'Not Yet'), (1, 'Once'), (2, 'Reminded')], default=0)),
                ('reply', models.JSONField(blank=True, null=True)),
                ('brief', models.JSONField()),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='tournaments.run')),
            ],
        ),
        migrations.CreateModel(
            name='Settlement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('way', models.CharField(choices=[('chosen', 'A person chose'), ('passed', 'Passed to another Ring'), ('rerun', 'Run again')], max_length=10)),
                ('position', models.CharField(blank=True, max_length=8)),
                ('note', models.TextField(blank=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('next_run', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='follows', to='tournaments.run')),
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='settlement', to='tournaments.run')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Share',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shares', to='tournaments.run')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Showing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('identity', models.CharField(max_length=32)),
                ('seat', models.CharField(max_length=64)),
                ('contended', models.PositiveSmallIntegerField()),
                ('won', models.PositiveSmallIntegerField()),
                ('heard', models.PositiveSmallIntegerField()),
                ('flipped', models.PositiveSmallIntegerField()),
                ('own_votes', models.PositiveSmallIntegerField()),
                ('own_for', models.PositiveSmallIntegerField()),
                ('peer_votes', models.PositiveSmallIntegerField()),
                ('peer_for', models.PositiveSmallIntegerField()),
                ('ring', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='rings.ring')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='showings', to='tournaments.run')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('criteria', models.TextField(blank=True)),
                ('answer_form', models.CharField(choices=[('open', 'Open: an explanation, a plan, a text'), ('text', 'A short answer: a word or a phrase'), ('number', 'A number')], default='open', max_length=10)),
                ('context', models.JSONField(blank=True, default=dict)),
                ('files', models.JSONField(blank=True, default=list)),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team')),
            ],
        ),
        migrations.AddField(
            model_name='run',
            name='task',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='tournaments.task'),
        ),
        migrations.CreateModel(
            name='Attachment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(default=tournaments.models.runs.new_code, max_length=32, unique=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('about', models.JSONField()),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('tasks', models.ManyToManyField(related_name='attachments', to='tournaments.task')),
            ],
        ),
        migrations.CreateModel(
            name='TrailStep',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('call', models.JSONField()),
                ('output', models.TextField()),
                ('lines_read', models.PositiveIntegerField(default=0)),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trail', to='tournaments.assignment')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Usage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('month', models.DateField()),
                ('member', models.CharField(blank=True, max_length=254)),
                ('ring', models.CharField(max_length=64)),
                ('model', models.CharField(max_length=200)),
                ('calls', models.PositiveIntegerField(default=0)),
                ('unpriced_calls', models.PositiveIntegerField(default=0)),
                ('tokens', models.PositiveBigIntegerField(default=0)),
                ('cost', models.DecimalField(decimal_places=8, default=Decimal('0'), max_digits=15)),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team')),
            ],
        ),
        migrations.CreateModel(
            name='Weighing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('basis', models.JSONField(default=dict)),
                ('finding', models.CharField(choices=[('no_outcomes', 'No Outcomes'), ('too_few', 'Too Few'), ('chance', 'Chance'), ('learned', 'Learned')], default='no_outcomes', max_length=12)),
                ('pairs', models.PositiveIntegerField(default=0)),
                ('reasons', models.JSONField(default=list)),
                ('judges', models.JSONField(default=list)),
                ('ring', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.ring')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Piece',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.CharField(max_length=12)),
                ('first', models.PositiveIntegerField()),
                ('data', models.BinaryField()),
                ('attachment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pieces', to='tournaments.attachment')),
            ],
            options={
                'indexes': [models.Index(fields=['attachment', 'part', 'first'], name='pieces')],
            },
        ),
        migrations.CreateModel(
            name='Ruling',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=120)),
                ('said', models.JSONField()),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rulings', to='tournaments.run')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('run', 'key'), name='one_ruling')],
            },
        ),
        migrations.CreateModel(
            name='Row',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('cells', models.JSONField()),
                ('score', models.JSONField(blank=True, null=True)),
                ('child', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tournaments.run')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rows', to='tournaments.run')),
            ],
            options={
                'ordering': ['number'],
                'indexes': [models.Index(condition=models.Q(('score__isnull', True)), fields=['run', 'number'], name='unscored')],
                'constraints': [models.UniqueConstraint(fields=('run', 'number'), name='one_row')],
            },
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('winner', models.CharField(blank=True, max_length=8)),
                ('record', models.JSONField()),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='tournaments.run')),
            ],
            options={
                'ordering': ['number'],
                'constraints': [models.UniqueConstraint(fields=('run', 'number'), name='one_round')],
            },
        ),
        migrations.CreateModel(
            name='Participant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seat', models.CharField(max_length=64)),
                ('guest', models.BooleanField(default=False)),
                ('deadline_hours', models.PositiveSmallIntegerField()),
                ('revises', models.BooleanField(default=False)),
                ('closed', models.BooleanField(db_index=True, default=False)),
                ('expert', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='rings.expert')),
                ('letter', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='rings.letter')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='participants', to='tournaments.run')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('run', 'seat'), name='one_participant')],
            },
        ),
        migrations.CreateModel(
            name='IdempotencyKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=255)),
                ('request', models.CharField(max_length=64)),
                ('team', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='rings.team')),
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='tournaments.run')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('team', 'key'), name='one_run_a_key')],
            },
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['state', 'lane', 'run'], name='queue'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('run', 'key'), name='one_reply_a_key'),
        ),
        migrations.AddIndex(
            model_name='showing',
            index=models.Index(fields=['ring', 'identity', '-id'], name='showings'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('ended_at', None)), fields=['root'], name='runs_open'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(fields=['status', 'driver'], name='runs_by_driver'),
        ),
        migrations.AddIndex(
            model_name='run',
            index=models.Index(condition=models.Q(('parent', None)), fields=['team', '-id', 'status', 'result', 'owner'], name='runs_listed'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(fields=('parent', 'key'), name='one_child_a_key'),
        ),
        migrations.AddConstraint(
            model_name='usage',
            constraint=models.UniqueConstraint(fields=('team', 'month', 'member', 'ring', 'model'), name='one_usage'),
        ),
    ]
