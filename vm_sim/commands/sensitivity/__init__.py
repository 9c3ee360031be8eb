"""`vm-sim sensitivity`."""
