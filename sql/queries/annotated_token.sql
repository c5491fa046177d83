-- One row if any token of a corpus has the MWE column of a .cupt file, which is quicker to learn than its labels.
SELECT mwe
FROM stored_tokens
WHERE mwe IS NOT NULL
LIMIT 1
