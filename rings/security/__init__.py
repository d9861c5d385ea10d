"""Keys, tokens, one-time links and rate limits."""
