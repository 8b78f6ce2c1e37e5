"""Which differences are real: paired tests, honest selection and the importance of each axis."""
