"""Writes as .cupt the labels that their makers publish in other formats."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from lightverb.ingest.detection.cupt import HEADER
from lightverb.warehouse.drafts import draft_of
from lightverb.warehouse.errors import BadFile

_XPOS = 4
# The columns of a .gold_skel file. After them, each predicate of the sentence has one for its arguments.
_TAG, _ROLESET, _ARGUMENTS = 4, 7, 8


def propbank_to_cupt(release: Path, ewt: Path, part: str, output: Path) -> None:
    """PropBank's light verbs on the files of UD English EWT. `part` is train, dev or test."""
    lines: list[str] = []
    for name in _lines(release / f"docs/evaluation/ewt.{part}.txt"):
        genre, *_, file = name.removesuffix(".conllu").split("/")
        parsed, skeleton = ewt / genre / f"{file}.conllu", release / f"data/google/ewt/{genre}/00/{file}.gold_skel"
        # A few documents have no predicate, and so no file.
        lines += _with_light_verbs(_lines(parsed), _lines(skeleton) if skeleton.exists() else [])
    _write(lines, output)


def parsemetsv_to_cupt(labels: Path, tagged: Path, output: Path) -> None:
    """Edition 1.0 of PARSEME has the labels in one file, and the same words with their tags in another."""
    lines, rows = _lines(tagged), [line.split("\t") for line in _lines(labels) if _is_word(line)]
    if [line.split("\t")[1] for line in lines if _is_word(line)] != [row[1] for row in rows]:
        raise BadFile(str(labels), None, f"its words are not those of {tagged}")
    _write(_with_codes(lines, (row[3].strip("_") for row in rows)), output)


def _with_light_verbs(lines: Sequence[str], skeleton: Sequence[str]) -> Iterator[str]:
    """PropBank hides its words, and divides a few differently, so the two are aligned by their tags."""
    words = [line.split("\t") for line in lines if _is_word(line)]
    rows = [line.split() for line in skeleton if line.strip()]
    matcher = SequenceMatcher(None, [row[_TAG] for row in rows], [word[_XPOS] for word in words], autojunk=False)
    word_of = {
        row + step: word + step
        for _, row, row_end, word, word_end in matcher.get_opcodes()
        if row_end - row == word_end - word
        for step in range(row_end - row)
    }
    codes: list[list[str]] = [[] for _ in words]
    numbers: Counter[int] = Counter()
    for pair in _light_verbs(rows):
        if all(row in word_of for row in pair):
            first, last = sorted(word_of[row] for row in pair)
            start = first + 1 - int(words[first][0])
            if last + 1 - int(words[last][0]) == start:
                numbers[start] += 1
                codes[first].append(f"{numbers[start]}:LVC.full")
                codes[last].append(str(numbers[start]))
    return _with_codes(lines, map(";".join, codes))


def _light_verbs(rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    """The row of each verb with an LV roleset, and that of each predicate that it supports."""
    starts = [place for place, row in enumerate(rows) if row[2] == "0"]
    for start, end in pairwise([*starts, len(rows)]):
        predicates = [place for place in range(start, end) if rows[place][_ROLESET] != "-"]
        for column, verb in enumerate(predicates, _ARGUMENTS):
            if rows[verb][_ROLESET].endswith(".LV"):
                yield from ((verb, place) for place in range(start, end) if "(ARGM-PRR" in rows[place][column])


def _with_codes(lines: Iterable[str], codes: Iterator[str]) -> Iterator[str]:
    """`codes` has one for each word, which may be empty."""
    for line in lines:
        if _is_word(line):
            yield f"{line}\t{next(codes) or '*'}"
        else:
            yield f"{line}\t*" if line[:1].isdigit() else line


def _is_word(line: str) -> bool:
    return line.partition("\t")[0].isdigit()


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8").removesuffix("\n").split("\n")
    except OSError as error:
        raise BadFile(str(path), None, f"it cannot be read ({error.strerror})") from None


def _write(lines: Iterable[str], output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(output) as draft:
        draft.write_text("".join(f"{line}\n" for line in (HEADER, *lines)), "utf-8")
