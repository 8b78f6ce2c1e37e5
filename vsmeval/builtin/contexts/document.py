"""Documents as contexts."""

from vsmeval.corpus.model import Stretch
from vsmeval.corpus.retrieval import require_documents
from vsmeval.counts.events import Events


def document(stretch: Stretch) -> Events:
    """The document that a word stands in, as in latent semantic analysis."""
    require_documents(stretch.corpus, "--context document")
    return Events(stretch.tokens, labels=stretch.documents[stretch.tokens] + 1)
