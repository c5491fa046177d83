"""How tokens stand in the running text: the spaces between them, and words that are written as one."""

from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow as pa

from lightverb.ingest.readers.batch import Batch

# Written against what precedes them: closing punctuation, and English clitics.
_LEANS_LEFT = r"(?i)^(?:[,.;:!?…%)\]}”’،؛؟۔]+|''|n['’]t|['’](?:s|m|d|ll|re|ve))$"
_LEANS_RIGHT = r"^(?:[(\[{‘“¿¡]|``)$"
# These open as often as they close.
_QUOTES = ['"', "'"]


def with_usual_spacing(batch: Batch) -> Batch:
    """For a format that may keep no record of spaces. A sentence that shows how its punctuation stands is left so."""
    form, spaced = pl.col("form"), batch.places["space_after"].to_numpy()
    left, right, is_quote, is_mark = (
        batch.types.each(question)
        for question in (
            form.str.contains(_LEANS_LEFT),
            form.str.contains(_LEANS_RIGHT),
            form.is_in(_QUOTES),
            form.str.contains(r"^[^\w'’]+$"),
        )
    )
    is_first = (batch.places["position"] == 1).to_numpy()
    if not len(is_first):
        return batch
    is_last, sentence = np.roll(is_first, -1), np.cumsum(is_first) - 1
    quotes = np.flatnonzero(is_quote)
    opens, closes = _quote_sides(batch, quotes, sentence[quotes], is_first[quotes], is_last[quotes])
    right[quotes[opens]], left[quotes[closes]] = True, True
    touches_mark = ~spaced & ~is_last & (is_mark | np.roll(is_mark, -1))
    shows_spacing = np.logical_or.reduceat(touches_mark, np.flatnonzero(is_first))[sentence]
    glued = (right | np.roll(left, -1)) & ~is_last & ~shows_spacing
    return replace(batch, places=batch.places.with_columns(space_after=spaced & ~glued))


def surfaces(batch: Batch) -> pl.Series:
    """What the text has in place of each form: null, unless words are written as one that they do not spell."""
    multiwords = batch.places["multiword"]
    rows = multiwords.is_not_null().arg_true().to_numpy()
    if not len(rows):
        return multiwords
    types, numbers = batch.types
    written = multiwords.gather(rows).cast(pl.String)
    starts = np.append(0, np.flatnonzero((written[1:] != "").to_numpy()) + 1)
    bounds = np.append(starts, len(rows))
    spelt = pl.Series(run_together(types["form"].gather(numbers[rows]).to_arrow(), bounds))
    differs = np.zeros(len(multiwords), bool)
    differs[rows] = np.repeat((spelt != written.gather(starts)).to_numpy(), np.diff(bounds))
    return pl.select(pl.when(pl.Series(differs)).then(multiwords)).to_series()


def run_together(strings: pa.Array, bounds: np.ndarray) -> pa.Array:
    """The large strings from each bound to the next as one. They lie so in memory already."""
    _, offsets, text = strings.buffers()
    own = np.frombuffer(offsets, np.int64)[strings.offset :].take(bounds)
    return pa.Array.from_buffers(pa.large_string(), len(bounds) - 1, [None, pa.py_buffer(own), text])


def _quote_sides(
    batch: Batch, rows: np.ndarray, sentence: np.ndarray, is_first: np.ndarray, is_last: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which of these quotes open, and which close. One with no partner in mid-sentence does neither."""
    types, numbers = batch.types
    quotes = pl.DataFrame({"form": types["form"].gather(numbers[rows]), "sentence": sentence})
    count, before = (
        quotes.select(number.over("sentence", "form")).to_series().to_numpy()
        for number in (pl.len(), pl.int_range(pl.len()))
    )
    opens = is_first | ((count % 2 == 0) & (before % 2 == 0))
    closes = ~opens & (is_last | (count % 2 == 0))
    return opens, closes
