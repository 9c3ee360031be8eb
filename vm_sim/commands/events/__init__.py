"""`vm-sim events`."""
