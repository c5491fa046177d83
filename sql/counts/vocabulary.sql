-- One row per word of a vector space.
--
-- stored: space
-- key: corpus, space, word
-- column frequency: The occurrences in cleansed sentences of any length.
-- column rank: The word's place by falling frequency and then by code point, from 1.
-- column dimension: The word's number in the basis, from 0; NULL if it is not in the basis.
WITH counted AS (
    SELECT corpus, cleansed_word AS word, cleansed_lemma, pos, sum(cleansed_frequency)::BIGINT AS frequency
    FROM cleansed_words
    GROUP BY ALL
),

frequent AS (
    SELECT
        corpus, space, word, frequency, skip, basis_size,
        basis_words = 'all'
        OR pos IN ('NOUN', 'PROPN', 'VERB', 'AUX', 'ADJ', 'ADV')
        AND regexp_full_match(cleansed_lemma, '[\p{L}\p{M}\x{200C}]{2,}|<num>|--anon.*') AS is_candidate
    FROM counted
    JOIN spaces USING (corpus)
    WHERE frequency >= min_count
),

ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY corpus, space ORDER BY frequency DESC, word) AS rank,
        row_number() OVER (PARTITION BY corpus, space, is_candidate ORDER BY frequency DESC, word) - skip - 1 AS place
    FROM frequent
)

SELECT
    corpus, space, word, frequency, rank,
    (row_number() OVER (PARTITION BY corpus, space ORDER BY word) - 1)::INTEGER AS word_id,
    CASE WHEN is_candidate AND place >= 0 AND place < basis_size THEN place::INTEGER END AS dimension
FROM ranked
ORDER BY corpus, space, rank
