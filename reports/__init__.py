"""Turns tallies into tables, findings, charts and pages. Plays no game."""
