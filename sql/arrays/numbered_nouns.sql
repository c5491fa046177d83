-- One row per row of `noun_array`, with its share of a pair's number: its row there.
SELECT noun, row_number() OVER (ORDER BY noun) - 1 AS noun_number
FROM noun_array
