"""What is owed to owners and webhooks when a run pauses or ends."""
