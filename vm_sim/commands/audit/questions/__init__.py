"""One module for each question: the games that it needs, its verdict and its evidence."""
