-- One row per row of `lvc_frames`, under the `pair` of `pair_array`. A pair's commonest counted frame comes first.
--
-- stored: corpus
SELECT
    verb_number + noun_number AS pair,
    marker, frequency, all_frequency,
    documents::INTEGER AS documents,
    is_counted, lvc_score, corpus_score
FROM lvc_frames
JOIN numbered_verbs USING (verb)
JOIN numbered_nouns USING (noun)
ORDER BY pair, is_counted DESC, frequency DESC, marker NULLS FIRST
