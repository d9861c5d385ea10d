"""Text from users and neurons, made fit to show to a reader or a judge."""
