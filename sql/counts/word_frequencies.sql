-- One row per word, over all tokens.
--
-- stored: corpus
-- key: corpus, word
-- column per_million: Occurrences per million tokens, punctuation included.
WITH summed AS MATERIALIZED (
    SELECT
        corpus, lemma, pos,
        sum(frequency)::BIGINT AS frequency,
        sum(cleansed_frequency)::BIGINT AS cleansed_frequency
    FROM part_word_counts
    GROUP BY corpus, lemma, pos
)

SELECT
    corpus,
    lemma || '_' || pos AS word,
    lemma, pos, frequency,
    1e6 * frequency / sum(frequency) OVER (PARTITION BY corpus) AS per_million,
    cleansed_frequency
FROM summed
ORDER BY corpus, frequency DESC, word
