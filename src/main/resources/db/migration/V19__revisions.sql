-- Changes whenever a view is given a query. The view's own schema says which revision its rows are of.
ALTER TABLE materialized_view ADD revision bigint NOT NULL DEFAULT 0;

-- Until now a column only named its model. These jobs record what that is, and embed again what was cut short.
INSERT INTO job (entry_id, kind, subject, spec, caller, due)
SELECT entry_id, 'backfill', branch, jsonb_strip_nulls(jsonb_build_object('branch', nullif(branch, ''))), 'system', now()
FROM computed_branch
UNION ALL
SELECT entry_id, 'refresh_view', '', '{"upgrade": true}', 'system', now()
FROM materialized_view WHERE query ILIKE '%embed%'
ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO NOTHING;

-- A table that was made from one that has been purged since, which in turn was made from this source. Erasure looks
-- there too.
CREATE TABLE indirect_lineage (
    source_id uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    entry_id  uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    PRIMARY KEY (source_id, entry_id)
);

CREATE INDEX ON indirect_lineage (entry_id);

CREATE VIEW derivation AS
SELECT source_id, entry_id, 'REFRESH' AS kind FROM materialized_view
UNION ALL SELECT source_id, entry_id, kind FROM lineage
UNION ALL SELECT source_id, entry_id, 'INDIRECT' FROM indirect_lineage;

CREATE FUNCTION keep_lineage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO indirect_lineage
    SELECT DISTINCT above.source_id, below.entry_id
    FROM (SELECT source_id FROM derivation WHERE entry_id = OLD.id
        UNION SELECT entry_id FROM loan JOIN location ON below(location.folder) && below(loan.folder)
        WHERE borrower = OLD.id) above
    JOIN entry source ON source.id = above.source_id AND source.id <> OLD.id,
    (SELECT DISTINCT entry_id FROM derivation WHERE source_id = OLD.id) below
    JOIN entry made ON made.id = below.entry_id
    WHERE made.id <> OLD.id
    ON CONFLICT DO NOTHING;
    RETURN OLD;
END $$;

CREATE TRIGGER keep_lineage BEFORE DELETE ON entry
    FOR EACH ROW WHEN (OLD.kind IN ('LANCE_TABLE', 'ICEBERG_TABLE')) EXECUTE FUNCTION keep_lineage();
