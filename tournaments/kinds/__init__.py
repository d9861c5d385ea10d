"""One module or folder for each kind of run, and their registry."""
