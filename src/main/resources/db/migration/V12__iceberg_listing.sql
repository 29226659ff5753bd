-- Iceberg's listing of tables reads this alone, in a third of the time that their rows would take.
CREATE INDEX ON entry (parent_id, name)
    WHERE kind = 'ICEBERG_TABLE' OR properties -> 'monodon.listed-in-iceberg' IS NOT NULL;
