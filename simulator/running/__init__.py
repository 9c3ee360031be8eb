"""Plays many games and tallies them."""
