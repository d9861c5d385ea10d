"""Earlier releases counted lost and broken calls as free. Their runs now own up to them."""

from collections import Counter

from django.db import migrations
from django.db.models import Count, F

# No provider charges for these.
_REFUSED = ("The provider answered", "Could not connect")


def name_uncounted_calls(apps, schema_editor):
    def stored(name):
        return apps.get_model("tournaments", name).objects.using(schema_editor.connection.alias)

    calls = apps.get_model("judging", "Call").objects.using(schema_editor.connection.alias)
    broken = calls.filter(cost=0, input_tokens=None).exclude(failure="").exclude(request="")
    for opening in _REFUSED:
        broken = broken.exclude(failure__startswith=opening)
    of_models = stored("Assignment").filter(lane__startswith="provider/")
    broken = broken.filter(assignment__in=of_models).values_list("assignment", "assignment__run")
    lost = of_models.values("pk", "run").annotate(n=F("attempt") - Count("calls")).filter(n__gt=0)
    missed = Counter(broken) + Counter({(each["pk"], each["run"]): each["n"] for each in lost})
    for (assignment_id, run_id), uncounted in missed.items():
        stored("Assignment").filter(pk=assignment_id).update(cost=None)
        while run_id:
            run = stored("Run").filter(pk=run_id)
            run.update(unpriced_calls=F("unpriced_calls") + uncounted)
            run_id = run.values_list("parent", flat=True).get()


class Migration(migrations.Migration):
    dependencies = [("judging", "0002_estimated_costs")]

    operations = [migrations.RunPython(name_uncounted_calls, migrations.RunPython.noop)]
