-- One row per frame: a verb with a noun and the noun's own adposition or case. Take account and take into account are two.
--
-- stored: corpus
-- key: corpus, verb, noun, marker
-- column marker: The noun's adposition or case; NULL for a direct object.
-- column frequency: Its instances in the relations that the measures count, and its oblique ones if it has a marker.
-- column all_frequency: Its instances in any relation.
-- column documents: The documents that have those of `frequency`; NULL for counts made elsewhere.
-- column is_counted: Whether the papers' measures count it.
-- column fixed_frequency: Those of `frequency` that are in pattern set pos.
WITH links AS MATERIALIZED (
    -- There are few of these, so that no list is searched, or copied, for each instance.
    FROM frame_links
),

sets AS MATERIALIZED (
    FROM pattern_sets
),

patterns AS (
    SELECT p.corpus, verb, noun, frame, frequency, is_counted, is_listed, pattern_set
    FROM pattern_counts AS p
    LEFT JOIN sets USING (corpus, voice, determiner, number)
    LEFT JOIN links ON links.corpus = p.corpus AND links.relation = p.relation AND links.marker IS NOT DISTINCT FROM p.marker
),

spread AS (
    SELECT DISTINCT i.corpus, verb, noun, frame, document
    FROM verb_noun_instances AS i
    JOIN links ON links.corpus = i.corpus AND links.relation = i.relation AND links.marker IS NOT DISTINCT FROM i.marker
    WHERE is_listed
),

frames AS (
    SELECT
        corpus, verb, noun,
        frame AS marker,
        coalesce(sum(frequency) FILTER (is_listed), 0)::BIGINT AS listed_frequency,
        sum(frequency)::BIGINT AS all_frequency,
        count(document) AS in_documents,
        bool_or(is_counted) AS is_counted,
        coalesce(sum(frequency) FILTER (is_listed AND pattern_set = 'pos'), 0)::BIGINT AS fixed_frequency
    FROM (FROM patterns UNION ALL BY NAME FROM spread)
    GROUP BY corpus, verb, noun, frame
)

SELECT
    corpus, verb, noun, marker,
    listed_frequency AS frequency,
    all_frequency,
    CASE WHEN documents > 0 THEN in_documents END AS documents,
    is_counted, fixed_frequency
FROM frames
JOIN corpora USING (corpus)
ORDER BY corpus, verb, noun, marker
