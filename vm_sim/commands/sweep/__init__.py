"""`vm-sim sweep`."""
