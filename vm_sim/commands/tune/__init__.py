"""`vm-sim tune`."""
