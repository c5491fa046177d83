"""Makes a search of what a request looks for: a word, a phrase, a CQL query or verb-noun instances."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from lightverb.analysis.answer import Wording
from lightverb.analysis.cql import notation
from lightverb.analysis.cql.query_tree import Either, Query, Test, Tree
from lightverb.analysis.index.instances import PATTERN_AND_SET, instances_of
from lightverb.analysis.index.subcorpus import Subcorpus, SubcorpusRequest
from lightverb.analysis.index.text import Text
from lightverb.analysis.pairs import open_pairs
from lightverb.analysis.search.hits import Hits, Search
from lightverb.analysis.search.matcher import Automaton
from lightverb.analysis.search.multiwords import count_multiwords, with_multiwords
from lightverb.analysis.search.places import PLACE_HELP, having
from lightverb.analysis.search.tester import occurs, testers
from lightverb.analysis.search.usage import SURROUNDINGS, WIDEST_GAP, with_usage
from lightverb.analysis.search.variants import LVC_RELATIONS, Variant, lists_word, variant_search
from lightverb.analysis.search.windows import COLLOCATE_HELP, collocate_search
from lightverb.analysis.words import WORD_HELP, Word, corpus_words, near_spellings, split_word, suggesting
from lightverb.warehouse.errors import LightverbError, NotFound
from lightverb.warehouse.language.folding import fold_all
from lightverb.warehouse.language.inventory import CATEGORIES, LVC_CATEGORIES, Category
from lightverb.warehouse.language.profile import Determiner, Number, Relation, Voice

QUERY_HELP = 'A word (take, walk_NOUN), a phrase (take a walk, take * look), or CQL: [lemma="take|make"] [pos="DET"].'
FULL_VERB_HELP = "Only the LVCs of this full verb. With a verb and a noun, it takes the place of the inventory's."
_NUMBER = "<num>"
_RARE = 20
_KEPT_QUERIES = 64
_CQL = re.compile(r"[\[\"“„]|\S\s*[!^]?-[^\s>]*->\s*[_'(]")
# After a dot it was meant for a regular expression.
_STARRED = re.compile(r"(?<!\.)\*")
_ON_STARS = '* stands for one token. In CQL, []{0,3} stands for up to three: [lemma="take"] []{0,3} [lemma="look"].'
_JOINT = re.compile(r"(?<=\w)[-'’](?=\w)")


class PairRequest(SubcorpusRequest):
    """What chooses among verb-noun instances or detected LVCs, whatever their pattern."""

    verb: Wording | None = Field(default=None, description="Find verb-noun instances with this verb.")
    noun: Wording | None = Field(default=None, description="Find verb-noun instances with this noun.")
    detected: bool = Field(default=False, description="Find the LVCs that the detector found, not instances.")
    category: list[Category] = Field(
        default=[], description="Only detected LVCs of this category; by default all but VID."
    )
    min_confidence: float | None = Field(
        default=None, ge=0, le=1, description="The lowest confidence of a detected LVC."
    )
    relation: list[Relation] = Field(
        default=[], description="Only instances in this relation; by default those that measures count."
    )
    marker: str | None = Field(
        default=None, max_length=200, description="Only instances with this adposition or case, or none."
    )

    @model_validator(mode="after")
    def _of_the_detector(self) -> Self:
        if (self.category or self.min_confidence is not None) and not self.detected:
            raise ValueError("category and min_confidence describe what the detector found, so give detected too")
        return self

    def search_parameters(self) -> dict[str, Any]:
        """Those of the concordance of the same search."""
        return self.model_dump(include=SearchRequest.model_fields.keys() - {"time_limit_ms"}, exclude_defaults=True)


class PatternRequest(PairRequest):
    basic: bool = Field(default=False, description="Find the instances of the basic verbs.")
    voice: list[Voice] = Field(default=[], description="Only instances with this voice.")
    determiner: list[Determiner] = Field(default=[], description="Only instances with this determiner.")
    number: list[Number] = Field(default=[], description="Only instances with this number.")
    pattern_set: Literal["pos", "neg"] | None = Field(default=None, description="Only instances in this pattern set.")
    modifier: Wording | None = Field(
        default=None, description="Only instances whose noun has this nearest modifier, or none."
    )
    preposition: Wording | None = Field(
        default=None, description="Only instances whose complement has this preposition, or none."
    )
    gap: int | None = Field(
        default=None,
        ge=0,
        le=WIDEST_GAP,
        description="Only instances with so many tokens between the words; 5 is five or more.",
    )
    frame: str | None = Field(
        default=None, min_length=1, max_length=200, description="A lexicon entry's instances: its marker, or none."
    )
    exact: bool = Field(default=False, description="Take verbs and nouns as stored. One that is unknown has no hits.")


class SearchRequest(PatternRequest):
    query: Wording | None = Field(default=None, description=QUERY_HELP)
    word: Wording | None = Field(default=None, description=f"One word, never read as CQL. {WORD_HELP}")
    match: Literal["shortest", "longest"] = Field(
        default="shortest", description="Whether CQL takes the shortest or the longest match from each token."
    )
    variant: Variant | None = Field(
        default=None, description="Find one side of an alternation: the LVCs that have a full verb, or those verbs."
    )
    full_verb: Wording | None = Field(default=None, description=f"With variant: {FULL_VERB_HELP}")
    collocate: Wording | None = Field(default=None, description=COLLOCATE_HELP)
    having: list[Annotated[str, Field(max_length=10_000)]] = Field(
        default=[], max_length=50, description=f"Only hits with this item at this place, as R1:lemma=look. {PLACE_HELP}"
    )

    @model_validator(mode="after")
    def _one_search(self) -> Self:
        is_pair = bool(self.verb or self.noun or self.basic or self.detected or self.variant)
        if bool(self.query) + bool(self.word) + is_pair != 1:
            raise ValueError("give one of these: a query, a word, or a verb and noun (either may stand alone)")
        filters = [
            name for name in (*PATTERN_AND_SET, *SURROUNDINGS, "frame") if getattr(self, name) not in (None, [], "")
        ]
        if filters and not is_pair:
            raise ValueError(f"{', '.join(filters)} can only describe instances, so give a verb or noun too")
        if self.variant == "full_verb" and (of_lvcs := [name for name in filters if name != "marker"]):
            raise ValueError(f"a full verb has no {', '.join(of_lvcs)}")
        if (self.full_verb and not self.variant) or (self.variant and self.basic):
            raise ValueError("full_verb needs variant, and variant does not go with basic")
        if self.frame and (self.relation or self.marker is not None or self.detected or self.variant):
            raise ValueError("frame does not go with relation, marker, detected or variant")
        if self.verb and self.basic:
            raise ValueError("give a verb, or basic for all the basic verbs, but not both")
        return self


def make_search(subcorpus: Subcorpus, request: SearchRequest) -> Search:
    search = _text_search(subcorpus, request) if request.query or request.word else _instance_search(subcorpus, request)
    search = having(search, request.having) if request.having else search
    return collocate_search(search, request.collocate) if request.collocate else search


def _text_search(subcorpus: Subcorpus, request: SearchRequest) -> Search:
    text, typed = subcorpus.text, (request.query or request.word or "").strip()
    if request.query and _CQL.search(typed):
        query, notes = _parsed_with_notes(request.query, text)
        return Search(subcorpus, {"cql": typed, "match": request.match}, query, request.match == "longest", notes=notes)
    if not typed:
        raise LightverbError(f"The query is empty. {QUERY_HELP}")
    words = typed.split()
    # A corpus may have f*ck, and a row of stars is no question.
    has_stars = bool(request.query and _STARRED.search(typed) and re.search(r"\w", typed))
    has_stars = has_stars and not (len(words) == 1 and occurs(text, Test("form", (typed,))))
    if request.word or not (has_stars or len(words) > 1 or (_JOINT.search(typed) and not split_word(typed)[1])):
        return word_search(subcorpus, typed)
    written = " ".join(_starred(word) if has_stars and _STARRED.search(word) else _in_phrase(word) for word in words)
    notes = [_ON_STARS] if has_stars and "*" in words else []
    return Search(subcorpus, {"cql": written}, _parsed(written, text), notes=notes)


def word_search(subcorpus: Subcorpus, typed: str) -> Search:
    """A word of the corpus; or, where no lemma is spelt so, a form in any case."""
    text = subcorpus.text
    (word,) = corpus_words(text.snapshot, text.corpus).find([typed])
    lemma, tag = split_word(typed)
    if word.lemma == _NUMBER and lemma != _NUMBER:
        # Spaces count all numbers as one word, and a search does not.
        word = word._replace(lemma=lemma)
    if word.frequency and word.lemma != _NUMBER and (tag or count_multiwords(lemma, text) < word.frequency):
        written = f"[lemma={notation.quoted(word.lemma)} & pos={notation.quoted(word.pos or '')}]"
        notes = [] if tag else _other_readings(text, word)
        # The corpus may write a number in several sets of digits.
        query = _parsed(written, text) if re.search(r"\d", word.lemma) else Test("word", (word.name,))
        return Search(subcorpus, {"word": word.name, "cql": written}, query, notes=notes)
    written = f"[word={notation.quoted(lemma)}%c{f' & pos={notation.quoted(tag)}' if tag else ''}]"
    query = _parsed(written, text)
    opening = Automaton(query).opening
    if not any(len(tester.tokens(opening)) for tester in testers(text)):
        raise _unknown(text, word.lemma, word.name)
    cause = (
        f"{typed!r} is mostly several words written as one"
        if word.frequency and word.lemma != _NUMBER
        else f"No lemma is {typed!r}"
    )
    return Search(subcorpus, {"cql": written}, query, longest=True, notes=[f"{cause}, so it was taken as a form."])


def word_test(search: Search) -> str:
    """In CQL, what the tokens pass at which the hits of a `word_search` start."""
    if isinstance(search.query, Test) and search.query.column == "word":
        return notation.exactly("lempos", search.described["word"])
    written = search.described["cql"][1:-1]
    return f"({written} | multi{written})" if isinstance(search.query, Either) else written


def _parsed_with_notes(written: str, text: Text) -> tuple[Query | Tree, list[str]]:
    """The pages of a concordance, and the breakdown beside it, share one parse."""

    def read() -> tuple[Query | Tree, list[str]]:
        # A word or a pair needs no parser, and importing one takes a twentieth of a command's time.
        from lightverb.analysis.cql.parser import parse

        query, notes = parse(written, text.profile)
        return query if isinstance(query, Tree) else with_multiwords(query, text), notes

    query, notes = text.snapshot.recent("queries", _KEPT_QUERIES, (text.corpus, written), read)
    return query, notes.copy()


def _parsed(written: str, text: Text) -> Query:
    query, _ = _parsed_with_notes(written, text)
    assert not isinstance(query, Tree)
    return query


def _in_phrase(typed: str) -> str:
    """The most frequent part of speech would miss the noun of `take a walk`, so any will do."""
    lemma, tag = split_word(typed)
    either = f"lemma={notation.quoted(lemma)} | word={_as_form(lemma)}"
    if tag:
        return f"[({either}) & pos={notation.quoted(tag)}]"
    # A corpus may have cut it in any of these ways: x - ray, I 'll, l' eau, do n't.
    cuts = [re.findall(r"[-'’.,;:!?]|[^-'’.,;:!?]+", lemma)]
    if joint := _JOINT.search(lemma):
        cuts += [[lemma[:at], lemma[at:]] for at in (joint.start(), joint.end(), joint.start() - 1) if at]
    chains = [" ".join(map(_as_form, pieces)) for pieces in cuts if len(pieces) > 1]
    return f"([{either}] | {' | '.join(chains)})" if chains else f"[{either}]"


def _starred(typed: str) -> str:
    """A star alone is any token, and in a word any letters."""
    lemma, tag = split_word(typed)
    value = '"' + ".*".join(notation.quoted(piece)[1:-1] for piece in re.split(r"\*+", lemma)) + '"%c'
    tests = [f"(lemma={value} | word={value})"] if lemma.strip("*") else []
    return f"[{' & '.join([*tests, *([f'pos={notation.quoted(tag)}'] if tag else [])])}]"


def _as_form(typed: str) -> str:
    return re.sub("['’]", "['’]", notation.quoted(typed)) + "%c"


def _instance_search(subcorpus: Subcorpus, request: SearchRequest) -> Search:
    text = subcorpus.text
    pairs, measures = open_pairs(text.snapshot, text.corpus), text.profile.measures
    wanted: dict[str, Sequence[str | None]] = {}
    if request.relation or not request.detected:
        wanted["relation"] = request.relation or (LVC_RELATIONS if request.variant else measures.relations)
    wanted |= {name: values for name in ("voice", "determiner", "number") if (values := getattr(request, name))}
    if request.pattern_set:
        wanted["pattern_set"] = [request.pattern_set]
    if request.marker is not None:
        marker = request.marker.strip()
        spellings = [marker, marker.title(), *fold_all([marker], [None], text.profile.words)]
        wanted["marker"] = [None] if marker.lower() in ("", "none") else list(dict.fromkeys(spellings))
    if request.frame not in (None, "none"):
        wanted |= {"relation": list(dict.fromkeys([*measures.relations, "oblique"])), "marker": [request.frame]}
    if request.basic:
        wanted["verb"] = measures.basic_verbs
    if request.detected:
        # A pair that is named with its full verb is meant, whatever its category.
        is_named = request.variant and request.verb and request.noun
        wanted["category"] = request.category or (CATEGORIES if is_named else LVC_CATEGORIES)
    described: dict[str, Any] = {"pattern": dict(wanted), "detected": request.detected}
    lemmas: dict[str, str] = {}
    for role, names in (("verb", pairs.verbs), ("noun", pairs.nouns), ("full_verb", pairs.verbs)):
        if (typed := getattr(request, role)) and request.exact:
            lemmas[role] = typed
        elif typed:
            (lemmas[role],), (row,) = names.find([typed])
            if row < 0 and not _may_lack(text, request, role, lemmas[role]):
                names.require(typed)
    wanted |= {role: [lemma] for role, lemma in lemmas.items()}
    search = Search(subcorpus, described | lemmas, wanted=wanted, detected=request.detected)
    search = _in_frame(search, request.frame) if request.frame else search
    search = variant_search(search, request.variant) if request.variant else search
    if request.min_confidence is not None and search.query is None:
        search = _confident(search, request.min_confidence)
    return with_usage(search, request.model_dump(include=set(SURROUNDINGS), exclude_none=True), request.exact)


def _may_lack(text: Text, request: SearchRequest, role: str, lemma: str) -> bool:
    """The inventory may list a word that the corpus lacks, and the detector may find one under another tag.

    Any other word is mistyped, and would give a share of 0 or 1.
    """
    if request.detected and role != "full_verb" and corpus_words(text.snapshot, text.corpus).tags(lemma):
        return True
    return bool(request.detected or request.variant) and lists_word(text, role, lemma)


def _in_frame(search: Search, frame: str) -> Search:
    """As the SQL function frame_marker has it."""
    text, markers = search.subcorpus.text, []
    if "oblique" in text.profile.measures.relations and "inventory" in text.snapshot.definitions:
        markers = text.snapshot.table(text.corpus, "inventory")["marker"].drop_null().unique().to_pylist()

    def chosen(hits: Hits) -> Hits:
        if not len(hits := search.refine(hits)):
            return hits
        instances, rows = instances_of(text, hits.part), hits.instance
        is_marked = instances.has("relation", ["oblique"], rows) & ~instances.has("marker", [None], rows)
        is_marked |= instances.has("marker", markers, rows)
        return hits.take(np.flatnonzero(is_marked == (frame != "none")))

    return replace(search, described=search.described | {"frame": frame}, refine=chosen)


def _confident(search: Search, least: float) -> Search:
    def chosen(hits: Hits) -> Hits:
        hits = search.refine(hits)
        confidence = instances_of(search.subcorpus.text, hits.part, detected=True).confidence[hits.instance]
        return hits.take(np.flatnonzero(confidence >= least))

    return replace(search, described=search.described | {"min_confidence": least}, refine=chosen)


def _other_readings(text: Text, word: Word) -> list[str]:
    notes = []
    if others := [name for name in corpus_words(text.snapshot, text.corpus).readings(word.lemma) if name != word.name]:
        notes.append(f"Taken as {word.name}, its most frequent part of speech. There is also {', '.join(others)}.")
    elif word.frequency < _RARE:
        # A tagger's few slips make a lemma of a form such as took.
        form = Automaton(_parsed(notation.quoted(word.typed), text)).opening
        if (count := sum(len(tester.tokens(form)) for tester in testers(text))) > 2 * word.frequency:
            notes.append(
                f"Taken as a lemma. The form, which {notation.quoted(word.typed)} finds, occurs {count:,} times."
            )
    return notes


def _unknown(text: Text, lemma: str, name: str) -> NotFound:
    words = text.snapshot.table(text.corpus, "word_array")
    rows = near_spellings(lemma, words["lemma"].to_pylist(), words["frequency"].to_numpy())
    near = [f"{words['lemma'][row]}_{words['pos'][row]}" for row in rows]
    is_pattern = any(sign in lemma for sign in "*|=")
    hint = ' A regular expression goes in quotes, as in "tak.*" or [lemma="take|make"].' if is_pattern else ""
    message = f"{name!r} has frequency 0 in {text.corpus!r}.{suggesting(near)}{hint}"
    return NotFound(message, {"word": name, "frequency": 0, "suggestions": near})
