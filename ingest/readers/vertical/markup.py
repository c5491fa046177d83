"""The XML-like lines of a vertical file, and the documents and sentences that they mark."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html.entities import html5
from typing import NamedTuple

from lightverb.ingest.readers.pieces import DocumentIds, Piece

DOCUMENT_NAMES = frozenset({"doc", "document", "text", "article", "novel", "story", "book", "post", "tweet", "speech"})
_SENTENCE_NAMES = frozenset({"s", "sentence", "sent"})
_PARAGRAPH_NAMES = frozenset({"p", "paragraph", "u", "sp", "utterance", "turn"})
# These end a sentence only where no <s> is open.
_BLOCK_NAMES = DOCUMENT_NAMES | {
    "head",
    "title",
    "div",
    "chapter",
    "section",
    "item",
    "caption",
    "cell",
    "seg",
}
_DOCUMENT_IDS = ("id", "xml:id", "name", "file", "filename", "fname")

_NAME = r"[^\W\d][\w:.-]*"
_ATTRIBUTE = re.compile(rf"""({_NAME})\s*=\s*(?:"(.*?)"|'(.*?)'|([^\s"']++))(?=\s*{_NAME}\s*=|\s*$|\s+{_NAME}\s*$)""")
_WELL_FORMED = re.compile(rf"""\s*</?{_NAME}(?:\s+{_NAME}\s*=\s*(?:"[^"]*"|'[^']*'))*\s*/?>""")
_TAG = re.compile(rf"<(/?)({_NAME})(\s.*?)?(/?)>", re.DOTALL)
# <p id="17"> differs each time, so the cache never holds it.
_NUMBERED = re.compile(r'<([a-z]+) ([a-z]+)="([^"&]+)">')
# A sentence's tag that says nothing but its name.
NAMED_SENTENCE = rf'^<(?:{"|".join(sorted(_SENTENCE_NAMES))}) (?:id|n)="([^"&]+)">$'
_IGNORED = re.compile(r"<!--.*-->|<[?!]\w[^\t]*>")
_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|(\w+));")

Entries = tuple[tuple[str, str], ...]


class Tag(NamedTuple):
    name: str
    opens: bool
    closes: bool
    attributes: Entries
    text: str

    @property
    def is_of_sentence(self) -> bool:
        return self.name in _SENTENCE_NAMES


@lru_cache(maxsize=4096)
def tags_of(line: str) -> tuple[Tag, ...] | None:
    """The tags that make up a line, or None for a token's line: <formul> has more fields after it."""
    line = line.strip()
    if found := _NUMBERED.fullmatch(line):
        return (Tag(found[1], True, False, ((found[2], found[3]),), line),)
    if _IGNORED.fullmatch(line):
        return ()
    texts, end = [], 0
    while found := _WELL_FORMED.match(line, end):
        texts.append(found[0].strip())
        end = found.end()
    if end < len(line) or not texts:
        # Attribute values often hold bare quotes, or have none around them.
        if "\t" in line or not line.endswith(">") or "</" in line[1:] or not _TAG.fullmatch(line):
            return None
        texts = [line]
    return tuple(_tag(found) for found in map(_TAG.fullmatch, texts) if found)


def _tag(found: re.Match[str]) -> Tag:
    written = _ATTRIBUTE.findall(found[3]) if found[3] else []
    attributes = {key: decode_entities(a or b or c) for key, a, b, c in written}
    entries = tuple((key, value) for key, value in attributes.items() if value)
    return Tag(found[2].lower(), not found[1], bool(found[1] or found[4]), entries, found[0])


def decode_entities(text: str) -> str:
    """Once, and only what ends in a semicolon: html.unescape would also rewrite R&para and &gt."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    if entity[3]:
        return html5.get(f"{entity[3]};", entity[0])
    code = int(entity[1]) if entity[1] else int(entity[2], 16)
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else entity[0]


@dataclass(slots=True, eq=False)
class Document:
    id: str
    piece: Piece
    name: str | None = None
    metadata: Entries = ()
    sentences: int = 0


class Surroundings(NamedTuple):
    """The document at some place, and the attributes of the elements that are open there."""

    document: Document
    metadata: Entries


class Structure:
    """Follows the tags of one file. Closing tags may be missing, so there is no stack."""

    def __init__(self, piece: Piece) -> None:
        self.piece = piece
        self._ids = DocumentIds(piece)
        self.document = Document(self._ids.next(None), piece, sentences=piece.sentences_before)
        self._has_ended = False
        # The last open element of each name: outside any document, and inside this one.
        self.outer: dict[str, Tag] = {}
        self._inner: dict[str, Tag] = {}
        self._document_name: str | None = None
        # Whether this document has had one, and whether the last is still open.
        self.has_sentence_tags = False
        self._in_sentence = False
        self._context: Entries | None = ()

    def surroundings(self) -> Surroundings:
        if self._has_ended:
            # Tokens between documents make one of their own.
            self.document, self._has_ended = Document(self._ids.next(f"after {self.document.id}"), self.piece), False
        if self._context is None:
            self._context = _prefixed(self._inner if self._document_name else self.outer | self._inner)
        return Surroundings(self.document, self._context)

    def starts_document(self, tag: Tag) -> bool:
        """The outermost element of such a name is the document."""
        is_start = tag.opens and not tag.closes
        return is_start and tag.name in DOCUMENT_NAMES and self._document_name in (None, tag.name)

    def follow(self, tag: Tag) -> bool:
        """Whether no sentence goes on past it."""
        if tag.name in _SENTENCE_NAMES:
            self.has_sentence_tags, self._in_sentence = True, not tag.closes
        elif self.starts_document(tag):
            self._start_document(tag)
        elif tag.name != self._document_name:
            return self._other_tag(tag)
        elif tag.opens:
            return False
        else:
            self._enter(self.document, None)
        return True

    def _start_document(self, tag: Tag) -> None:
        own = dict(tag.attributes)
        name = next((own[key] for key in _DOCUMENT_IDS if key in own), None)
        metadata = dict(_prefixed(self.outer)) | {k: v for k, v in own.items() if k not in ("id", "xml:id")}
        self._enter(Document(self._ids.next(name or ""), self.piece, name, tuple(metadata.items())), tag.name)

    def _enter(self, document: Document, name: str | None) -> None:
        """With no `name` of its element, the document ends."""
        self.document, self._document_name, self._has_ended = document, name, name is None
        self._inner, self._context, self.has_sentence_tags, self._in_sentence = {}, None, False, False

    def _other_tag(self, tag: Tag) -> bool:
        is_paragraph = tag.name in _PARAGRAPH_NAMES
        if is_paragraph:
            self._in_sentence = False
        if not tag.opens:
            if self._inner.pop(tag.name, None) or self.outer.pop(tag.name, None):
                self._context = None
        elif not tag.closes:
            is_outer = self._document_name is None and not is_paragraph
            (self.outer if is_outer else self._inner)[tag.name] = tag
            self._context = None
        return is_paragraph or (tag.name in _BLOCK_NAMES and not self._in_sentence)


def name_and_metadata(sentence: Tag) -> tuple[str | None, Entries]:
    own = {_key(key): value for key, value in sentence.attributes}
    name = own.pop("id", None) or own.pop("xml:id", None) or own.pop("n", None)
    return name, tuple(own.items())


def _key(attribute: str, element: str = "") -> str:
    if attribute in ("who", "speaker"):
        return "speaker"
    return f"{element}_{attribute}" if element else attribute


def _prefixed(elements: dict[str, Tag]) -> Entries:
    """Named as CWB names them: the type of a <p> is p_type."""
    entries = {_key(key, name): value for name, tag in elements.items() for key, value in tag.attributes}
    return tuple(entries.items())
