"""Which words meet which verbs. It stands in for verb_noun_links.sql and clause_links.sql in sql/counts."""

import numpy as np

from lightverb.analysis.arrays import ranges
from lightverb.analysis.kernels.described_words import DescribedWords
from lightverb.analysis.kernels.linked_tokens import Links, all_links, links_as

_PARTICIPLE = "VerbForm=PartPast|Tense=Past.*VerbForm=Part|VerbForm=Part.*Voice=Pass"


def verb_noun_links(described: DescribedWords) -> tuple[Links, np.ndarray]:
    """The words with their verbs as heads, and for each the row whose marker holds for it."""
    tokens = described.tokens
    own = tokens.links("object", "oblique", "relative", "passive_relative", "participial")
    direct = all_links(own, _subjects(described), _followers(described), _clause_links(described))
    shared, marked_conjuncts = _conjuncts(direct, described)
    light_verbs = np.flatnonzero(tokens.deprel.among(tokens.syntax.verb_relations) & tokens.parsed)
    inverted = links_as("object", tokens.heads[light_verbs], light_verbs)

    met = all_links(direct, shared, inverted)
    marked = np.concatenate([direct.words, marked_conjuncts, inverted.words])
    heirs = described.counted_words[described.counted_words[met.words]]
    has_verb = tokens.is_verb[met.heads] & ~tokens.is_truncated[met.heads]
    return met._replace(words=heirs).where(has_verb), marked[has_verb]


def _subjects(described: DescribedWords) -> Links:
    """Those that count as objects."""
    tokens = described.tokens
    subjects, objects = tokens.links("subject", "passive_object"), tokens.links("object")
    subjects, objects = subjects.where(tokens.is_verb[subjects.heads]), objects.where(tokens.parsed[objects.words])
    has_obj = tokens.flags(objects.heads[tokens.deprel.matching("^obj(:|$)", objects.words)])[subjects.heads]
    is_passive = described.is_passive[subjects.heads]
    counts = is_passive & ~(has_obj & tokens.syntax.has_retained_objects)
    if tokens.syntax.subject_verbs:
        is_listed = described.verb_names(subjects.heads).is_in(tokens.syntax.subject_verbs).to_numpy()
        counts |= is_listed & ~is_passive & ~tokens.flags(objects.heads)[subjects.heads]
    return links_as("object", subjects.words[counts], subjects.heads[counts])


def _followers(described: DescribedWords) -> Links:
    """The nouns directly after those verbs of `object_follows` that the parse gives no object."""
    tokens = described.tokens
    verbs = np.flatnonzero(tokens.lemma.among(tokens.syntax.object_follows) & tokens.parsed)
    verbs = verbs[(verbs + 1 < tokens.size) & ~tokens.flags(tokens.links("object").heads)[verbs]]
    nouns = verbs + 1
    is_apart = (tokens.heads[nouns] != verbs) & (tokens.heads[verbs] != nouns)
    could_be_object = tokens.pos.among(["NOUN"], nouns) & tokens.feats.matching("Case=(Acc|Gen)", nouns)
    return links_as("object", nouns, verbs).where(is_apart & could_be_object & (tokens.position(nouns) > 1))


def _conjuncts(direct: Links, described: DescribedWords) -> tuple[Links, np.ndarray]:
    """The links of `direct` once more for each conjunct of their word, and the rows whose markers hold."""
    tokens = described.tokens
    conjuncts = tokens.links("conjunct")
    conjuncts = conjuncts.where(conjuncts.heads < tokens.size)
    direct = direct.where(tokens.flags(conjuncts.heads)[direct.words])
    order = np.argsort(conjuncts.heads)
    starts, ends = (np.searchsorted(conjuncts.heads[order], direct.words, side) for side in ("left", "right"))
    words = conjuncts.words[order[ranges(starts, ends)]]
    firsts, verbs, roles = (np.repeat(column, ends - starts) for column in direct)
    has_adposition = tokens.flags(described.adpositions.heads)[words]
    return Links(words, verbs, roles), np.where(has_adposition, words, firsts)


def _clause_links(described: DescribedWords) -> Links:
    tokens = described.tokens
    deprel, heads = tokens.deprel, tokens.heads
    verbs = np.flatnonzero(deprel.matching("^(acl|amod)") & tokens.is_verb[:-1] & tokens.parsed)
    below = np.flatnonzero(tokens.flags(verbs)[heads])
    relatives = _relative_words(described)
    is_relative, holds_relative = tokens.flags(relatives)[below], tokens.flags(heads[relatives])[below]

    def labelled(bases: str) -> np.ndarray:
        return deprel.matching(f"^({bases})(:|$)", below)

    def has(dependents: np.ndarray) -> np.ndarray:
        return tokens.flags(heads[below[dependents]])[verbs]

    is_gap = labelled("obl") & (tokens.pos.among(["ADP"], below) | (below < heads[below]))
    is_gap |= is_relative | holds_relative | labelled("obj|ccomp|xcomp") | deprel.matching(":pass$", below)
    is_clause, is_passive = deprel.among(["acl:relcl"], verbs), described.is_passive[verbs]
    has_relative_object = has(labelled("obj") & is_relative)
    has_relative_subject = has(deprel.among(["nsubj", "nsubj:pass"], below) & is_relative)
    has_bare_gap = is_clause & has(labelled("nsubj|csubj|expl")) & ~has(is_gap)
    has_object = has(labelled("obj")) & (tokens.syntax.has_retained_objects | ~is_passive)
    is_bare = ~has(labelled("nsubj|csubj|expl|aux|mark")) & ~has_object
    kinds = {
        "relative": ~is_passive & (has_relative_object | has_bare_gap),
        "passive_relative": is_passive & (has_relative_object | (has_relative_subject & ~has_object)),
        "participial": ~is_clause & is_bare & tokens.feats.matching(_PARTICIPLE, verbs),
    }
    return all_links(*(links_as(role, heads[verbs[holds]], verbs[holds]) for role, holds in kinds.items()))


def _relative_words(described: DescribedWords) -> np.ndarray:
    tokens = described.tokens
    is_adverbial = tokens.pos.among(["SCONJ"]) & tokens.deprel.among(["advmod"])
    words = np.flatnonzero(tokens.pos.among(["PRON", "DET", "ADV"]) | is_adverbial)
    is_listed = tokens.lemma.among(tokens.syntax.relative_words, words)
    return words[np.where(tokens.feats.matching("PronType", words), tokens.feats.matching("Rel", words), is_listed)]
