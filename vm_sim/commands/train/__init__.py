"""`vm-sim train`."""
