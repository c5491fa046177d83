"""The question turned round: which light verbs does a noun take?"""

from collections import Counter

import numpy as np
import pyarrow as pa
from pydantic import Field

from lightverb.analysis.answer import Answer, Request, Wording
from lightverb.analysis.index.narrowing import in_subcorpus
from lightverb.analysis.index.subcorpus import Where
from lightverb.analysis.measures.analogy import Analogy
from lightverb.analysis.measures.frames import Frame
from lightverb.analysis.measures.inventory import Governor
from lightverb.analysis.measures.typed_pairs import understood_nouns
from lightverb.analysis.measures.verdicts import VERDICT_SCHEMA, Verdicts, open_verdicts
from lightverb.analysis.pairs import rows_among, words_in
from lightverb.warehouse.snapshot import Snapshot

# What a verb's use with similar nouns in the corpus counts for, and its use with any noun, against their listing it.
_USE_WEIGHT, _PRODUCTIVITY_WEIGHT = 2, 0.2
# What being accepted counts for, since the corpus and the similar nouns may all lack the frame.
_KNOWN_USES = 0.05
_ROWS = pa.schema(
    {"verb": pa.string(), "noun": pa.string(), "share": pa.float64()} | {f.name: f.type for f in VERDICT_SCHEMA}
)
_ORDER = ("headword", "verb", "noun", "marker", "verdict", "probability", "share", "frame_frequency", "known")


class LightVerbsRequest(Request):
    noun: Wording = Field(description="A noun, in the corpus or not: rasp, a rasp, részt.")
    limit: int = Field(default=10, ge=1, le=10_000, description="The most rows.")
    where: Where = Field(default=[])


@in_subcorpus
def light_verbs(snapshot: Snapshot, corpus: str, request: LightVerbsRequest) -> Answer:
    """A noun's light verbs, known or guessed. `share` is each one's expected share of the noun's LVC uses."""
    verdicts = open_verdicts(snapshot, corpus)
    (noun,), (row,), _ = understood_nouns(snapshot, corpus, [request.noun])
    judged = verdicts.frames.judged.get(noun, {})
    if row < 0 and not (judged or verdicts.inventory.has_noun(noun)):
        verdicts.pairs.nouns.require(request.noun)
    analogy, seen = verdicts.analogy(noun), _frames_of(verdicts, np.array([row])).get(row, {})
    expected, rows = expected_shares(verdicts, analogy), []
    for governor in dict.fromkeys([*seen, *analogy.own, *judged, *expected]):
        frame = seen.get(governor, Frame(governor[1]))
        verdict = verdicts.judge(governor[0], noun, row, frame)
        is_candidate = verdict["verdict"] != "unlikely" or (governor in expected and not verdict["known"])
        if is_candidate and verdict["probability"] is not None:
            # What is expected counts as one more use.
            uses = frame.frequency * (frame.lvc_score or 0) + expected.get(governor, 0)
            uses += _KNOWN_USES * bool(verdict["known"])
            rows.append({"verb": governor[0], "noun": noun, "share": uses} | verdict)
    total = sum(found["share"] for found in rows) or 1
    # Guesses that fall short are given only for a noun that has nothing better.
    rows = [found for found in rows if found["verdict"] != "unlikely"] or rows
    rows.sort(
        key=lambda found: (not found["known"] and not found["frame_frequency"], -found["share"], found["headword"])
    )
    table = pa.Table.from_pylist([found | {"share": found["share"] / total} for found in rows[: request.limit]], _ROWS)
    notes = [] if rows else [f"No light verb is known or suggested for {noun!r}."]
    table = table.select([*_ORDER, "lvc_score", "reason", "rests_on"])
    return Answer(snapshot.id, table, {"corpus": corpus, "noun": noun, "total": len(rows)}, notes=notes)


def expected_shares(verdicts: Verdicts, analogy: Analogy) -> dict[Governor, float]:
    """How a noun's LVC uses would be shared among verbs, going by its similar nouns alone."""
    inventory = verdicts.inventory
    nouns = sum(map(len, inventory.accepted_nouns.values())) or 1
    votes = {
        governor: share + _PRODUCTIVITY_WEIGHT * len(inventory.accepted_nouns[governor]) / nouns
        for governor, share in analogy.support.items()
    }
    rows = verdicts.pairs.nouns.find(analogy.similar)[1]
    seen = _frames_of(verdicts, rows)
    for row, (other, weight) in zip(rows.tolist(), analogy.weights.items(), strict=True):
        uses = Counter(
            {
                governor: seen[row][governor].frequency
                for governor in inventory.accepted(other)
                if governor in seen.get(row, ())
            }
        )
        for governor, count in uses.items():
            votes[governor] += _USE_WEIGHT * weight * count / (uses.total() + 1)
    return {governor: vote / sum(votes.values()) for governor, vote in votes.items()}


def _frames_of(verdicts: Verdicts, nouns: np.ndarray) -> dict[int, dict[Governor, Frame]]:
    """The frames that each noun is seen in, by its row."""
    frames, found = verdicts.frames, {}
    rows = rows_among(frames.keys, None, nouns[nouns >= 0].tolist())
    rows = rows[frames.columns["frequency"][rows] > 0]
    verbs, own = words_in(frames.keys[rows])
    for row, verb, noun in zip(rows.tolist(), verdicts.pairs.verbs.values.gather(verbs), own.tolist(), strict=True):
        frame = frames.at(row)
        found.setdefault(noun, {})[verb, frame.marker] = frame
    return found
