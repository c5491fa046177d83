-- One row per pair of `canonical_pairs`, with ACCEPT_LVC (Fazly et al. 2007, 5.2).
-- `verbs` lists the basic verbs; NULL takes the profile's. Pairs seen only in the relations `counted` are listed too.
--
-- parameters: verbs, counted
WITH listed AS NOT MATERIALIZED (
    SELECT corpus, verb, noun, verb_frequency, verb_frequency_bare
    FROM canonical_pairs
    UNION ALL
    SELECT DISTINCT corpus, verb, noun, 0, 0
    FROM pattern_counts
    ANTI JOIN canonical_pairs USING (corpus, verb, noun)
    WHERE counted IS NOT NULL AND list_contains(counted::VARCHAR[], relation)
),

pairs AS NOT MATERIALIZED (
    SELECT
        corpus, verb, noun, verb_frequency, verb_frequency_bare,
        list_contains(coalesce(verbs::VARCHAR[], basic_verbs), verb) AS is_basic
    FROM listed
    JOIN profile_measures USING (corpus)
),

basic AS (
    SELECT corpus, noun, sum(verb_frequency)::BIGINT AS frequency, sum(verb_frequency_bare)::BIGINT AS frequency_bare
    FROM pairs
    WHERE is_basic
    GROUP BY corpus, noun
),

counts AS (
    SELECT
        corpus, verb, noun, is_basic, words, noun_frequency,
        canonical_frequency,
        coalesce(basic.frequency, 0) AS basic_frequency,
        verb_frequency,
        canonical_frequency_bare,
        coalesce(basic.frequency_bare, 0) AS basic_frequency_bare,
        verb_frequency_bare
    FROM pairs
    JOIN corpora USING (corpus)
    LEFT JOIN canonical_nouns USING (corpus, noun)
    LEFT JOIN basic USING (corpus, noun)
)

SELECT
    *,
    noun_frequency / words AS p_noun,
    basic_frequency / nullif(canonical_frequency, 0) AS p_lvc,
    verb_frequency / nullif(canonical_frequency, 0) AS p_verb,
    CASE WHEN is_basic THEN p_noun * p_lvc * p_verb END AS accept_lvc,
    basic_frequency_bare / nullif(canonical_frequency_bare, 0) AS p_lvc_bare,
    verb_frequency_bare / nullif(canonical_frequency_bare, 0) AS p_verb_bare,
    CASE WHEN is_basic THEN p_noun * p_lvc_bare * p_verb_bare END AS accept_lvc_bare
FROM counts
