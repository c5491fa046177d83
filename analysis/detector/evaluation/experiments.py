"""The paper's experiments (sections 4.3 and 4.4). Every score is MWE-based, with the folds' counts pooled."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations
from typing import Any

import pyarrow as pa

from lightverb.analysis.detector.evaluation.scoring import Scorer
from lightverb.analysis.detector.evaluation.statistics import Domains
from lightverb.analysis.detector.features.sources import Group
from lightverb.analysis.detector.methods.table import METHODS
from lightverb.analysis.detector.model import Recipe, train
from lightverb.analysis.detector.text.folds import by_document
from lightverb.analysis.detector.text.sentences import Example, Sentence

# The examples to train on, and those to score.
Split = tuple[Sequence[Example], Sequence[Example]]
POOLED = "all"
PAPER_SIZES = (500, 1000, 1500, 2000, 2500, 3000)
# Unrelated texts share sentences of up to this many tokens by chance, such as *Thank you!*
_STOCK_PHRASE = 5


@dataclass
class Experiments:
    domains: Domains
    recipe: Recipe
    folds: int = 10
    # With these, the pooled experiments score them once in place of cross-validation, and never train on their text.
    test: Sequence[Example] | None = None
    progress: Callable[[str], object] = lambda _: None
    _done: dict[tuple, Scorer] = field(default_factory=dict)

    def comparison(self, methods: Sequence[str]) -> pa.Table:
        """Each method on all domains together, with the parse and without."""
        rows = []
        for method in methods:
            recipe, parsed, unparsed = replace(self.recipe, method=method), Scorer(), Scorer()
            self.progress(f"comparison: {method}")
            for taught, tested in self._pooled_splits():
                _score(self._without_copies(taught, tested), tested, recipe, parsed, unparsed)
            self._done[POOLED, method, recipe.without] = parsed
            unseen = parsed.subset("unseen")["f1"]
            rows.append(
                {"method": method, **parsed.overall, "unseen_f1": unseen, "unparsed_f1": unparsed.overall["f1"]}
            )
        return pa.Table.from_pylist(rows)

    def ablation(self, groups: Sequence[Group]) -> pa.Table:
        """Tables IX and X: all features, then all but one group."""
        rows: list[dict[str, Any]] = []
        for group in (None, *groups):
            recipe = replace(self.recipe, without=self.recipe.without | ({group} if group else set()))
            scores = self._run(POOLED, recipe, self._pooled_splits()).overall
            full = rows[0]["f1"] if rows else scores["f1"]
            rows.append({"without": group or "nothing", **scores, "difference": _minus(scores["f1"], full)})
        return pa.Table.from_pylist(rows)

    def cross_domain(self, pairs: Sequence[tuple[str, str]]) -> pa.Table:
        """Tables XI and XIII. The rules and the dictionary are cross-validated on the target."""
        rows = []
        for source, target in pairs:
            f1 = {"target_f1": self._in_domain(target, self.recipe.method), "cross_f1": self._cross(source, target)}
            f1 |= {"rules_f1": self._in_domain(target, "rules"), "dictionary_f1": self._in_domain(target, "dictionary")}
            differences = {
                name.replace("f1", "difference"): _minus(score, f1["target_f1"])
                for name, score in f1.items()
                if name != "target_f1"
            }
            rows.append({"source": source, "target": target, **f1, **differences})
        return pa.Table.from_pylist(rows)

    def adaptation(self, pairs: Sequence[tuple[str, str]], sizes: Sequence[int]) -> pa.Table:
        """Tables XII and XIV, and their curves: the source with some target sentences, and those alone."""
        rows = []
        for source, target in pairs:
            splits = [(_shuffled(taught), tested) for taught, tested in self._splits(self.domains[target])]
            most, cross = min(len(taught) for taught, _ in splits), self._cross(source, target)
            for size in sorted({min(size, most) for size in sizes}):
                samples = [(taught[:size], tested) for taught, tested in splits]
                joined = (([*self.domains[source], *sample], tested) for sample, tested in samples)
                adapted = self._run(f"{source} and {size} of {target}", self.recipe, joined).overall["f1"]
                alone = self._run(f"{size} of {target}", self.recipe, samples).overall["f1"]
                rows.append(
                    {"source": source, "target": target, "sentences": size}
                    | {"cross_f1": cross, "adapted_f1": adapted, "in_domain_f1": alone}
                    | {"gain_over_cross": _minus(adapted, cross), "gain_over_in_domain": _minus(adapted, alone)}
                )
        return pa.Table.from_pylist(rows)

    def pairs(self, sources: Sequence[str] = (), targets: Sequence[str] = ()) -> list[tuple[str, str]]:
        return [
            (source, target)
            for source, target in permutations(self.domains, 2)
            if source in (sources or self.domains) and target in (targets or self.domains)
        ]

    def groups_in_use(self) -> list[Group]:
        """Those that the method reads and that this data gives it something for."""
        recipe, evidence = self.recipe, self.recipe.evidence
        sentences = [example.sentence for own in self.domains.values() for example in own]
        given = {
            "prediction-list": recipe.corpus,
            "measures": evidence.measures,
            "vectors": evidence.vectors,
            "wordnet": evidence.classes,
            "syntax": any(sentence.parsed for sentence in sentences),
            "lvc-relation": any(deprel.endswith(":lvc") for sentence in sentences for deprel in sentence.deprels),
        }
        return [
            group for group in METHODS[recipe.method].reads if group not in recipe.without and given.get(group, True)
        ]

    def notes(self) -> list[str]:
        documents = {name: len({e.sentence.document for e in own}) for name, own in self.domains.items()}
        notes = [
            f"{name} has fewer documents than folds: where it is cross-validated, its folds are runs of sentences."
            for name, count in documents.items()
            if count < self.folds
        ]
        if self._copies:
            notes.append(
                f"{len(self._copies):,} sentences are in another domain too. "
                "While one is scored, its copies there are left out of training."
            )
        return notes

    @cached_property
    def _copies(self) -> dict[int, set[int]]:
        """By `id`, an example's copies in other domains. Corpora made from one treebank have many."""
        by_text: dict[str, list[tuple[str, Example]]] = {}
        for domain, own in self.domains.items():
            for example in own:
                by_text.setdefault(example.sentence.text, []).append((domain, example))
        return {
            id(example): copies
            for same in by_text.values()
            if any(gold or len(sentence) > _STOCK_PHRASE for _, (sentence, gold) in same)
            for domain, example in same
            if (copies := {id(other) for elsewhere, other in same if elsewhere != domain})
        }

    def _without_copies(self, taught: Sequence[Example], tested: Sequence[Example]) -> list[Example]:
        copies = {copy for example in tested for copy in self._copies.get(id(example), ())}
        return [example for example in taught if id(example) not in copies]

    def _in_domain(self, domain: str, method: str) -> float | None:
        recipe = replace(self.recipe, method=method)
        return self._run(f"within {domain}", recipe, self._splits(self.domains[domain])).overall["f1"]

    def _cross(self, source: str, target: str) -> float | None:
        split = self.domains[source], self.domains[target]
        return self._run(f"{source} on {target}", self.recipe, [split]).overall["f1"]

    def _pooled_splits(self) -> Iterable[Split]:
        examples = [example for own in self.domains.values() for example in own]
        if self.test is None:
            return self._splits(examples)
        tested = {example.sentence.text for example in self.test}
        return [([example for example in examples if example.sentence.text not in tested], self.test)]

    def _splits(self, examples: Sequence[Example]) -> Iterator[Split]:
        placed = list(zip(examples, by_document(examples, self.folds), strict=True))
        for fold in range(self.folds):
            yield [e for e, own in placed if own != fold], [e for e, own in placed if own == fold]

    def _run(self, name: str, recipe: Recipe, splits: Iterable[Split]) -> Scorer:
        key = (name, recipe.method, recipe.without)
        if key not in self._done:
            self.progress(f"{name}: {recipe.method}" + "".join(f", without {g}" for g in sorted(recipe.without)))
            self._done[key] = Scorer()
            for taught, tested in splits:
                _score(self._without_copies(taught, tested), tested, recipe, self._done[key])
        return self._done[key]


def _score(
    taught: Sequence[Example], tested: Sequence[Example], recipe: Recipe, scorer: Scorer, unparsed: Scorer | None = None
) -> None:
    # A few lemmas are missing from any treebank, and there the form will do.
    lacking = sum(example.sentence.lemmas.count("") for example in (*taught, *tested))
    recipe = replace(recipe, for_any_text=lacking > (len(taught) + len(tested)) / 100)
    # A small sample may hold no LVC, and then teaches a detector to find none.
    model = train(taught, recipe) if any(example.gold for example in taught) else None

    def add(to: Scorer, sentences: Sequence[Sentence]) -> None:
        to.add(tested, model.detect(sentences) if model else [[]] * len(tested), model.seen if model else ())

    add(scorer, [example.sentence for example in tested])
    if unparsed:
        add(unparsed, [example.sentence.as_tagged() for example in tested])


def _shuffled(examples: Sequence[Example]) -> list[Example]:
    return random.Random(0).sample(examples, len(examples))


def _minus(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second
