"""`vm-sim compare`."""
