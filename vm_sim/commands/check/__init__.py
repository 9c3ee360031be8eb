"""`vm-sim check`."""
