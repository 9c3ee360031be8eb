"""The program's version."""

VERSION = "0.1.0"

# Raise this when a seed stops giving the same games, so that stored runs are not extended or
# replayed with different ones. The recorded games in seeds/ fail when that happens.
ENGINE_VERSION = 1
