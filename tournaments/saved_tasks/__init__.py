"""Tasks that a team keeps, with blanks to fill in."""
