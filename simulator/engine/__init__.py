"""Plays the games of one arm on one thread, and tallies them."""
