"""The rules of one Ring."""
