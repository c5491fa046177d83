-- One row per row of `pair_measures`. `pair` packs the rows of its verb and its noun in their own arrays.
--
-- stored: corpus
SELECT
    verb_number + noun_number AS pair,
    frequency,
    documents::INTEGER AS documents,
    frequency_pos, frequency_neg, pmi, pmi_lvc, figness, accept_lvc, accept_lvc_bare
FROM pair_measures
JOIN numbered_verbs USING (verb)
JOIN numbered_nouns USING (noun)
ORDER BY pair
