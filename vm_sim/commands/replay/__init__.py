"""`vm-sim replay`."""
