-- For CREATE TABLE AS: the columns that are this source's own, unchanged and under their names. Null if the query may have put
-- the source's values anywhere else.
ALTER TABLE lineage ADD copied text[];
