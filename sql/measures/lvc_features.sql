-- One row per row of `frame_counts`, with what `lvc_score` weighs. Only `listing` and `literal` tell what the
-- inventory says of the noun itself. A frame that the measures count takes the counts of its whole pair.
--
-- key: corpus, verb, noun, marker
-- column marker: The noun's adposition or case; NULL for a direct object.
-- column frequency: As in `frame_counts`.
-- column all_frequency: As in `frame_counts`.
-- column documents: As in `frame_counts`.
-- column is_counted: As in `frame_counts`.
-- column listing: What the inventory says of the frame: accepted, refused or unlisted.
-- column literal: 1 if the inventory says that the frame also has a literal reading.
-- column oblique: 1 if the measures do not count the frame.
-- column frame_share: The log of the frame's share of its pair's counted instances.
-- column verb_use: The log of the verb's share of all instances.
-- column verb_share: The log odds that the noun's verb is this one.
-- column pos_share: The log odds that the pair is in pattern set pos.
-- column governed_share: The log odds that a token of the noun is in an instance.
-- column noun_is_verb: The root of the share of the lemma's uses that are as a verb.
-- column basic: 1 if the verb is basic and the frame counted.
-- column basic_share: The log odds that the noun's verb is basic.
-- column canonical_share: The root of p_lvc_bare * p_verb_bare.
-- column suffix: 1 if the noun ends as an English noun made from a verb does: -tion, -ment.
-- column predicative: As in `noun_facts`, from 0 to 1.
-- column event: As in `noun_facts`, from 0 to 1.
-- column thought: As in `noun_facts`, from 0 to 1.
-- column thing: As in `noun_facts`, from 0 to 1.
-- column lightness: The log odds that the inventory accepts the verb and marker with another noun.
-- column productivity: The log of one more than the other nouns that it accepts them with.
-- column similar_accepted: The root of the share of similar nouns that it accepts them with.
-- column similar_refused: The root of the share of similar nouns that it refuses them with.
WITH frames AS NOT MATERIALIZED (
    SELECT
        *,
        coalesce(marker, '') AS frame,
        -- Frames that the measures leave out are measured against each other, marker by marker.
        CASE WHEN is_counted THEN '' ELSE frame END AS kind
    FROM frame_counts
),

listed AS (
    SELECT corpus, verb, noun, coalesce(marker, '') AS frame, literal, category <> 'none' AS is_accepted
    FROM inventory
),

listed_verbs AS (
    SELECT corpus, verb, frame, count(*) FILTER (is_accepted) AS verb_accepted, count(*) AS verb_listed
    FROM listed
    GROUP BY ALL
),

basic_verbs AS (
    SELECT corpus, unnest(basic_verbs) AS verb FROM profile_measures
),

-- Each join holds memory of its own, so all that is known of a verb, or of a noun, is gathered before the frames meet it.
verb_frames AS (
    SELECT corpus, verb, kind, frame, is_counted, sum(frequency)::BIGINT AS of_frame
    FROM frames
    GROUP BY ALL
),

verb_kinds AS (
    SELECT corpus, verb, kind, sum(of_frame)::BIGINT AS of_verb FROM verb_frames GROUP BY ALL
),

totals AS (
    SELECT corpus, sum(of_frame) FILTER (is_counted)::BIGINT AS counted, sum(of_frame)::BIGINT AS framed
    FROM verb_frames
    GROUP BY corpus
),

verbs AS (
    SELECT
        corpus, verb, kind, frame, is_counted, verb_accepted, verb_listed,
        ln(nullif(of_verb, 0) / CASE WHEN is_counted THEN counted ELSE framed END) AS verb_use,
        is_counted AND (corpus, verb) IN (FROM basic_verbs) AS is_basic
    FROM verb_frames
    LEFT JOIN verb_kinds USING (corpus, verb, kind)
    LEFT JOIN totals USING (corpus)
    LEFT JOIN listed_verbs USING (corpus, verb, frame)
),

nouns AS (
    SELECT
        corpus, noun,
        coalesce(sum(frequency) FILTER (is_counted), 0)::BIGINT AS noun_counted,
        coalesce(sum(frequency) FILTER (is_counted AND (corpus, verb) IN (FROM basic_verbs)), 0)::BIGINT AS noun_basic,
        sum(frequency)::BIGINT AS noun_framed,
        sum(all_frequency)::BIGINT AS noun_met
    FROM frame_counts
    GROUP BY corpus, noun
),

