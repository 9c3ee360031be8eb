"""Charts. No module here imports matplotlib until something is drawn."""
