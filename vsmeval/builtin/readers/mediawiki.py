"""MediaWiki's XML dumps, such as Wikipedia's pages-articles."""

from vsmeval.builtin.readers.shared import elements, starts_like
from vsmeval.corpus.writer import CorpusWriter
from vsmeval.errors import InputError
from vsmeval.files import Source
from vsmeval.plugin.contracts import Reader

_NAMES = ("namespace", "title", "ns", "redirect", "text", "revision", "page")
_FILES_AND_CATEGORIES = ("-2", "6", "14")


def mediawiki(source: Source, out: CorpusWriter) -> None:
    """A MediaWiki XML dump: the title and prose of each article, without its markup."""
    from vsmeval.builtin.readers.wikitext import prose

    namespaces: dict[str, str] = {}
    hidden = {"file", "image", "media", "category"}
    page: dict[str, str] = {}
    for name, element in elements(source, _NAMES):
        if name == "namespace" and element.text:
            namespaces[element.text] = element.get("key", "")
            if element.get("key") in _FILES_AND_CATEGORIES:
                hidden.add(element.text.lower())
        elif name != "page":
            page[name] = element.text or ""  # of several revisions, the last is kept
        else:
            title, text = page.get("title", ""), page.get("text", "")
            prefix, colon, _ = title.partition(":")
            namespace = page.get(
                "ns", namespaces.get(prefix, "0") if colon else "0"
            )  # old dumps have no <ns>
            if namespace.strip() == "0" and "redirect" not in page and text[:9].lower() != "#redirect":
                out.text(f"{title}\n{prose(text, hidden)}")
                out.end_document()
            page = {}


def mediawiki_start(source: Source, out: CorpusWriter) -> None:
    """The whole articles of a dump that was cut short on purpose, as enwik8 and enwik9 were."""
    from xml.parsers.expat import errors

    ends = (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN)
    try:
        mediawiki(source, out)
    except InputError as error:
        if getattr(error.__context__, "code", None) not in [errors.codes[end] for end in ends]:
            raise


READERS = [
    Reader("mediawiki", mediawiki, recognises=starts_like(r"(?:\s*<[?!][^>]*>)*\s*<mediawiki\b")),
    Reader("mediawiki-start", mediawiki_start),
]
