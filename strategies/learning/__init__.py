"""Teaches the expert a set of rules, examines it, and keeps what it has learned."""
