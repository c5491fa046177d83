-- One row per hit, from `first_position` to `last_position`, in the subcorpus that meets `conditions`.
-- Either `pair` is [verb, noun], with NULL for any: the hits are the instances that the measures count.
-- Or `steps` is a sequence of token tests, each a map from form, lemma, pos, word (take_VERB), lempos (take-v), xpos,
-- feats or deprel to a regular expression. 'flags' has c to ignore case and d to ignore accents, and 'least' and 'most'
-- give a repetition. CQL's [lemma="take"] []{0,2} [pos="NOUN"] is
-- [MAP {'lemma': 'take'}, MAP {'least': '0', 'most': '2'}, MAP {'pos': 'NOUN'}].
-- A start has its shortest match, and of those that end at one token the first is kept. Steps with a 'governor' are a
-- dependency query, which `tree_hits_with` defines.
--
-- parameters: steps, pair, conditions
-- column positions: The tokens that are matched: all of a sequence, a pair's verb and noun, or each step's of a tree.
WITH RECURSIVE asked AS (
    SELECT
        step, tests,
        coalesce(tests['least']::INTEGER, 1) AS fewest,
        coalesce(tests['most']::INTEGER, 1) AS most
    FROM unnest(steps::MAP(VARCHAR, VARCHAR)[]) WITH ORDINALITY AS listed (tests, step)
),

passing AS (
    FROM passing_tokens_with(steps)
    WHERE NOT EXISTS (FROM asked WHERE tests['governor'] IS NOT NULL)
),

-- The steps before `step` are done, and `step` has taken `taken` of the tokens before `position`.
walked AS (
    SELECT DISTINCT corpus, document, sentence, position AS first_position, position, 1::BIGINT AS step, 0 AS taken
    FROM passing
    UNION
    SELECT
        corpus, document, sentence, first_position,
        position + takes::INTEGER,
        step + (NOT takes)::INTEGER,
        CASE WHEN takes THEN taken + 1 ELSE 0 END
    FROM walked
    JOIN asked USING (step)
    LEFT JOIN (SELECT *, true AS passes FROM passing) USING (corpus, document, sentence, position, step)
    CROSS JOIN (VALUES (true), (false)) AS moves (takes)
    WHERE CASE WHEN takes THEN passes AND taken < most ELSE taken >= fewest END
),

shortest AS (
    SELECT corpus, document, sentence, first_position, min(position) - 1 AS last_position
    FROM walked
    WHERE step > (SELECT count(*) FROM asked) AND position > first_position
    GROUP BY corpus, document, sentence, first_position
    QUALIFY first_position = min(first_position) OVER (PARTITION BY corpus, document, sentence, last_position)
),

hits AS (
    SELECT *, generate_series(first_position, last_position)::INTEGER[] AS positions
    FROM shortest
    UNION ALL
    SELECT corpus, document, sentence, list_min(positions), list_max(positions), positions
    FROM tree_hits_with(steps)
    UNION ALL
    SELECT
        corpus, document, sentence, least(verb_position, noun_position), greatest(verb_position, noun_position),
        [verb_position, noun_position]
    FROM verb_noun_instances
    JOIN profile_measures USING (corpus)
    WHERE
        pair IS NOT NULL
        AND verb = coalesce((pair::VARCHAR[])[1], verb)
        AND noun = coalesce((pair::VARCHAR[])[2], noun)
        AND list_contains(relations, relation)
)

FROM hits
SEMI JOIN subcorpus_with(conditions) USING (corpus, document, sentence)
