-- One row per document. A file that marks no documents is one.
--
-- key: corpus, document
-- column year: When the text was written, from the first of the metadata year, dateCreated and date to have one.
WITH whole AS (
    SELECT
        corpus, document, source, path, name,
        sum(sentences)::BIGINT AS sentences,
        sum(tokens)::BIGINT AS tokens,
        map_from_entries(any_value(metadata)) AS metadata
    FROM stored_documents
    GROUP BY corpus, document, source, path, name
)

SELECT
    corpus, document, source, path, name,
    coalesce(year_in(metadata['year']), year_in(metadata['dateCreated']), year_in(metadata['date'])) AS year,
    sentences, tokens, metadata
FROM whole
