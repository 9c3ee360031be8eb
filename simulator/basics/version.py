"""The versions of the program and of its games."""

VERSION = "0.2.0"

# Raise this when a seed stops giving the same games or tallies, through the rules or a helper that
# users' bots call, so that stored runs are not extended with different ones.
ENGINE_VERSION = 1
