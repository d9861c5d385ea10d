"""The Rings page: what a team can ask, the ready Rings, and the editor."""
