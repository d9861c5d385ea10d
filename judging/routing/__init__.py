"""The starter Ring's released address, which installed entry points name. See `starter_ring`."""

from judging.starter_ring import EXAMPLE

__all__ = ["EXAMPLE"]
