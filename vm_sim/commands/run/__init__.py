"""`vm-sim run`."""
