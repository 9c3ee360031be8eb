"""Each subject's tables, charts and findings, as sections that a command can compose."""
