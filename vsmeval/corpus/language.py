"""Letter case, the same for corpora, vector files and benchmarks."""

import unicodedata

_DOTLESS_I = str.maketrans({"I": "ı", "İ": "i"})


def lower(text: str, language: str = "en") -> str:
    """NFC, then lower case. In Turkish and Azerbaijani, `I` is `ı` and `İ` is `i`."""
    text = unicodedata.normalize("NFC", text)
    return (text.translate(_DOTLESS_I) if language in ("tr", "az") else text).lower()
