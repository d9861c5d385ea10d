"""What the pages draw. The views are one folder up."""
