"""Tag, lemmatise and parse plain text to CoNLL-U with spaCy."""
