-- One row per pair, with PMI and PMI_LVC. The parameters are those of `pair_counts_with`.
--
-- parameters: counted, voices, numbers, determiners
WITH pairs AS MATERIALIZED (
    FROM pair_counts_with(counted := counted, voices := voices, numbers := numbers, determiners := determiners)
),

-- Sums are joined, here and elsewhere, since a window would hold and sort all the pairs once more.
totals AS (
    SELECT
        corpus,
        sum(frequency)::BIGINT AS instances,
        sum(frequency_pos)::BIGINT AS instances_pos,
        sum(frequency_neg)::BIGINT AS instances_neg
    FROM pairs
    GROUP BY corpus
),

by_verb AS (
    SELECT corpus, verb, sum(frequency)::BIGINT AS verb_instances FROM pairs GROUP BY corpus, verb
),

by_noun AS (
    SELECT corpus, noun, sum(frequency)::BIGINT AS noun_instances, sum(frequency_pos)::BIGINT AS noun_instances_pos
    FROM pairs
    GROUP BY corpus, noun
),

margins AS (
    FROM pairs
    LEFT JOIN totals USING (corpus)
    LEFT JOIN by_verb USING (corpus, verb)
    LEFT JOIN by_noun USING (corpus, noun)
)

SELECT
    *,
    log2(instances::DOUBLE * frequency / (verb_instances::DOUBLE * noun_instances)) AS pmi,
    log2(instances::DOUBLE * nullif(frequency_pos, 0) / (verb_instances::DOUBLE * noun_instances_pos)) AS pmi_lvc
FROM margins
