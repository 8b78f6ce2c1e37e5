"""Vectors from a model that can also embed words outside its vocabulary."""

import attrs

from vsmeval.space.base import DenseSpace


@attrs.frozen(eq=False, kw_only=True, repr=False)
class OpenSpace(DenseSpace):
    """The vocabulary's rows, and after them rows that were made for the words that a run asked for.

    Those can be looked up, but `len` and `blocks` leave them out. So they are never neighbours or answers
    to an analogy, and one dataset's words cannot change another's score.
    """

    listed: int
    """How many of the rows are the vocabulary's."""

    def __len__(self) -> int:
        return self.listed
