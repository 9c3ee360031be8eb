"""The built-in that teaches itself. Importing this file compiles and loads nothing."""

from strategies.bot import Bot


class Expert(Bot):
    """Teaches itself any rules, and plays for the best chance of winning.

    Its decisions need a net as well as a view, so they are all made by `search.choose`.
    """
