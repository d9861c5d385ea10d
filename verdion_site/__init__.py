"""What ties Verdion together: settings, URLs, ASGI, Celery, admin and commands."""
