"""Bots: they decide, and never see hidden state."""
