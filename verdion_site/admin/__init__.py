"""Django admin: the Ring's workshop."""

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin  # noqa: F401  (registers Group)
from django.contrib.auth.models import Group

from verdion_site.admin import channels, flows, neurons, people, rings, runs, tools, webhooks  # noqa: F401

admin.site.site_header = admin.site.site_title = "Verdion admin"
admin.site.index_title = "Rings, neurons and history"
admin.site.unregister(Group)
