"""The rules as data. Nothing here imports Numba."""
