"""From tallies to figures: metrics, intervals and thresholds."""
