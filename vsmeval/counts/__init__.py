"""Co-occurrence counts and their margins."""
