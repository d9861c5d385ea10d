from celery import Celery

from verdion_site import working_folder

with working_folder.never_imported():
    app = Celery("verdion")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Worker threads would otherwise each fall back on an unconfigured app.
app.set_default()
