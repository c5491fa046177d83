"""The lines of WordNet's database files, as wndb(5WN) describes them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Pointer(NamedTuple):
    symbol: str
    offset: str
    pos: str
    # The words that it joins, from 1; 0 where it joins whole synsets.
    source: int
    target: int


class Synset(NamedTuple):
    offset: str
    # Its lexicographer file, by its number in lexnames(5WN).
    topic: int
    words: list[str]
    pointers: list[Pointer]

    @property
    def links_to_verbs(self) -> list[tuple[str, Pointer]]:
        """Each derivational pointer to a verb, with the word that it starts from."""
        return [(self.words[link.source - 1], link) for link in self.pointers if (link.symbol, link.pos) == ("+", "v")]


def entries(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of an index or data file, less the licence at the top, which is indented."""
    return ((number, line) for number, line in enumerate(path.read_text("utf-8").splitlines(), 1) if line[:1].strip())


def sense_offsets(index_line: str) -> list[str]:
    """The commonest sense first."""
    fields = index_line.split()
    return fields[-int(fields[2]) :]


def parse_synset(data_line: str) -> Synset:
    fields = data_line.partition("|")[0].split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = (fields[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4))
    return Synset(
        fields[0],
        int(fields[1]),
        fields[4:end:2],
        [Pointer(symbol, offset, pos, *divmod(int(words, 16), 256)) for symbol, offset, pos, words in pointers],
    )
