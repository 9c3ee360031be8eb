"""Rewrites a bot's everyday Python into the plainer kind that Numba compiles.

Each method, nested function, lambda and comprehension becomes a function of its own, which is
passed the variables that it reads. Constants are looked up now. Whatever could not be kept to its
meaning is an obstacle, and the bot stays plain Python.
"""

from strategies.loading.rewriting.decisions import Rewriter

__all__ = ["Rewriter"]
