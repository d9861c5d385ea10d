"""A team's own pages: its members, spend, Memory, notices and API tokens."""
