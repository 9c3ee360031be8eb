"""A module or package for each command, and nothing else. Each has `build(record) -> Report`."""
