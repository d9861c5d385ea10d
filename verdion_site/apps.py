from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "verdion_site"

    def ready(self) -> None:
        import verdion_site.celery  # noqa: F401
