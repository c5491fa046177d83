-- One row per row of `verb_array`, with its share of a pair's number: its row there, in the high 32 bits.
SELECT verb, (row_number() OVER (ORDER BY verb) - 1) << 32 AS verb_number
FROM verb_array
