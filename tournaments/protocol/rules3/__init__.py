"""The rules that new runs play."""
