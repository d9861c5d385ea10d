"""What only rules 2 have."""
