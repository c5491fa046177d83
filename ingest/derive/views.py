"""Stores the costly views by running their SQL files: for each part, then the corpus, then each space."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from threading import Semaphore

import polars as pl

from lightverb.analysis.kernels.pair_counts import CorpusInstances
from lightverb.ingest.derive.judgements import with_judged_mentions
from lightverb.ingest.derive.part import derive_part
from lightverb.ingest.derive.scope import Engine, Scope, stored_for
from lightverb.ingest.derive.space import derive_space
from lightverb.ingest.workers.pool import run_tasks
from lightverb.ingest.workers.run import Run
from lightverb.sql.definitions import shipped
from lightverb.warehouse.language.inventory import lexicon_inputs
from lightverb.warehouse.language.profile import spelling_row
from lightverb.warehouse.language.tag_patterns import class_rows, rule_rows
from lightverb.warehouse.manifest import JUDGEMENTS_VIEW, Corpus, Part, StoredFile

# Up to here, two spaces side by side fit in memory, and keep the cores busy through their serial steps.
_SIDE_BY_SIDE_TOKENS_A_MB = 5000


def derive(name: str, corpus: Corpus, ledger: pl.DataFrame | None, run: Run) -> Corpus:
    """`corpus` with every stored view up to date. Without a new `ledger` it keeps the one it has."""
    run = run.sized_for(corpus)
    with closing(Engine(run.writer.scratch, run.jobs, run.sql_memory_mb)) as engine:
        corpus = _derive(name, corpus, ledger, run, engine)
    return with_judged_mentions(corpus, run.writer.destination(name))


def _derive(name: str, corpus: Corpus, ledger: pl.DataFrame | None, run: Run, engine: Engine) -> Corpus:
    destination = run.writer.destination(name)
    steps = len(corpus.parts) + 1 + len(corpus.spaces)
    report = partial(run.options.progress, f"{name}: counting")
    report(0, steps)
    under_spaces = {definition.name for definition in shipped().needed_for(stored_for("space"))}
    whole = Scope(destination, corpus.files, engine)
    _add_inputs(whole, corpus, ledger)
    parts: list[Part] = []
    for part in _derive_parts(corpus, whole, run):
        parts.append(part)
        report(len(parts), steps)
    run.processes.close()
    corpus = corpus.model_copy(update={"parts": tuple(parts)})
    whole.given = [file for part in parts for file in (*part.inputs, *part.derived)]
    if not corpus.has_tokens:
        # They are empty, but every view that reads them would else plan their SQL again.
        whole.derive(stored_for("part"))
    whole.derive([view for view in stored_for("corpus") if view in under_spaces])

    is_small = run.tokens < run.memory_mb * _SIDE_BY_SIDE_TOKENS_A_MB
    at_once = min(run.jobs, 2)
    spaces_at_once = at_once if is_small else 1
    turns = Semaphore(spaces_at_once)

    def derive_rest(space: str | None) -> list[StoredFile]:
        """A space's views, or for None the corpus's own that no space waits for."""
        scope = Scope(destination, corpus.files, engine, space)
        scope.given = [*whole.given, *whole.made]
        if space:
            with turns:
                return derive_space(space, corpus, scope, run, run.sql_memory_mb // spaces_at_once)
        # Apart, so that the instances that their kernels hold are let go before the scores need the memory.
        rest = [view for view in stored_for("corpus") if view not in under_spaces]
        counts = [definition.name for definition in shipped().needed_for(["frame_counts"]) if definition.name in rest]
        scope.derive(counts, CorpusInstances(scope.paths, scope.rows, run.sql_memory_mb))
        scope.derive([view for view in rest if view not in counts])
        return scope.made

    files = list(whole.made)
    for done, made in enumerate(run_tasks(derive_rest, [None, *corpus.spaces], at_once), len(parts) + 1):
        files += made
        report(done, steps)
    files += [file for file in corpus.files if file.space in corpus.imported_spaces]
    return corpus.model_copy(update={"files": tuple(files)})


def _add_inputs(whole: Scope, corpus: Corpus, ledger: pl.DataFrame | None) -> None:
    whole.add_input("corpus_languages", {"language": corpus.language})
    whole.add_input("profile_syntax", corpus.profile.syntax.model_dump(mode="json"))
    whole.add_input("profile_measures", corpus.profile.measures.model_dump(mode="json"))
    whole.add_input("profile_spelling", spelling_row(corpus.profile))
    whole.add_input("profile_classes", class_rows(corpus.profile.patterns))
    whole.add_input("profile_rules", rule_rows(corpus.profile.patterns))
    whole.made += [file for file in corpus.files if file.view == JUDGEMENTS_VIEW]
    lexicon = lexicon_inputs(corpus.language, corpus.profile.syntax)  # pyright: ignore[reportArgumentType]
    for view, rows in lexicon.items():
        whole.add_input(view, rows)
    if ledger is None:
        whole.made.append(corpus.file("source_files"))
    else:
        whole.add_input("source_files", ledger)


def _derive_parts(corpus: Corpus, whole: Scope, run: Run) -> Iterable[Part]:
    threads = 1 if run.cluster else max(run.jobs // len(corpus.parts), 1)
    task = partial(
        derive_part, profile=corpus.profile, inputs=tuple(whole.made), destination=whole.destination, threads=threads
    )
    return run.map(task, corpus.parts, processes=run.processes.are_started)
