"""The rulebook, in Python that runs both compiled and as it stands."""
