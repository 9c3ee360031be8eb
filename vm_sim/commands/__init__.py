"""A module for each command: what it plays, and its function in the API."""
