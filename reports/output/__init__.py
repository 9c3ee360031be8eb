"""A report as a page, as terminal text, as JSON and as files."""
