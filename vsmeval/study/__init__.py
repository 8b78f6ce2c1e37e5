"""Plan a matrix of models and run it."""
