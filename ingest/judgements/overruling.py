"""Makes the mentions that any detector found obey the user's judgements. All other mentions stay as they are."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import polars as pl

from lightverb.analysis.detector.mentions import MENTIONS, find_mentions
from lightverb.analysis.detector.methods.joint.detector import JointDetector
from lightverb.analysis.detector.methods.joint.known_pairs import KnownPair, PairIndex, pair_hashes
from lightverb.analysis.detector.model import Model, untrained_model
from lightverb.analysis.detector.text.columns import NOWHERE, Column, Columns
from lightverb.analysis.detector.text.kinds import kind_of
from lightverb.analysis.detector.text.lemmas import stemmer
from lightverb.analysis.detector.text.sentences import Lvc, sentences_of
from lightverb.ingest.judgements.meetings import verb_splits
from lightverb.ingest.judgements.rulings import MENTION
from lightverb.ingest.parts.rows import SENTENCE
from lightverb.warehouse.language.folding import fold_all
from lightverb.warehouse.language.inventory import INVENTORY, KEY, REFUSED, load_inventory
from lightverb.warehouse.language.profile import Profile

_USUAL_CATEGORY = "LVC.full"
_LINKING = ("links", "threshold")
_RULED = {"accepted": pl.Boolean, "ruled_category": pl.String, "listed_category": pl.String}


class _Pair(NamedTuple):
    """A judged pair, with its verb split as the text may have it. An empty cell is the empty text."""

    verb: str
    particle: str
    noun: str
    marker: str
    every_frame: bool
    accepted: bool
    category: str | None


def overruled(
    mentions: pl.DataFrame,
    tokens: pl.DataFrame,
    judgements: pl.DataFrame,
    model: Model,
    profile: Profile,
    instances: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """`mentions` are what `model` found in `tokens`. `judgements` and `instances` are rows of those views."""
    starts = tokens.with_row_index("start").filter(position=1).select(*SENTENCE, "start")
    pairs, text = judgements.filter(scope="pair"), Columns.of_tokens(tokens.to_arrow(), profile.words, model.lemmatiser)
    judge = _PairJudge(text, pairs, model.language, profile)
    added = [_linked(tokens.filter(judge.may_hold_accepted()), judge, model, profile).join(starts, SENTENCE)]
    if instances is not None:
        added.append(_as_mentions(_of_accepted(instances, pairs).join(starts, SENTENCE), tokens, profile))
    added = [judge.ruled(own).filter("accepted").with_columns(category="listed_category") for own in added]
    found = pl.concat([judge.ruled(mentions.join(starts, SENTENCE)), *added])
    found = found.with_columns(pl.max("confidence").over(MENTION)).unique(MENTION, keep="first", maintain_order=True)

    single = judgements.filter(scope="mention").join(starts, SENTENCE).unique(MENTION, keep="first")
    unfound = single.filter("accepted").join(found, MENTION, "anti")
    found = pl.concat([found, _as_mentions(unfound, tokens, profile)], how="diagonal")
    found = found.join(single.select(*MENTION, own="accepted", own_category="category"), MENTION, "left")
    found = found.filter(pl.coalesce("own", "accepted", True)).with_columns(
        category=pl.coalesce("own_category", "ruled_category", "category"),
        confidence=pl.when("own").then(1.0).otherwise("confidence"),
        known=pl.col("known") | pl.col("accepted").fill_null(False),
    )
    return _numbered(found)


def _linked(tokens: pl.DataFrame, judge: "_PairJudge", model: Model, profile: Profile) -> pl.DataFrame:
    """The mentions of a model that knows nothing but the judged pairs."""
    if tokens.is_empty():
        return MENTIONS.to_frame()
    finder = untrained_model(model.language, profile)
    if isinstance(model.detector, JointDetector):
        # What it has learnt of linking words without a parse does better than their distance alone.
        detector = finder.detector.model_copy(update={name: getattr(model.detector, name) for name in _LINKING})
        finder = finder.model_copy(update={"detector": detector})
    finder = finder.model_copy(update={"lemmatiser": model.lemmatiser})
    return pl.DataFrame(find_mentions(tokens, finder.with_pairs(judge.as_inventory()), profile.words))


def _of_accepted(instances: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """So that an accepted pair has no fewer mentions than the lexicon says it has instances."""
    instances = instances.join(pairs.filter("accepted").select("verb", "noun", frame="marker"), ["verb", "noun"])
    is_direct = pl.col("frame").is_null() & (pl.col("relation") != "oblique")
    return instances.filter(is_direct | (pl.col("marker") == pl.col("frame")))


class _PairJudge:
    def __init__(self, text: Columns, judgements: pl.DataFrame, language: str, profile: Profile) -> None:
        self._text, self._stem = text, stemmer(profile.morphology)
        # A treebank may tag an infinitive as a noun, and then it was not folded as its verb.
        as_verbs = fold_all(text.lemmas.values, ["VERB"] * len(text.lemmas.values), profile.words)
        self._verbs = Column(text.lemmas.codes, as_verbs)
        self._stems = self._verbs.mapped(self._stem)
        lemmas, stems = {*text.lemmas.values, ""}, set(self._stems.values)
        cells = judgements.select(pl.col("verb", "noun", "marker").fill_null(""), *_Pair._fields[4:])
        self._pairs = [
            _Pair(lemma, particle, noun, *rest)
            for verb, noun, *rest in cells.iter_rows()
            for lemma, particle in verb_splits(verb, profile.syntax)
            if noun in lemmas and particle in lemmas and self._stem(lemma) in stems
        ]
        self._of_words: defaultdict[tuple[str, str], list[_Pair]] = defaultdict(list)
        for pair in self._pairs:
            self._of_words[self._stem(pair.verb), pair.noun].append(pair)
        nouns = [pair.noun for pair in self._pairs]
        inventory = load_inventory(language).filter(pl.col("category") != REFUSED).select(*KEY, "category")
        self._categories = {}
        for verb, particle, noun, marker, category in (
            inventory.filter(pl.col("noun").is_in(nouns)).fill_null("").rows()
        ):
            for spelling in ((verb, particle), (profile.syntax.join_particles(verb, particle), "")):
                self._categories[*spelling, noun, marker] = category
        # The inventory's other frames of a judged pair are there to keep their own mentions.
        keys = {(self._stem(key[0]), *key[1:]) for key in (*self._categories, *(pair[:4] for pair in self._pairs))}
        self._frames = [
            KnownPair(verb, noun, _USUAL_CATEGORY, particle, marker)
            for verb, particle, noun, marker in sorted(keys)
            if (verb, noun) in self._of_words
        ]

    def ruled(self, mentions: pl.DataFrame) -> pl.DataFrame:
        """With the columns of _RULED, which are null for a pair that is not judged."""
        text, before = self._text, mentions["start"].to_numpy().astype(np.int64) - 1
        verbs, nouns = (before + mentions[name].to_numpy() for name in ("verb_position", "noun_position"))
        rows = (
            PairIndex(self._frames).frames(text, verbs, nouns, pair_hashes(self._stems[verbs], text.lemmas[nouns])).row
        )
        frames = (None if row == NOWHERE else self._frames[row] for row in rows.tolist())
        pairs = map(self._pair, self._verbs.texts(verbs), text.lemmas.texts(nouns), frames)
        cells = [(pair.accepted, pair.category, self._category(pair)) if pair else (None, None, None) for pair in pairs]
        return mentions.hstack(pl.DataFrame(cells, _RULED, orient="row"))

    def may_hold_accepted(self) -> np.ndarray:
        """A flag for each token: whether its sentence has a verb and a noun of the accepted pairs."""
        text, accepted = self._text, [pair for pair in self._pairs if pair.accepted]
        with_verb = text.sentence[self._stems.among({self._stem(pair.verb) for pair in accepted})]
        with_noun = text.sentence[text.lemmas.among({pair.noun for pair in accepted})]
        return np.isin(text.sentence[:-1], np.intersect1d(with_verb, with_noun))

    def as_inventory(self) -> pl.DataFrame:
        rows = [(*pair[:4], self._category(pair)) for pair in self._pairs]
        listed = pl.DataFrame(rows, dict.fromkeys((*KEY, "category"), pl.String), orient="row")
        return pl.concat([INVENTORY.to_frame(), listed.with_columns(literal=False)], how="diagonal")

    def _category(self, pair: _Pair) -> str:
        return pair.category or self._categories.get(pair[:4], _USUAL_CATEGORY) if pair.accepted else REFUSED

    def _pair(self, verb: str, noun: str, frame: KnownPair | None) -> _Pair | None:
        """That of its own frame, else one that refuses every frame."""
        # A stem joins a verb with its nouns and participles, but may also drop a prefix that makes another verb.
        pairs = [pair for pair in self._of_words.get((self._stem(verb), noun), ()) if pair.verb[0] == verb[0]]
        particle, marker = (frame.particle, frame.marker) if frame else ("", "")
        own = [pair for pair in pairs if (pair.particle, pair.marker) == (particle, marker)]
        # Mentions are counted under their verb without its particle, so a refusal of that name covers those too.
        general = [pair for pair in pairs if pair.every_frame and pair.particle in (particle, "")]
        return min(own, key=lambda pair: pair.every_frame, default=None) or next(iter(general), None)


def _as_mentions(places: pl.DataFrame, tokens: pl.DataFrame, profile: Profile) -> pl.DataFrame:
    own = tokens.join(places, SENTENCE, "semi", maintain_order="left")
    sentences = {(found.document, found.number): found for found in sentences_of(own, profile.words)}
    rows = []
    for row in places.select(*MENTION, "start").iter_rows(named=True):
        sentence, verb, noun = sentences[row["document"], row["sentence"]], *(row[name] - 1 for name in MENTION[2:])
        lvc = Lvc(tuple(sorted({verb, noun})), verb, noun)
        lemmas = {"verb": tokens["lemma"][row["start"] + verb], "noun": tokens["lemma"][row["start"] + noun]}
        described = {
            "positions": [token + 1 for token in lvc.tokens],
            "text": " ".join(sentence.written[token] for token in lvc.tokens),
            "type": kind_of(sentence, lvc),
        }
        rows.append(row | lemmas | described | {"category": lvc.category, "confidence": 1.0, "known": False})
    return pl.DataFrame(rows, {**MENTIONS, "start": pl.UInt32})


def _numbered(mentions: pl.DataFrame) -> pl.DataFrame:
    """In text order, with `mention` and `overlapping` as they now are."""
    mentions = mentions.sort("start", "positions", "mention").with_row_index()
    words = mentions.select("index", "start", "positions").explode("positions")
    sharing = words.filter(pl.len().over("start", "positions") > 1)["index"]
    mentions = mentions.with_columns(
        mention=pl.int_range(1, pl.len() + 1).over("start"), overlapping=pl.col("index").is_in(sharing.implode())
    )
    return mentions.select(pl.col(name).cast(kind) for name, kind in MENTIONS.items())
