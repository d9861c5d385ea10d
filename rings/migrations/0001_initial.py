import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import rings.models.neurons
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Expert',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('email', models.EmailField(max_length=254, verbose_name='e-mail')),
                ('answered_at', models.DateTimeField(blank=True, null=True)),
                ('told_at', models.DateTimeField(blank=True, null=True)),
            ],
            options={
                'ordering': ['email'],
            },
        ),
        migrations.CreateModel(
            name='Flow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, validators=[django.core.validators.RegexValidator('[\\x00-\\x1f\\x7f]', 'A name is one line.', inverse_match=True)])),
                ('purpose', models.CharField(blank=True, help_text="Shown on the Ask page, and told to a Ring's neurons.", max_length=500)),
                ('example', models.TextField(blank=True, help_text='A task that the Ask page offers to fill in.', max_length=10000)),
                ('budget_usd', models.DecimalField(decimal_places=2, default=Decimal('5'), help_text='A run pauses when it has spent this much.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0.01')), django.core.validators.MaxValueValidator(100000)], verbose_name='budget in US dollars')),
                ('budget_calls', models.PositiveIntegerField(default=1000, help_text='Or after this many calls, which holds where prices are unknown.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000)], verbose_name='budget in calls')),
                ('shape', models.CharField(choices=[('stack', 'Stack'), ('cluster', 'Cluster')], editable=False, max_length=10)),
                ('returns', models.PositiveSmallIntegerField(default=2, help_text="How often refused work goes back, before the dispute goes to the run's owner.", validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(5)])),
                ('inherits', models.PositiveIntegerField(default=24000, help_text='The most that a Ring gets from those before it. A cut is marked.', validators=[django.core.validators.MinValueValidator(2000), django.core.validators.MaxValueValidator(400000)], verbose_name='characters handed on')),
            ],
            options={
                'ordering': ['name'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Provider',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, validators=[django.core.validators.RegexValidator('[\\x00-\\x1f\\x7f]', 'A name is one line.', inverse_match=True)])),
                ('preset', models.CharField(blank=True, choices=[('openai', 'OpenAI'), ('anthropic', 'Anthropic'), ('gemini', 'Google Gemini'), ('ollama', 'Ollama'), ('openrouter', 'OpenRouter'), ('azure', 'Azure OpenAI'), ('groq', 'Groq'), ('deepseek', 'DeepSeek'), ('mistral', 'Mistral'), ('vllm', 'vLLM'), ('lmstudio', 'LM Studio'), ('llamacpp', 'llama.cpp')], help_text='Fills in the API and address if you leave them empty.', max_length=20)),
                ('api', models.CharField(blank=True, choices=[('openai', 'OpenAI-compatible'), ('anthropic', 'Anthropic'), ('gemini', 'Gemini'), ('ollama', 'Ollama')], max_length=20, verbose_name='API')),
                ('base_url', models.CharField(blank=True, max_length=500, validators=[rings.models.neurons.validate_address], verbose_name='address')),
                ('sealed_key', models.TextField(blank=True, editable=False)),
                ('api_key_env', models.CharField(blank=True, help_text='An environment variable that holds the key. It overrides a stored key.', max_length=100, validators=[django.core.validators.RegexValidator('\\A(?:[A-Z_][A-Z0-9_]*|[a-z_]+)\\Z', "Give the variable's name, such as OPENAI_API_KEY, and not the key itself.")], verbose_name='key variable')),
                ('max_concurrency', models.PositiveSmallIntegerField(default=4, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)], verbose_name='calls at once')),
            ],
            options={
                'ordering': ['name'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('email', models.EmailField(max_length=254, unique=True, verbose_name='e-mail')),
                ('name', models.CharField(blank=True, max_length=100)),
                ('is_active', models.BooleanField(default=True, verbose_name='active')),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
        ),
        migrations.CreateModel(
            name='Cluster',
            fields=[
            ],
            options={
                'proxy': True,
                'indexes': [],
                'constraints': [],
            },
            bases=('rings.flow',),
        ),
        migrations.CreateModel(
            name='Stack',
            fields=[
            ],
            options={
                'proxy': True,
                'indexes': [],
                'constraints': [],
            },
            bases=('rings.flow',),
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('email', models.EmailField(max_length=254, verbose_name='e-mail')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('admin', 'Admin'), ('member', 'Member')], max_length=10)),
                ('invited_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['email'],
            },
        ),
        migrations.CreateModel(
            name='Letter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('to', models.EmailField(max_length=254)),
                ('content', models.JSONField()),
                ('path', models.CharField(blank=True, max_length=200)),
                ('asks', models.BooleanField(default=False)),
                ('state', models.CharField(choices=[('owed', 'Sending'), ('sent', 'Sent'), ('failed', 'Not delivered'), ('no_server', 'Not sent: no mail server')], db_index=True, default='owed', max_length=10)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('cause', models.TextField(blank=True)),
                ('expert', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='rings.expert')),
                ('invitation', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='rings.invitation')),
                ('resets', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('path', models.CharField(blank=True, max_length=200)),
                ('only_run', models.CharField(blank=True, max_length=32)),
                ('expires_at', models.DateTimeField()),
                ('spent_at', models.DateTimeField(blank=True, null=True)),
                ('spent_in', models.CharField(blank=True, max_length=64)),
                ('copied_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
                ('expert', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='rings.expert')),
                ('invitation', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='rings.invitation')),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('owner', 'Owner'), ('admin', 'Admin'), ('member', 'Member')], default='member', max_length=10)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Neuron',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, validators=[django.core.validators.RegexValidator('[\\x00-\\x1f\\x7f]', 'A name is one line.', inverse_match=True)])),
                ('kind', models.CharField(choices=[('model', 'Model'), ('http', 'Program over HTTP'), ('python', 'Python program'), ('human', 'Person')], default='model', max_length=10)),
                ('model', models.CharField(blank=True, help_text='As the provider names it.', max_length=200)),
                ('bias', models.TextField(blank=True, help_text='conservative, creative, consistency-focused, or your own words. It shapes both writing and judging.', max_length=4000)),
                ('max_tokens', models.PositiveIntegerField(default=8192, help_text='The cap on a reply, reasoning included. Doubled once if a reply is cut off.', validators=[django.core.validators.MinValueValidator(16), django.core.validators.MaxValueValidator(500000)])),
                ('context_tokens', models.PositiveIntegerField(default=16384, help_text="Ollama's context window.", validators=[django.core.validators.MinValueValidator(512), django.core.validators.MaxValueValidator(2000000)])),
                ('input_price', models.DecimalField(blank=True, decimal_places=4, help_text='US dollars per million tokens. Leave both empty for the listed price.', max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)])),
                ('output_price', models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)])),
                ('url', models.CharField(blank=True, max_length=500, validators=[rings.models.neurons.validate_address], verbose_name='address')),
                ('program', models.CharField(blank=True, help_text="An entry point's name.", max_length=100)),
                ('email', models.EmailField(blank=True, help_text='They are mailed when a run first needs them.', max_length=254, verbose_name='e-mail')),
                ('max_concurrency', models.PositiveSmallIntegerField(default=8, help_text="For a program. Models share their provider's limit.", validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)], verbose_name='calls at once')),
                ('timeout_seconds', models.PositiveIntegerField(default=600, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(86400)])),
                ('provider', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, to='rings.provider')),
            ],
            options={
                'ordering': ['name'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Ring',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, validators=[django.core.validators.RegexValidator('[\\x00-\\x1f\\x7f]', 'A name is one line.', inverse_match=True)])),
                ('purpose', models.CharField(blank=True, help_text="Shown on the Ask page, and told to a Ring's neurons.", max_length=500)),
                ('example', models.TextField(blank=True, help_text='A task that the Ask page offers to fill in.', max_length=10000)),
                ('budget_usd', models.DecimalField(decimal_places=2, default=Decimal('5'), help_text='A run pauses when it has spent this much.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0.01')), django.core.validators.MaxValueValidator(100000)], verbose_name='budget in US dollars')),
                ('budget_calls', models.PositiveIntegerField(default=1000, help_text='Or after this many calls, which holds where prices are unknown.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000)], verbose_name='budget in calls')),
                ('wins', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(9)], verbose_name='wins (N)')),
                ('rounds', models.PositiveSmallIntegerField(default=3, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(9)], verbose_name='rounds (M)')),
                ('self_judging', models.CharField(choices=[('blind', 'Authors judge their own matches, unlabelled'), ('recused', 'Authors step aside')], default='blind', max_length=10)),
                ('revision', models.BooleanField(default=True, help_text='Submitters may revise between rounds.')),
                ('steps', models.PositiveSmallIntegerField(default=12, help_text='How many searches, reads and queries each draft may take. Each is a call.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(50)], verbose_name='steps through files')),
                ('on_failure', models.CharField(choices=[('pause', 'Pause the run'), ('continue', 'Go on without that neuron')], default='pause', max_length=10)),
                ('auditor', models.ForeignKey(blank=True, help_text='A model or program that checks whether a Consensus follows from its evidence.', null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rings.neuron')),
            ],
            options={
                'ordering': ['name'],
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='flow',
            name='planner',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rings.ring', verbose_name='planning Ring'),
        ),
        migrations.AddField(
            model_name='flow',
            name='synthesis',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rings.ring', verbose_name='synthesis Ring'),
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('submits', models.BooleanField(default=True)),
                ('judges', models.BooleanField(default=True)),
                ('weight', models.DecimalField(decimal_places=3, default=Decimal('1'), max_digits=6, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)])),
                ('fixed', models.BooleanField(default=False, help_text='Keep this weight, whatever the track record says.')),
                ('deadline_hours', models.PositiveSmallIntegerField(default=24, help_text='For a person: how long each draft or ballot is waited for.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(720)], verbose_name='hours to reply')),
                ('judges_heats', models.BooleanField(default=False, help_text='For a person, who otherwise judges only finals.')),
                ('neuron', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to='rings.neuron')),
                ('ring', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='rings.ring')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Step',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('order', models.PositiveSmallIntegerField(default=1, help_text='Equal numbers go as listed.')),
                ('brief', models.TextField(blank=True, help_text='Its part of any task.', max_length=2000)),
                ('topics', models.CharField(blank=True, help_text='With commas between them.', max_length=1000)),
                ('flow', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='rings.flow')),
                ('ring', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, to='rings.ring')),
            ],
            options={
                'ordering': ['order', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Team',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
                ('cap_usd', models.DecimalField(blank=True, decimal_places=2, help_text="No call to a model starts once the month's spend reaches this. Empty: no cap.", max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)], verbose_name='monthly cap in US dollars')),
                ('cap_unpriced_calls', models.PositiveIntegerField(blank=True, help_text='The cap in dollars cannot see these calls. Empty: no cap.', null=True, verbose_name='monthly cap on calls of unknown price')),
                ('allow_guests', models.BooleanField(default=True, help_text='Members may invite anyone by e-mail to one task.')),
                ('allow_shares', models.BooleanField(default=True, help_text='Turning this off closes existing links too.', verbose_name='allow share links')),
                ('keep_days', models.PositiveIntegerField(blank=True, help_text='A run is deleted for good this long after it ends. Empty: kept for ever.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(36500)], verbose_name='days to keep runs')),
                ('members', models.ManyToManyField(related_name='teams', through='rings.Membership', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='ring',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team'),
        ),
        migrations.AddField(
            model_name='provider',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team'),
        ),
        migrations.AddField(
            model_name='neuron',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team'),
        ),
        migrations.AddField(
            model_name='membership',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team'),
        ),
        migrations.AddField(
            model_name='invitation',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team'),
        ),
        migrations.AddField(
            model_name='flow',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team'),
        ),
        migrations.AddField(
            model_name='expert',
            name='team',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team'),
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('ending', models.CharField(max_length=4)),
                ('made_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('used_at', models.DateTimeField(blank=True, null=True)),
                ('membership', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.membership')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(help_text="It is sent the report of each of the team's runs that finishes or pauses.", max_length=500, validators=[rings.models.neurons.validate_address], verbose_name='address')),
                ('sealed_secret', models.TextField(editable=False)),
                ('active', models.BooleanField(default=True, help_text='While this is off, nothing is sent, and nothing new is kept for it.')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rings.team')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddConstraint(
            model_name='user',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('email'), name='user_email_in_any_case', violation_error_message='Someone already has this e-mail address.'),
        ),
        migrations.AddConstraint(
            model_name='ring',
            constraint=models.UniqueConstraint(fields=('team', 'name'), name='one_ring_name'),
        ),
        migrations.AddConstraint(
            model_name='provider',
            constraint=models.UniqueConstraint(fields=('team', 'name'), name='one_provider_name'),
        ),
        migrations.AddConstraint(
            model_name='neuron',
            constraint=models.UniqueConstraint(fields=('team', 'name'), name='one_neuron_name'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('team', 'user'), name='one_membership'),
        ),
        migrations.AddConstraint(
            model_name='invitation',
            constraint=models.UniqueConstraint(fields=('team', 'email'), name='one_invitation'),
        ),
        migrations.AddConstraint(
            model_name='flow',
            constraint=models.UniqueConstraint(fields=('team', 'name'), name='one_flow_name'),
        ),
        migrations.AddConstraint(
            model_name='expert',
            constraint=models.UniqueConstraint(fields=('team', 'email'), name='one_expert'),
        ),
    ]
