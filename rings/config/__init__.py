"""How Rings are set up: Ring files, presets, checks on seats, and frozen settings."""
