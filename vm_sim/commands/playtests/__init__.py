"""`vm-sim playtests`."""
