"""Read and write files of word vectors."""

from vsmeval.space.formats.objects import from_python
from vsmeval.space.formats.reading import companions, read_vectors

__all__ = ["companions", "from_python", "read_vectors"]
