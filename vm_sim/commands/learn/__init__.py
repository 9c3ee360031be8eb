"""`vm-sim learn`."""
