import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdion_site.settings")
pages = get_asgi_application()

# These need Django to be set up.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402

from verdion_site.api.chat.waiting import waiting_for_rings  # noqa: E402
from verdion_site.urls import socket_routes  # noqa: E402

application = ProtocolTypeRouter(
    {"http": waiting_for_rings(pages), "websocket": CookieMiddleware(URLRouter(socket_routes))}
)
