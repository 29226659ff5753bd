-- The tables that statements have written to while they read a source. A statement counts itself before it commits, so that
-- no crash hides a copy, and takes that back if it has changed nothing.
CREATE TABLE written_from (
    source_id  uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    entry_id   uuid NOT NULL REFERENCES entry ON DELETE CASCADE,
    statements bigint NOT NULL DEFAULT 1,
    PRIMARY KEY (source_id, entry_id)
);

CREATE INDEX ON written_from (entry_id);

-- When a table between two others is purged, a write on either side of it links those two.
CREATE FUNCTION keep_written_from() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO written_from
    WITH link AS NOT MATERIALIZED (
        SELECT source_id, entry_id, false AS written FROM derivation
        UNION ALL SELECT source_id, entry_id, true FROM written_from WHERE statements > 0)
    SELECT DISTINCT above.source_id, below.entry_id
    FROM (SELECT source_id, written FROM link WHERE entry_id = OLD.id
        UNION SELECT entry_id, false FROM loan JOIN location ON below(location.folder) && below(loan.folder)
        WHERE borrower = OLD.id) above
    JOIN entry source ON source.id = above.source_id AND source.id <> OLD.id,
    (SELECT DISTINCT entry_id, written FROM link WHERE source_id = OLD.id) below
    JOIN entry made ON made.id = below.entry_id
    WHERE (above.written OR below.written) AND made.id NOT IN (OLD.id, source.id)
    ON CONFLICT (source_id, entry_id) DO UPDATE SET statements = written_from.statements + 1;
    RETURN OLD;
END $$;

CREATE TRIGGER keep_written_from BEFORE DELETE ON entry
    FOR EACH ROW WHEN (OLD.kind IN ('LANCE_TABLE', 'ICEBERG_TABLE')) EXECUTE FUNCTION keep_written_from();
