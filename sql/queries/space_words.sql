-- One row per word that cleansing keeps, with its numbers in one space where it has them.
-- `token_word` is the word as a token has it, and `word` as the space has it: they differ for numbers.
SELECT lemma || '_' || pos AS token_word, pos, word, word_id, dimension
FROM cleansed_words
LEFT JOIN vocabulary ON word = cleansed_word
