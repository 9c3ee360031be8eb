"""The versions of the program, of its games and of its files."""

VERSION = "0.2.0"

# Raise this when a seed stops giving the same games or tallies, through the rules or a helper that
# users' bots call, so that stored runs are not extended with different ones.
ENGINE_VERSION = 1
# Of a run's folder. Every earlier format still opens and resumes.
FORMAT = 2
