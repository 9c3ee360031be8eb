"""The studio: a local web app over the commands. Its routes are no part of the public API."""
