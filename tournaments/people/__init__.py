"""People in a run: their attendance, what is awaited of them, and the letters to them."""
