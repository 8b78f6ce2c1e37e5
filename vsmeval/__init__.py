"""Find the best vector space model of word meaning, and whether the difference is real."""
