"""A run as data, as Markdown and in sentences, and its verifiable record."""
