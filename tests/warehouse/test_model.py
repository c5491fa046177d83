"""Random runs and mishaps, against a model that knows how many sentences each snapshot's corpora have."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from mishaps import crash_images, flip
from support import conllu, ingest, query, write

from lightverb.ingest.commands import sync_corpora
from lightverb.ingest.workers.run import RunOptions
from lightverb.warehouse.errors import LightverbError, Unavailable
from lightverb.warehouse.store import Warehouse
from lightverb.warehouse.upkeep.collection import collect
from lightverb.warehouse.upkeep.history import pin, roll_back, unpin
from lightverb.warehouse.upkeep.repair import repair
from lightverb.warehouse.upkeep.verification import verify
from lightverb.warehouse.writer import writing

SENTENCE = "We/we/PRON/2/nsubj took/take/VERB/0/root walks/walk/NOUN/2/obj"
STEPS = {"ingest": 4, "sync": 2, "pin": 4, "unpin": 1, "rollback": 3, "collect": 7}
MISHAPS = {"older_state": 4, "lose_state": 1, "damage": 5, "restore": 3, "repair": 5}


class Model:
    def __init__(self, folder, seed):
        self.folder, self.rng, self.warehouse = folder, random.Random(seed), Warehouse(folder / "w")
        self.sentences = Counter()
        # By snapshot, then by corpus.
        self.published = {"empty": {}}
        self.pins, self.states, self.flipped, self.outcomes = {}, [], set(), Counter()

    def step(self, name, killed):
        """A killed step goes on from what the kill would have left."""
        with crash_images(self.warehouse, self.folder, lambda: killed and self.rng.random() < 0.3) as images:
            try:
                getattr(self, name)()
                self.outcomes[name] += 1
            except LightverbError:
                assert self.outcomes.keys() & MISHAPS or name in ("unpin", "rollback")
        if images:
            self.warehouse = self.rng.choice(images)
            self.outcomes["killed"] += 1
        with suppress(FileNotFoundError):
            self.states.append(self.warehouse.layout.state.read_bytes())

    def edit(self, corpus):
        self.sentences[corpus] += 1
        return write(self.folder / f"{corpus}.conllu", conllu(*[SENTENCE] * self.sentences[corpus]))

    def ingest(self):
        corpus, before = self.rng.choice("ab"), self.published[self.warehouse.snapshot().id]
        report = ingest(self.warehouse, self.edit(corpus), corpus, language="en")
        self.published[report.snapshot] = before | {corpus: self.sentences[corpus]}

    def sync(self):
        before = self.published[self.warehouse.snapshot().id]
        corpus = self.rng.choice(sorted(before))
        self.edit(corpus)
        sync_corpora(self.warehouse, corpus, options=RunOptions(jobs=1))
        self.published[self.warehouse.snapshot().id] = before | {corpus: self.sentences[corpus]}

    def pin(self):
        name, snapshot = f"pin-{self.rng.random()}", self.warehouse.snapshot().id
        with writing(self.warehouse) as writer:
            pin(writer, name, snapshot)
        self.pins[name] = snapshot

    def unpin(self):
        name = min(self.pins, default="none")
        with writing(self.warehouse) as writer:
            unpin(writer, name)
        del self.pins[name]

    def rollback(self):
        with writing(self.warehouse) as writer:
            roll_back(writer, None)

    def collect(self):
        unlisted = self.warehouse.unlisted()
        self.outcomes["collected"] += len(collect(self.warehouse, 0).snapshots)
        assert self.warehouse.unlisted() == unlisted

    def older_state(self):
        self.warehouse.layout.state.write_bytes(self.rng.choice(self.states))

    def lose_state(self):
        self.warehouse.layout.state.unlink(missing_ok=True)

    def repair(self):
        repair(self.warehouse)

    def damage(self):
        kind = self.rng.choice(["data/*/*/stored_tokens*", "data/*/*/verb_array*", "snapshots/**/*.json"])
        files = sorted(self.warehouse.root.glob(kind), key=lambda path: path.stat().st_mtime_ns)
        path = self.rng.choice(files[-3:])
        if (path.relative_to(self.warehouse.root), path.read_bytes()) not in self.flipped:
            flip(path)
            self.flipped.add((path.relative_to(self.warehouse.root), path.read_bytes()))

    def restore(self):
        """As from a backup, each file that has not been collected or made again."""
        for name, damaged in self.flipped:
            if (path := self.warehouse.root / name).exists() and path.read_bytes() == damaged:
                flip(path)
        self.flipped.clear()

    def check_answers(self, name):
        snapshot = self.warehouse.snapshot(name)
        assert snapshot.id == self.pins.get(name, snapshot.id)
        expected = self.published[snapshot.id]
        for corpus, sentences in expected.items():
            assert sum(snapshot.table(corpus, "verb_array")["frequency"].to_pylist()) == sentences
        counted = query(snapshot, "SELECT corpus, count(*) FROM stored_tokens WHERE lemma = 'take' GROUP BY ALL")
        assert dict(counted) == expected


@pytest.mark.parametrize("seed", [0, 1])
def test_no_pinned_snapshot_is_lost_and_every_answer_is_right_or_an_error(tmp_path, seed):
    model = Model(tmp_path, seed)
    names = list(Counter(STEPS | MISHAPS).elements())
    model.rng.shuffle(names)
    for name in ["ingest", "pin", *names]:
        # Whether a killed pin or unpin took effect, the model could not know.
        may_be_killed = model.pins and name in ("ingest", "sync", "rollback", "collect", "repair")
        model.step(name, may_be_killed and model.rng.random() < 0.4)
        with suppress(Unavailable):
            model.check_answers(model.rng.choice([None, *model.pins]))
            model.outcomes["answered"] += 1
    for name in ("restore", "repair"):
        model.step(name, killed=False)
    assert model.warehouse.state().pins == model.pins
    for name in (None, *model.pins):
        model.check_answers(name)
    assert list(verify(model.warehouse, list(model.pins.values()))) == []
    assert all(model.outcomes[name] for name in ("killed", "collected", "answered", "pin")), model.outcomes
