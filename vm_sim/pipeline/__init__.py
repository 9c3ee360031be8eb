"""The steps that every command goes through, from its settings to its result."""
