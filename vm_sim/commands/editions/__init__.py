"""`vm-sim editions`."""
