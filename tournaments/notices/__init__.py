"""What is owed to owners, webhooks and chat channels when a run pauses, waits or ends."""