described_nouns AS (
    SELECT
        corpus, noun, noun_counted, noun_framed, predicative, event, thought, thing, words,
        regexp_full_match(noun, '[^[:punct:] ]{2,}(tion|sion|ment|ance|ence|[^aeiou]al|ure|ing|sis|age|ery)') AS has_suffix,
        coalesce(noun_frequency, noun_met) AS noun_tokens,
        coalesce(as_word.frequency, as_governor.of_verb, 0) AS as_verb,
        sqrt(as_verb / (as_verb + noun_tokens + 1)) AS noun_is_verb,
        log_odds(noun_basic, noun_counted, 0.3) AS basic_share
    FROM nouns
    LEFT JOIN corpora USING (corpus)
    LEFT JOIN canonical_nouns USING (corpus, noun)
    LEFT JOIN noun_facts USING (corpus, noun)
    LEFT JOIN (SELECT corpus, lemma AS noun, frequency FROM word_frequencies WHERE pos = 'VERB') AS as_word USING (corpus, noun)
    LEFT JOIN (SELECT corpus, verb AS noun, of_verb FROM verb_kinds WHERE kind = '') AS as_governor USING (corpus, noun)
),

listed_frames AS (
    SELECT corpus, verb, noun AS target, frame FROM frames SEMI JOIN listed_verbs USING (corpus, verb, frame)
),

neighbours AS (
    SELECT corpus, target, len(nearest) AS neighbours, unnest(nearest) AS noun
    FROM (
        SELECT corpus, noun AS target, string_split(similar_nouns, ' ') AS nearest
        FROM noun_facts
        SEMI JOIN nouns USING (corpus, noun)
    )
),

similar_frames AS (
    SELECT
        corpus, verb, target AS noun, frame,
        count(*) FILTER (is_accepted) / any_value(neighbours) AS accepted_share,
        count(*) FILTER (NOT is_accepted) / any_value(neighbours) AS refused_share
    FROM neighbours
    JOIN listed USING (corpus, noun)
    SEMI JOIN listed_frames USING (corpus, verb, target, frame)
    GROUP BY corpus, verb, target, frame
),

pairs AS (
    SELECT corpus, verb, noun, frequency AS pair_frequency, frequency_pos, accept_lvc_bare, true AS is_counted
    FROM pair_measures
),

joined AS (
    SELECT
        *,
        coalesce(pair_frequency, frequency) AS own,
        CASE WHEN is_counted THEN noun_counted ELSE noun_framed END AS of_noun,
        coalesce(verb_accepted, 0) - coalesce(is_accepted, false)::INTEGER AS others_accepted,
        coalesce(verb_listed, 0) - (is_accepted IS NOT NULL)::INTEGER AS others_listed
    FROM frames
    LEFT JOIN pairs USING (corpus, verb, noun, is_counted)
    LEFT JOIN listed USING (corpus, verb, noun, frame)
    LEFT JOIN similar_frames USING (corpus, verb, noun, frame)
    LEFT JOIN verbs USING (corpus, verb, kind, frame, is_counted)
    LEFT JOIN described_nouns USING (corpus, noun)
)

SELECT
    corpus, verb, noun, marker, frequency, all_frequency, documents, is_counted,
    CASE is_accepted WHEN true THEN 'accepted' WHEN false THEN 'refused' ELSE 'unlisted' END AS listing,
    coalesce(literal, false)::INTEGER AS literal,
    (NOT is_counted)::INTEGER AS oblique,
    ln(nullif(frequency, 0) / own) AS frame_share,
    verb_use,
    log_odds(own, of_noun, 0.1) AS verb_share,
    log_odds(coalesce(frequency_pos, fixed_frequency), own, 0.4) AS pos_share,
    log_odds(of_noun, noun_tokens, 0.25) AS governed_share,
    noun_is_verb,
    is_basic::INTEGER AS basic,
    basic_share,
    sqrt(coalesce(accept_lvc_bare * words, 0) / (noun_tokens + 1)) AS canonical_share,
    has_suffix::INTEGER AS suffix,
    coalesce(predicative, 0) / 100 AS predicative,
    coalesce(event, 0) / 100 AS event,
    coalesce(thought, 0) / 100 AS thought,
    coalesce(thing, 0) / 100 AS thing,
    log_odds(others_accepted, others_listed, 0.05) AS lightness,
    ln(1 + others_accepted) AS productivity,
    sqrt(coalesce(accepted_share, 0)) AS similar_accepted,
    sqrt(coalesce(refused_share, 0)) AS similar_refused
FROM joined
