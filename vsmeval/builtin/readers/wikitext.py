"""The prose in a page of wikitext.

It walks mwparserfromhell's tokens. Building that library's tree from them would take five times as long.
"""

import re
from collections.abc import Collection

from mwparserfromhell.parser import CTokenizer, tokens
from mwparserfromhell.parser.tokenizer import Tokenizer

from vsmeval.builtin.readers.shared import unescape, without_leftovers

# MediaWiki, too, takes comments and these elements out before it parses a page.
_NOT_PROSE = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(ref|references|math|chem|ce|gallery|imagemap|timeline|score|hiero|graph|mapframe"
    r"|source|syntaxhighlight|pre|templatedata|includeonly)\b[^<>]*?(?:/>|>.*?</\1\s*>))",
    re.DOTALL | re.IGNORECASE,
)
_STYLE = re.compile(r"''+|__[A-Z]+__")
_MEDIA = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|ogg|ogv|webm|webp|pdf)\s*$", re.IGNORECASE)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_INLINE = {"b", "i", "u", "s", "em", "strong", "span", "font", "small", "big", "sub", "sup", "abbr", "nowiki"}

_OPENS = {tokens.TemplateOpen, tokens.ArgumentOpen, tokens.WikilinkOpen, tokens.ExternalLinkOpen}
_OPENS |= {tokens.TagOpenOpen, tokens.HTMLEntityStart, tokens.CommentStart}
_CLOSES = {tokens.TemplateClose, tokens.ArgumentClose, tokens.WikilinkClose, tokens.ExternalLinkClose}
_CLOSES |= {tokens.TagCloseClose, tokens.TagCloseSelfclose, tokens.HTMLEntityEnd, tokens.CommentEnd}
_BETWEEN = "\0"
"""Stands between a construct's parts. XML cannot hold it."""
_MARKS = {
    tokens.WikilinkSeparator: _BETWEEN,
    tokens.ExternalLinkSeparator: _BETWEEN,
    tokens.TagCloseOpen: _BETWEEN,
    tokens.TagOpenClose: _BETWEEN,
    tokens.TagAttrStart: " ",
    tokens.HTMLEntityNumeric: "#",
    tokens.HTMLEntityHex: "x",
}


def prose(wikitext: str, hidden: Collection[str]) -> str:
    """Less templates, tables, references, formulas, addresses, and links into the `hidden` namespaces."""
    pieces: list[str] = []
    outer = []
    for token in (CTokenizer or Tokenizer)().tokenize(_NOT_PROSE.sub("", wikitext), 0, True):
        kind = type(token)
        if kind is tokens.Text:
            pieces.append(token["text"])
        elif kind in _OPENS:
            outer.append(pieces)
            pieces = []
        elif kind in _CLOSES:
            parts, pieces = "".join(pieces).split(_BETWEEN), outer.pop()
            pieces.append(_shown(kind, parts, hidden))
        elif kind in _MARKS:
            pieces.append(_MARKS[kind])
    return without_leftovers(_STYLE.sub("", "".join(pieces)))


def _shown(closer: type, parts: list[str], hidden: Collection[str]) -> str:
    """What a reader of the page sees of one construct."""
    if closer is tokens.WikilinkClose:
        prefix, colon, _ = parts[0].partition(":")
        is_translation = len(parts) == 1 and _LANGUAGE.fullmatch(prefix)
        if colon and (prefix.strip().lower() in hidden or _MEDIA.search(parts[0]) or is_translation):
            return ""
        return parts[-1] or parts[0]
    if closer is tokens.ExternalLinkClose:
        return "".join(parts[1:])
    if closer is tokens.HTMLEntityEnd:
        return unescape(f"&{parts[0]};")
    if closer is tokens.TagCloseClose or closer is tokens.TagCloseSelfclose:
        name, content = parts[0].partition(" ")[0].lower(), "".join(parts[1:2])
        return "" if name == "table" else content if name in _INLINE else f" {content} "
    return ""
