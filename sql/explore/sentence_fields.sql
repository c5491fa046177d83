-- One row per sentence and metadata field that it has a value of: its own, or else its document's.
-- document, source, path, year and decade are fields too, unless the corpus has metadata of that name.
-- Documents that share a name have their id after it, and a sentence with a date of its own has that year.
--
-- key: corpus, document, sentence, field
-- column field: The field's name, such as genre.
-- column value: The field's value.
WITH of_documents AS (
    SELECT corpus, document, unnest(map_entries(metadata), recursive := true) FROM documents
),

of_sentences AS (
    SELECT corpus, document, sentence, unnest(metadata, recursive := true) FROM stored_sentences
),

named_documents AS (
    SELECT
        *,
        coalesce(name, path) AS called,
        count(*) OVER (PARTITION BY corpus, lower(coalesce(name, path))) > 1 AS is_shared
    FROM documents
),

sentence_years AS (
    SELECT
        corpus, document, sentence,
        arg_min(year_in(value), list_position(['year', 'dateCreated', 'date'], key)) AS year
    FROM of_sentences
    WHERE key IN ('year', 'dateCreated', 'date')
    GROUP BY corpus, document, sentence
),

dated AS (
    SELECT
        corpus, document, sentence,
        unnest(['year', 'decade']) AS key,
        unnest([year::VARCHAR, (year // 10 * 10)::VARCHAR]) AS value
    FROM sentence_years
),

built_in AS (
    SELECT
        corpus, document,
        unnest(['document', 'source', 'path', 'year', 'decade']) AS key,
        unnest([
            CASE WHEN is_shared THEN called || ' (' || document || ')' ELSE called END,
            source, path, year::VARCHAR, (year // 10 * 10)::VARCHAR
        ]) AS value
    FROM named_documents
),

named AS (
    SELECT corpus, key FROM of_documents
    UNION
    SELECT corpus, key FROM of_sentences
),

inherited AS (
    FROM of_documents
    UNION ALL
    FROM built_in ANTI JOIN named USING (corpus, key)
),

candidates AS (
    SELECT corpus, document, sentence, key, value, 1 AS precedence FROM of_sentences
    UNION ALL
    SELECT corpus, document, sentence, key, value, 1 FROM dated ANTI JOIN named USING (corpus, key)
    UNION ALL
    SELECT corpus, document, sentence, key, value, 2 FROM stored_sentences JOIN inherited USING (corpus, document)
)

SELECT corpus, document, sentence, key AS field, arg_min(value, precedence) AS value
FROM candidates
WHERE value <> ''
GROUP BY ALL
