"""Plays games. Names no strategy, and draws no table or chart."""
