"""What runs inside either sandbox. It imports only the standard library and pytest."""
