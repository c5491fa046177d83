-- One row per sentence that meets `conditions`, a list such as ['genre=news', 'year>=2000']. NULL is every sentence.
-- Several = on one field mean any of them; all else must hold together. Case is ignored in values.
--
-- parameters: conditions
WITH asked AS (
    SELECT
        regexp_extract(condition, '(?s)^(.+?)(!=|>=|<=|==?|<|>|~)(.*)', ['field', 'sign', 'wanted']) AS parts,
        trim(parts['field']) AS field,
        replace(parts['sign'], '==', '=') AS sign,
        trim(parts['wanted']) AS wanted,
        CASE sign WHEN '=' THEN field ELSE condition END AS demand
    FROM unnest(conditions::VARCHAR[]) AS listed (condition)
),

compared AS (
    SELECT
        corpus, document, sentence, demand, sign, wanted, value,
        coalesce(
            -- Data frames write nan for a missing value, and DuckDB holds it greater than any number.
            CASE WHEN isfinite(try_cast(value AS DOUBLE)) THEN try_cast(value AS DOUBLE) - try_cast(wanted AS DOUBLE) END,
            try_cast(value[:10] AS DATE) - try_cast(wanted AS DATE)
        ) AS excess
    FROM stored_sentences
    CROSS JOIN asked
    LEFT JOIN sentence_fields USING (corpus, document, sentence, field)
),

failed AS (
    SELECT corpus, document, sentence
    FROM compared
    GROUP BY corpus, document, sentence, demand
    HAVING bool_or(
        CASE sign
            WHEN '=' THEN lower(coalesce(value, '')) = lower(wanted)
            WHEN '!=' THEN lower(coalesce(value, '')) <> lower(wanted)
            WHEN '~' THEN regexp_full_match(value, wanted, 'i')
            WHEN '<' THEN excess < 0
            WHEN '<=' THEN excess <= 0
            WHEN '>' THEN excess > 0
            WHEN '>=' THEN excess >= 0
        END
    ) IS NOT TRUE
)

SELECT corpus, document, sentence, tokens
FROM stored_sentences
ANTI JOIN failed USING (corpus, document, sentence)
