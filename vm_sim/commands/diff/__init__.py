"""`vm-sim diff`."""
