"""Word vectors, sparse or dense: look-up, pair comparisons and vector files."""
