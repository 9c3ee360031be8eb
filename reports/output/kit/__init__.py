"""The printable kit: all that it takes to play a set of rules at a real table."""
