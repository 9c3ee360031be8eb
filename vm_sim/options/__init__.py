"""What the user typed, parsed once, into typed settings."""
