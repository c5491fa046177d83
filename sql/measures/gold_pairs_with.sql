-- One row per pair in the annotated sentences of .cupt files, with how many of its instances are marked as an LVC.
-- A sentence that comes twice, as in two overlapping corpora, counts once, and is marked where either copy is.
--
-- parameters: counted
WITH annotated AS (
    SELECT DISTINCT corpus, document, sentence
    FROM tokens
    WHERE mwe IS NOT NULL
),

judged AS (
    SELECT corpus, verb, noun, coalesce(bool_or(list_has_all(positions, [verb_position, noun_position])), false) AS is_marked
    FROM verb_noun_instances
    JOIN profile_measures USING (corpus)
    JOIN annotated USING (corpus, document, sentence)
    JOIN stored_sentences USING (corpus, document, sentence)
    LEFT JOIN gold_mentions USING (corpus, document, sentence)
    WHERE list_contains(counted_relations(counted, relations), relation)
    GROUP BY corpus, verb, noun, fingerprint, verb_position, noun_position
)

SELECT corpus, verb, noun, count(*) AS occurrences, count(*) FILTER (is_marked) AS marked, 2 * marked > occurrences AS label
FROM judged
GROUP BY corpus, verb, noun
