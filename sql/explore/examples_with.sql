-- One row per example of each pattern in `asked`, up to `most`. `asked` lists structs of a corpus, verb, noun and pattern.
-- A dictionary wants whole sentences that are quick to read, from different documents, and none twice.
--
-- parameters: asked, most
WITH found AS (
    SELECT instances.*, fingerprint, abs(tokens - 14) + 3 * abs(noun_position - verb_position) AS awkwardness
    FROM verb_noun_instances AS instances
    SEMI JOIN (
        SELECT unnest(asked::STRUCT(
            corpus VARCHAR, verb VARCHAR, noun VARCHAR, relation VARCHAR, marker VARCHAR, voice VARCHAR,
            determiner VARCHAR, number VARCHAR
        )[], recursive := true)
    ) AS wanted
        ON (wanted.corpus, wanted.verb, wanted.noun) = (instances.corpus, instances.verb, instances.noun)
        AND (wanted.relation, wanted.voice, wanted.number) = (instances.relation, instances.voice, instances.number)
        AND wanted.determiner = instances.determiner
        AND wanted.marker IS NOT DISTINCT FROM instances.marker
    JOIN stored_sentences USING (corpus, document, sentence)
    QUALIFY row_number() OVER (
        PARTITION BY corpus, verb, noun, fingerprint
        ORDER BY awkwardness, document, sentence, verb_position, noun_position, relation
    ) = 1
),

turns AS (
    SELECT *, row_number() OVER (
        PARTITION BY corpus, verb, noun, relation, marker, voice, determiner, number, document
        ORDER BY awkwardness, sentence
    ) AS turn
    FROM found
),

-- Only these few are read.
shortlisted AS (
    SELECT *, row_number() OVER (
        PARTITION BY corpus, verb, noun, relation, marker, voice, determiner, number
        ORDER BY turn, awkwardness, document, sentence
    ) AS shortlist_place
    FROM turns
    QUALIFY shortlist_place <= greatest(most, 8)
)

SELECT
    corpus, verb, noun, relation, marker, voice, determiner, number, text, document, sentence, verb_position, noun_position,
    -- A fragment, a heading or a line with figures and brackets comes after the whole sentences.
    row_number() OVER (
        PARTITION BY corpus, verb, noun, relation, marker, voice, determiner, number
        ORDER BY
            turn,
            awkwardness + 12 * (
                text[1] <> upper(text[1]) OR regexp_matches(text, '^[-#&''+,./:;=@~–—…•]|[^.!?؟"”’»]$|[\d()\[\]<>*_|]|[A-Z]{4}')
            )::INTEGER,
            shortlist_place
    ) AS place
FROM shortlisted
JOIN stored_sentences USING (corpus, document, sentence)
QUALIFY place <= most
