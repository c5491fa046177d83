-- One row per relation and marker that a corpus's instances have, with the frame that they belong to.
--
-- key: corpus, relation, marker
-- column frame: The marker of the frame; NULL for the direct frame.
-- column is_counted: Whether the papers' measures count the relation.
-- column is_listed: Whether a frame's `frequency` includes such instances.
WITH settings AS (
    SELECT corpus, relations, (SELECT list(DISTINCT marker) FROM inventory WHERE inventory.corpus = p.corpus) AS markers
    FROM profile_measures AS p
)

SELECT
    corpus, relation, marker,
    frame_marker(relation, marker, relations, markers) AS frame,
    list_contains(relations, relation) AS is_counted,
    is_counted OR frame IS NOT NULL AS is_listed
FROM (SELECT DISTINCT corpus, relation, marker FROM pattern_counts)
JOIN settings USING (corpus)
