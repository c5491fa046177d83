"""Classes of nouns from a WordNet database folder, which tell events from things."""

from pathlib import Path

from lightverb.analysis.wordnet_format import Synset, entries, parse_synset, sense_offsets
from lightverb.warehouse.errors import BadFile, LightverbError


def noun_classes(folder: Path) -> dict[str, tuple[str, ...]]:
    """For each one-word common noun: its first sense's class and hypernyms, and its other senses' classes."""
    synsets: dict[str, Synset] = {}
    classes: dict[str, tuple[str, ...]] = {}
    name, number = "data.noun", None
    try:
        for number, line in entries(folder / name):  # noqa: B007
            synset = parse_synset(line)
            synsets[synset.offset] = synset
        name = "index.noun"
        for number, line in entries(folder / name):  # noqa: B007
            noun = line.partition(" ")[0]
            senses = [synsets[offset] for offset in sense_offsets(line) if noun in synsets[offset].words]
            if senses and noun.isalpha():
                classes[noun] = _classes(noun, senses, synsets)
    except OSError:
        raise LightverbError(f"{folder} has no readable {name}; name WordNet's dict folder.") from None
    except (ValueError, LookupError):
        raise BadFile(str(folder / name), number, "this is not WordNet's database format") from None
    return classes


def _classes(noun: str, senses: list[Synset], synsets: dict[str, Synset]) -> tuple[str, ...]:
    chain = [senses[0].offset]
    while (above := _hypernym(synsets[chain[-1]])) and above not in chain:
        chain.append(above)
    deverbal = [sense for sense in senses if noun in dict(sense.links_to_verbs)]
    return (
        f"first:{senses[0].topic:02}",
        f"deverbal:{'no' if not deverbal else 'first' if deverbal[0] is senses[0] else 'later'}",
        *sorted({f"any:{sense.topic:02}" for sense in senses[:4]}),
        *sorted({f"deverbal:{sense.topic:02}" for sense in deverbal}),
        *(f"under:{offset}" for offset in chain[::-1][1:6]),
    )


def _hypernym(synset: Synset) -> str | None:
    return next((pointer.offset for pointer in synset.pointers if pointer.symbol == "@"), None)
