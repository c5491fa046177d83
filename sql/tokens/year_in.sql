-- The year in a date such as 1991, 1991-05-02, 19910502 or c. 1991; NULL if it has none.
--
-- function: written
SELECT try_cast(regexp_extract(written, '\b([12][0-9]{3})(\b|[01][0-9][0-3][0-9])', 1) AS INTEGER)
