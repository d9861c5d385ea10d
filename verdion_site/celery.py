from celery import Celery

app = Celery("verdion")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Worker threads would otherwise each fall back on an unconfigured app.
app.set_default()
