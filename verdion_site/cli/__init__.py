"""The `verdion` program, and what its commands share."""

from verdion_site.cli.program import main

__all__ = ["main"]
