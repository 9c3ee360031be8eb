"""Plays games. Names no strategy, and draws no table or chart."""

import time

IMPORTED_AT = time.time()
