"""Every route and socket of the site, by name, with the parts that its address takes."""

from django.urls import URLResolver

from verdion_site.urls import socket_routes, urlpatterns


def routes(patterns, namespace=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(
                each.url_patterns, f"{each.namespace}:" if each.namespace else namespace
            )
        # Django's own unnamed routes only redirect, or answer 404.
        elif each.name or not namespace:
            yield f"{namespace}{each.name}", list(each.pattern.regex.groupindex)


ROUTES, SOCKETS = dict(routes(urlpatterns)), dict(routes(socket_routes))
