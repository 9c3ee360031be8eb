"""`vm-sim audit`."""
