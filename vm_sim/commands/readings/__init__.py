"""`vm-sim readings`."""
