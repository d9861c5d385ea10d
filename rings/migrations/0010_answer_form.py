from hashlib import sha256

from django.db import migrations, models

# Of the purpose, criteria and example of each ready Ring, as they were released.
DIGESTS = {"document-review": "3eb200c8e081a771", "code-review": "76c464e685cbf0f2"}
RULES = {"wins": 2, "rounds": 3, "revision": True, "combine": True, "self_judging": "blind"}


def review_by_findings(apps, schema_editor):
    """A team that changed what such a Ring does, or how it decides, keeps it as it is."""
    rings = apps.get_model("rings", "Ring").objects
    for ring in rings.filter(ready__in=DIGESTS, **RULES):
        texts = (" ".join(text.split()) for text in (ring.purpose, ring.criteria, ring.example))
        if sha256("\n".join(texts).encode()).hexdigest()[:16] == DIGESTS[ring.ready]:
            rings.filter(pk=ring.pk).update(answer_form="findings")


class Migration(migrations.Migration):
    dependencies = [("rings", "0009_windows_and_python")]

    operations = [
        migrations.AddField(
            "ring",
            "answer_form",
            models.CharField(
                choices=[
                    ("open", "Open: an explanation, a plan, a text"),
                    ("text", "A short answer: a word or a phrase"),
                    ("number", "A number"),
                    ("findings", "A review: a table of findings"),
                ],
                default="open",
                help_text="For any task that names no answer form of its own.",
                max_length=10,
            ),
        ),
        migrations.RunPython(review_by_findings, migrations.RunPython.noop),
    ]
