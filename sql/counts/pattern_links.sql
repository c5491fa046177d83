-- One row per word that a tag pattern of the profile links to a head, in the sentences without a parse.
--
-- stored: part
-- key: corpus, document, sentence, position, role
-- column head: The position of the word that it is linked to.
WITH reaches AS (
    SELECT DISTINCT corpus, reach FROM profile_rules
),

spelt AS (
    SELECT corpus, document, sentence, string_agg(letter, '' ORDER BY position) AS letters
    FROM token_classes
    GROUP BY corpus, document, sentence
),

-- Cutting from a string takes as long as the string is, so a long sentence goes in blocks of 256 tokens.
blocks AS MATERIALIZED (
    SELECT
        row_number() OVER () AS block, corpus, document, sentence, reach, skipped,
        substr(repeat('~', reach) || letters || repeat('~', reach), skipped + 1, 256 + 2 * reach) AS letters
    FROM (SELECT *, unnest(range(0, length(letters), 256)) AS skipped FROM spelt JOIN reaches USING (corpus))
),

-- A line shows one word, after #, with its neighbours and its number. DuckDB compiles an expression that comes from
-- a table again for every row, so a rule reads thousands of lines as one page.
pages AS (
    SELECT
        corpus,
        substr(letters, in_block + reach + 1, 1) AS letter,
        string_agg(
            concat(
                substr(letters, in_block + 1, reach), '#', substr(letters, in_block + reach + 1, reach + 1),
                ':', block * 256 + in_block
            ),
            chr(10)
        ) AS page
    FROM (SELECT *, unnest(range(length(letters) - 2 * reach)) AS in_block FROM blocks)
    WHERE letter IN (SELECT unnest(string_split(profile_rules.letters, '')) FROM profile_rules)
    GROUP BY corpus, letter, block // 65536
),

matches AS (
    SELECT precedence, role, reach, unnest(regexp_extract_all(page, expression, 1)) AS tail
    FROM pages
    JOIN profile_rules ON pages.corpus = profile_rules.corpus AND contains(letters, letter)
),

-- A noun has one governing verb, and may also have a clause or participle of its own.
chosen_rules AS MATERIALIZED (
    SELECT
        split_part(tail, ':', 2)::BIGINT AS word,
        role IN ('relative', 'passive_relative', 'participial') AS is_modified,
        arg_min(role, precedence) AS first_role,
        arg_min(reach + 2 - strpos(tail, ':') + contains(tail, '#')::INTEGER, precedence) AS distance
    FROM matches
    GROUP BY word, is_modified
),

-- A noun meets one verb once: in what luck I have, it is the object, and has no relative clause too.
repeated AS (
    SELECT word, is_modified
    FROM (FROM chosen_rules WHERE is_modified)
    SEMI JOIN (FROM chosen_rules WHERE first_role IN ('object', 'passive_object', 'oblique')) USING (word, distance)
)

SELECT
    corpus, document, sentence,
    (skipped + word % 256 + 1)::INTEGER AS position,
    (position + distance)::INTEGER AS head,
    first_role AS role
FROM chosen_rules
ANTI JOIN repeated USING (word, is_modified)
JOIN blocks ON block = word // 256
WHERE first_role <> 'none'
