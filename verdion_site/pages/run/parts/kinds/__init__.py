"""What each kind of run adds to its page. The templates are in `templates/kinds/`."""
